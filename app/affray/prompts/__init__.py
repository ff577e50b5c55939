"""Asking the GM for the rest of a command."""
