"""Limits far above real use, so that a slip of the pen cannot eat the machine."""

COMBATANTS = 500  # In a fight at one time.
EVER_JOINED = 2_000  # Combatants in one fight, counting those who have left.
DICE = 1_000  # In one roll.
SIDES = 1_000  # Of one die.
STEPS = 100_000  # In one save.
NUMBER = 1_000_000  # The size of a figure, such as health or coin.
NAME = 1_000  # Characters in a name.
TEXT = 20_000  # Characters in a note or a command.
LIST = 200  # Entries in a list or a table.
NESTING = 20  # Levels of tables in a file, or of templates made from templates.
ODDS_DICE = 200  # Dice in a pool for which a game still works out the odds of an action.
