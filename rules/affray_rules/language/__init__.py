"""Turning what people type and write into commands and sheets."""
