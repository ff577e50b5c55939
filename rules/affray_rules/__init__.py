"""The rules of every game, and the engine that plays them. Internal: not a public API."""
