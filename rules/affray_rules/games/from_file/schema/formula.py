"""Formulas, which are dice and arithmetic with names in them, such as `1d20 + (dex - 10) / 2`."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Annotated, TypeVar

from pydantic import AfterValidator

from affray_rules.dice.expression import Expression, LabelledDice, parse_dice
from affray_rules.dice.terms import Sum
from affray_rules.engine.model import Model, Raw
from affray_rules.errors import Refusal

M = TypeVar("M", bound=Model)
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
SPACE_BEFORE_A_DIE = re.compile(rf"(?i)(?<=\))\s+(?={DIE})")  # As in `(str + melee) d6`.


@lru_cache(maxsize=512)
def _split_at_names(formula: str) -> list[str]:
    """Split a formula into pieces, of which every second one is a name."""
    return NAME.split(SPACE_BEFORE_A_DIE.sub("", formula.casefold()))


def names_in(*formulas: str | None) -> list[str]:
    """Return the names that these formulas use, each once, in the order of their first use."""
    names = (name for formula in formulas for name in _split_at_names(formula or "")[1::2])
    return list(dict.fromkeys(names))


def fill_in(formula: str, value_of: Callable[[str], Value]) -> Sum:
    """Return the dice and numbers that a formula comes to, with each name's value in its place."""
    pieces = _split_at_names(formula).copy()
    for index in range(1, len(pieces), 2):
        pieces[index] = _as_a_term(value_of(pieces[index]))
    return parse_dice("".join(pieces)).whole


def _as_a_term(value: Value) -> str:
    """Write a value so that it can stand in the place of a name."""
    if isinstance(value, str):
        return f"({parse_dice(value).whole})"
    return str(value) if value >= 0 else f"({value})"


def with_edge(roll: Sum, edge: int) -> Sum:
    """Return a roll with its first single die, if it has one, rolled twice.

    An edge of 1 keeps the higher of the two, and -1 keeps the lower.
    """
    return Expression((LabelledDice(roll),)).with_edge(edge, lambda pool: True).whole


def is_as_good(natural: int | None, threshold: int | None, low: bool) -> bool:
    """Say whether there is a natural roll and a threshold, and the roll is as good or better."""
    if natural is None or threshold is None:
        return False
    return natural <= threshold if low else natural >= threshold


def is_as_bad(natural: int | None, threshold: int | None, low: bool) -> bool:
    """Say whether there is a natural roll and a threshold, and the roll is as bad or worse."""
    return is_as_good(natural, threshold, not low)


# The figures of abilities. They are formulas too, but can have labels: `1d6 + str fire`.

WHOLE_FIGURES = ("bonus", "dc", "escape", "targets", "times", "most_hp", "parries")
FIGURES_WITH_DICE = ("damage", "damage_at_half", "heal", "temp_hp", "pool", "stops_spell", "blocks")
FIGURES = (*WHOLE_FIGURES, *FIGURES_WITH_DICE)
"""The fields of an ability that can hold a formula. Only those that are not whole can have dice."""
NAME_IN_A_FIGURE = re.compile(rf"(?i)(?:^|(?<=[-+*/(,]))\s*{NAME.pattern}")
"""A name stands where a number could. A word that follows dice is a label."""


@lru_cache(maxsize=4096)
def names_in_figure(figure: str) -> tuple[str, ...]:
    return tuple(map(str.casefold, NAME_IN_A_FIGURE.findall(figure)))


def _with_terms(figure: str, values: Mapping[str, Value]) -> str:
    """Return a figure with these values in place of their names. Other names stay."""

    def term(found: re.Match[str]) -> str:
        name = found[1].casefold()
        return f" {_as_a_term(values[name])}" if name in values else found[0]

    return NAME_IN_A_FIGURE.sub(term, SPACE_BEFORE_A_DIE.sub("", figure)).strip()


def work_out(figure: Value, values: Mapping[str, Value]) -> Value:
    """Return the number or the labelled dice that a figure comes to, or refuse."""
    if isinstance(figure, int):
        return figure
    dice = parse_dice(_with_terms(figure, values))
    if dice.whole.terms or dice.label or dice.need is not None:
        return dice.format_with_labels()
    return dice.whole.bonus


def _filled_as_far_as(figure: Value, values: Mapping[str, Value]) -> Value:
    """Work a figure out, or if it has names besides these, put in those that are known."""
    if isinstance(figure, int) or values.keys().isdisjoint(names_in_figure(figure)):
        return figure
    try:
        return work_out(figure, values)
    except Refusal:
        return _with_terms(figure, values)


def with_values(ability: M, values: Mapping[str, Value]) -> M:
    """Return an ability with these values in its figures, and in those of all that it holds."""
    fields = vars(ability)
    changes: Raw = {
        key: _filled_as_far_as(fields[key], values)
        for key in FIGURES
        if isinstance(fields.get(key), str)
    }
    changes["modifiers"] = {
        stat: _filled_as_far_as(amount, values) for stat, amount in fields["modifiers"].items()
    }
    for key in ("then", "grants"):
        changes[key] = tuple(with_values(inner, values) for inner in fields[key])
    return ability.replace(**changes)


def _check_figure(figure: Value) -> Value:
    """Raise ValueError unless it is a number, dice or a formula. Its game checks the names."""
    try:
        parse_dice(str(figure))
    except Refusal as refusal:
        names = names_in_figure(str(figure))
        try:
            work_out(figure if names else str(figure), dict.fromkeys(names, SAMPLE_NUMBER))
        except Refusal:
            raise ValueError(str(refusal)) from None
    return figure


Figure = Annotated[int | str, AfterValidator(_check_figure)]
