"""Playing a fight or a party: starting its save, and running commands that are saved in it."""
