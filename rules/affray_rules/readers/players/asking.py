"""The words in which a player's page asks them for a roll."""

import re

from affray_rules.dice.sources import DiceMode, Request

KEEPING = re.compile(r"k([hl])([0-9]+)")
"""Matches the notation for keeping the highest or the lowest dice, which players do not say."""
NEEDING = re.compile(r"(.+) \(for ([0-9]+)\)")
"""Matches a label that has the roller's own need in it, such as "save (for 10)"."""


def ask_for(request: Request, mode: DiceMode) -> tuple[str, str]:
    """Return the dice to roll, such as "2d20", and the words after them, such as "for Axe"."""
    roll, pool = request.roll, request.roll.pool
    is_called = request.expects_a_total(mode)
    # The rules may add more throws to a total, which its dice can only show as an explosion.
    rolls_on = is_called and str(roll.all_of_it).endswith("!") and not pool.explodes
    if pool.target or rolls_on:
        dice = f"{pool.dice}d{pool.sides}"
    elif is_called:
        dice = "the dice" if roll.is_unknown else str(roll.all_of_it)
    else:
        dice = str(pool)
    advice = ["roll on after doubles"] if rolls_on else []
    if kept := KEEPING.search(dice):
        end = "highest" if kept[1] == "h" else "lowest"
        advice.append(f"keep the {end}" if kept[2] == "1" else f"keep the {end} {kept[2]}")
    if is_called and pool.target:
        # A target number can be a foe's, so only a player who has to count is told it.
        enough = f"{pool.target} or less" if pool.counting.name == "<=" else f"{pool.target}+"
        advice.append(f"call your successes at {enough}")
    elif is_called:
        advice.append("call the total")
    label = NEEDING.sub(r"a \1, needing \2", roll.label)
    purpose = label if label.startswith("to ") else f"for {label}"
    return KEEPING.sub("", dice), f"{purpose}: {', and '.join(advice)}" if advice else purpose
