"""Helpers for the tests and the benchmark."""
