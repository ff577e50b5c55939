"""Freeform: initiative, HP and AC for any other game. It is also the model for adding one."""

TITLE = "Freeform"
BLURB = "initiative, HP and AC, for any other game"
PLACE = 9  # In the list of games.
