"""Limits far above real use, so that a slip of the pen cannot eat the machine."""

COMBATANTS = 500
EVER_JOINED = 2_000
DICE = 1_000
SIDES = 1_000
STEPS = 100_000
NUMBER = 1_000_000
NAME = 1_000
TEXT = 20_000
LIST = 200
NESTING = 20
ODDS_DICE = 200
