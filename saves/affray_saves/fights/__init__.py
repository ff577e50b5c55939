"""The saved fight: its format, and loading, recovering, writing, listing and following it."""
