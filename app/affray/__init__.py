"""The command line and the screens. Internal: not a public API."""
