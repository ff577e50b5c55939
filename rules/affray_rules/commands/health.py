"""Damage, healing and conditions, by the GM's word."""

from functools import partial
from typing import Any

from affray_rules import limits
from affray_rules.dice.expression import parse_dice
from affray_rules.engine.conditions import last_of
from affray_rules.engine.events.time import ConditionBegan, ConditionEnded
from affray_rules.engine.fight import Combatant, Condition, Fight
from affray_rules.engine.harm import become
from affray_rules.engine.model import Raw, named
from affray_rules.engine.table import Table
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.command import command
from affray_rules.language.library import Library
from affray_rules.language.shapes import key_for
from affray_rules.language.slots import Choice, Number, NumberOrDice, Option, Rest, Scope, Who
from affray_rules.text import Line, joined, line
from affray_rules.words import split, whole_number

PEOPLE = Who("who", many=True)
AMOUNT = NumberOrDice("amount")


def _odds(
    fight: Fight[Any], people: list[Combatant], amount: int | str, armor: bool = False
) -> Line:
    if isinstance(amount, str):
        return line(f"averages {parse_dice(amount).mean():g}")
    return joined(fight.game.hurt_odds(fight, one, amount, armor) for one in people[:3])


def _damage(table: Table[Any], given: int | str) -> int:
    if (amount := table.amount(None, "damage", given)) <= 0:
        table.remark(None, "  The damage came to 0", "dim")
    return max(0, amount)


@command(
    "hurt",
    PEOPLE,
    AMOUNT,
    topic="Combatants",
    key="d",
    about="Damage straight off health",
    odds=_odds,
)
def hurt(table: Table[Any], people: list[Combatant], given: int | str) -> None:
    amount = _damage(table, given)
    for one in people:
        table.fight.game.hurt(table, one, amount)


@command(
    "hit",
    PEOPLE,
    AMOUNT,
    topic="Combatants",
    key="D",
    about="Damage that armor reduces",
    odds=partial(_odds, armor=True),
)
def hit(table: Table[Any], people: list[Combatant], given: int | str) -> None:
    amount = _damage(table, given)
    for one in people:
        table.fight.game.hit(table, one, amount)


@command("heal", PEOPLE, AMOUNT, topic="Combatants", key="h", about="Heal, up to full health")
def heal(table: Table[Any], people: list[Combatant], given: int | str) -> None:
    amount = max(0, table.amount(None, "healing", given))
    for one in people:
        table.fight.game.heal(table, one, amount)


@command("flee", PEOPLE, topic="Combatants", about="Mark as fled")
def flee(table: Table[Any], people: list[Combatant]) -> None:
    for one in people:
        if not one.standing:
            raise Refusal(f"{one.name} is {one.status}, and cannot flee.")
        become(table, one, "fled")


def _conditions_in_use(scope: Scope) -> list[Option]:
    return [
        Option(name) for name in sorted({c.name for one in scope.fight for c in one.conditions})
    ]


def _terms(scope: Scope) -> Raw:
    """`3`, `until start Aria`, and modifiers such as `ws -1`, in any order."""
    game, terms = scope.fight.game, dict[str, Any](modifiers={})
    while scope.words:
        word = scope.words.pop(0).text
        stat = key_for(game.sheet, word)
        if (rounds := whole_number(word)) is not None:
            if not 1 <= rounds <= limits.NUMBER:
                raise Refusal(f"ROUNDS should be from 1 to {limits.NUMBER:,}, not {word}.")
            terms["last_round"] = last_of(scope.fight, rounds)
        elif stat == "until":
            if len(scope.words) < 2 or scope.words[0].text.casefold() not in ("start", "end"):
                raise Refusal("Say `until start WHO` or `until end WHO`.")
            terms["edge"] = scope.words.pop(0).text.casefold()
            terms["of"] = Who("who").take(scope, len(scope.words)).tag
        elif stat not in game.modifiers:
            raise Refusal(f"A condition cannot change {quoted(word)}. {hint(word, game.modifiers)}")
        elif not scope.words:
            raise Refusal(f"{word} needs an amount after it, such as {word} -1.")
        else:
            terms["modifiers"][stat] = Number(word, -limits.DICE, limits.DICE).take(scope, 0)
    if "edge" in terms and "last_round" in terms:
        raise Refusal("A condition ends after some rounds or at a turn, not both.")
    return terms


@command(
    "condition",
    PEOPLE,
    Choice("name", _conditions_in_use, open=True),
    Rest(
        "terms",
        optional=True,
        asked=True,
        default="",
        example="3, or: until end Aria, and any modifiers",
        unquote=False,
    ),
    topic="Combatants",
    key="C",
    about="Give a condition: for ROUNDS, `until start|end WHO` or until cleared, with any `STAT N`",
    uses_library=True,
)
def condition(
    table: Table[Any], library: Library, people: list[Combatant], name: str, terms: str
) -> None:
    if whole_number(name) is not None:
        raise Refusal(f"The condition needs a name before its rounds, as in: prone {name}.")
    given = Condition(name=name, **_terms(Scope(table.fight, library, terms, split(terms))))
    for one in people:
        table.emit(ConditionBegan(who=one.tag, condition=given))


def _their_conditions(scope: Scope) -> list[Option]:
    theirs = {c.name: c for one in scope.values[0] for c in one.conditions}
    return [Option(name, c.ending(scope.fight.names)) for name, c in theirs.items()]


@command(
    "clear",
    PEOPLE,
    Choice("condition", _their_conditions),
    topic="Combatants",
    key="X",
    about="End a condition",
)
def clear(table: Table[Any], people: list[Combatant], name: str) -> None:
    for one in people:
        if had := named(one.conditions, name):
            table.emit(ConditionEnded(who=one.tag, name=had.name))


COMMANDS = (hurt, hit, heal, flee, condition, clear)
