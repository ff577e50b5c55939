"""Dice and arithmetic with names in them, such as `1d20 + (dex - 10) / 2`."""

import re
from collections.abc import Callable
from functools import lru_cache

from affray_rules.dice.expression import parse_dice
from affray_rules.dice.terms import Sum

Value = int | str
"""A number, or dice."""
NOT_A_NAME = r"d[0-9%]|df\b|x\s*[0-9(]|(?:max|min)\(|(?:k[hl]?|[dp][hl]|ro)\s*[0-9<>]"
# A name before a die is the number of dice, as in `wits d6`.
NAME = re.compile(rf"(?<![\w.%])(?!{NOT_A_NAME})([^\W\d]\w*(?:\.\w+)?)(?:\s+(?=d[0-9%]|df\b))?")


@lru_cache(maxsize=512)
def _split_at_names(formula: str) -> list[str]:
    """Every second one is a name."""
    return NAME.split(formula.casefold())


def names_in(*formulas: str | None) -> list[str]:
    return list(dict.fromkeys(n for each in formulas for n in _split_at_names(each or "")[1::2]))


def fill_in(formula: str, value_of: Callable[[str], Value]) -> Sum:
    """The dice and numbers that it comes to, with each name's value in its place."""
    pieces = _split_at_names(formula).copy()
    for place in range(1, len(pieces), 2):
        value = value_of(pieces[place])
        if isinstance(value, str):
            pieces[place] = f"({parse_dice(value).whole})"
        else:
            pieces[place] = str(value) if value >= 0 else f"({value})"
    return parse_dice("".join(pieces)).whole
