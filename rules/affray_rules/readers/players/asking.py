"""The words in which a player's page asks them for a roll."""

import re

from affray_rules.dice.sources import DiceMode, Request

KEEPING = re.compile(r"k([hl])([0-9]+)")
"""Matches the notation for keeping the highest or the lowest dice, which players do not say."""


def ask_for(request: Request, mode: DiceMode) -> tuple[str, str]:
    """Return the dice to roll, such as "2d20", and the words after them, such as "for Axe"."""
    roll, pool = request.roll, request.roll.pool
    is_called = request.expects_a_total(mode)
    if pool.target:  # A target number can be a foe's, so it is left out.
        dice = f"{pool.dice}d{pool.sides}"
    elif is_called:
        dice = "the dice" if roll.is_unknown else str(roll.all_of_it)
    else:
        dice = str(pool)
    advice = []
    if kept := KEEPING.search(dice):
        end = "highest" if kept[1] == "h" else "lowest"
        advice.append(f"keep the {end}" if kept[2] == "1" else f"keep the {end} {kept[2]}")
    if is_called:
        advice.append("call your successes" if pool.target else "call the total")
    purpose = roll.label if roll.label.startswith("to ") else f"for {roll.label}"
    return KEEPING.sub("", dice), f"{purpose}: {', and '.join(advice)}" if advice else purpose
