"""Things worked out from a fight without changing it."""
