"""Rules and commands that several games use, but the engine does not need."""
