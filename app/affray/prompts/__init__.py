"""The prompts that ask the GM for the rest of a command, on the live screen's status lines."""
