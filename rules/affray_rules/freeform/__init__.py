"""Freeform: initiative, HP and AC for any other game. It is also the model for adding one."""

from affray_rules.freeform.game import Freeform

GAME = Freeform()
