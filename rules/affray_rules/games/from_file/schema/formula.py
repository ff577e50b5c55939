"""Formulas, which are dice and arithmetic with names in them, such as `1d20 + (dex - 10) / 2`."""

import re
from collections.abc import Callable
from functools import lru_cache

from affray_rules.dice.expression import Expression, LabelledDice, parse_dice
from affray_rules.dice.terms import Sum

Value = int | str
"""What a name in a formula stands for: a number, or dice."""
SAMPLE_NUMBER = 7
"""What a name stands for when a formula is only being tried out. It is safe to divide by."""

DIE = r"d[0-9%]|df\b"
DICE_NOTATION = rf"{DIE}|x\s*[0-9(]|(?:max|min)\(|(?:k[hl]?|[dp][hl]|ro)\s*[0-9<>]"
"""Letters that belong to the dice and are no name, as in `d6`, `x2`, `max(`, `kh3` and `ro<2`."""
NAME = re.compile(
    rf"(?<![\w.%])(?!{DICE_NOTATION})"  # At the start of a word that is not dice notation:
    r"([^\W\d]\w*(?:\.\w+)?)"  # a name, such as `dex` or `target.ac`,
    rf"(?:\s+(?={DIE}))?"  # and any space before a die, so that `wits d6` can become `3d6`.
)


@lru_cache(maxsize=512)
def _split_at_names(formula: str) -> list[str]:
    """Split a formula into pieces, of which every second one is a name."""
    return NAME.split(formula.casefold())


def names_in(*formulas: str | None) -> list[str]:
    """Return the names that these formulas use, each once, in the order of their first use."""
    names = (name for formula in formulas for name in _split_at_names(formula or "")[1::2])
    return list(dict.fromkeys(names))


def fill_in(formula: str, value_of: Callable[[str], Value]) -> Sum:
    """Return the dice and numbers that a formula comes to, with each name's value in its place."""
    pieces = _split_at_names(formula).copy()
    for index in range(1, len(pieces), 2):
        value = value_of(pieces[index])
        if isinstance(value, str):
            pieces[index] = f"({parse_dice(value).whole})"
        else:
            pieces[index] = str(value) if value >= 0 else f"({value})"
    return parse_dice("".join(pieces)).whole


def with_edge(roll: Sum, edge: int) -> Sum:
    """Return a roll with its first single die, if it has one, rolled twice.

    An edge of 1 keeps the higher of the two, and -1 keeps the lower.
    """
    return Expression((LabelledDice(roll),)).with_edge(edge, lambda pool: True).whole
