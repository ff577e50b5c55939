"""Saves, encounters, libraries, parties and config on disk. Internal: not a public API."""
