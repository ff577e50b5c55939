"""Laying text out in terminal cells."""
