"""Bytes on disk: paths, locks, safe writing, text and TOML. Nothing here knows any game."""
