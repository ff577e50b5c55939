"""Giving and clearing conditions."""

from collections.abc import Callable
from typing import NamedTuple

from affray_rules import limits
from affray_rules.dice.expression import is_dice
from affray_rules.engine.conditions import as_it_would_stand, has_acted, impose, last_of
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.time import ConditionEnded
from affray_rules.engine.fight import Combatant, Condition, Fight
from affray_rules.engine.model import named
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.command import command
from affray_rules.language.library import Library
from affray_rules.language.shapes import key_for
from affray_rules.language.slots import Choice, Number, Option, Rest, Scope, ToRoll, Who
from affray_rules.text import Line, joined
from affray_rules.words import folded, split, whole_number

Roller = Callable[[ToRoll], int]


class Terms(NamedTuple):
    condition: Condition
    rounds: int  # Still to be counted, from each bearer's next action.

    def for_one(self, fight: Fight, one: Combatant) -> Condition:
        if not self.rounds:
            return self.condition
        return self.condition.replace(last_round=last_of(fight, self.rounds, has_acted(fight, one)))


def _whose(scope: Scope, usage: str) -> str:
    if not scope.words:
        raise Refusal(f"Say {usage}.")
    one: Combatant = Who("who").take(scope, len(scope.words))
    return one.tag


def _terms(fight: Fight, library: Library, name: str, text: str, roll: Roller) -> Terms:
    """Read `3`, `3 from Aria`, `until start Aria`, and modifiers such as `ws -1`, in any order."""
    if whole_number(name) is not None:
        raise Refusal(f"The condition needs a name before its rounds, as in: prone {name}.")
    scope, game = Scope(fight, library, text, split(text)), fight.game
    condition, rounds, counted_from = Condition(name=name), 0, ""
    if usual := game.conditions.get(folded(name)):
        condition = condition.replace(modifiers=usual.modifiers)
    while scope.words:
        word = scope.words.pop(0).text
        stat = key_for(game.sheet, word)
        number = whole_number(word)
        if number is not None or is_dice(word):
            number = roll(ToRoll(Number("rounds", 1), word)) if number is None else number
            if not 1 <= number <= limits.NUMBER:
                raise Refusal(f"ROUNDS should be from 1 to {limits.NUMBER:,}, not {word}.")
            if rounds:
                raise Refusal(f"The rounds are given twice: as {rounds}, and as {word}.")
            rounds = number
        elif stat == "from":
            counted_from = _whose(scope, "whose turn the rounds count from: `2 from WHO`")
        elif stat == "while" and game.sustaining:
            condition = condition.replace(held_by=_whose(scope, "who keeps it up: `while WHO`"))
        elif stat == "until":
            edge = scope.words.pop(0).text.casefold() if scope.words else ""
            usage = "`until start WHO` or `until end WHO`"
            if edge not in ("start", "end"):
                raise Refusal(f"Say {usage}.")
            condition = condition.replace(edge=edge, of=_whose(scope, usage))
        elif stat not in game.modifiers:
            raise Refusal(f"A condition cannot change {quoted(word)}. {hint(word, game.modifiers)}")
        elif not scope.words:
            raise Refusal(f"{word} needs an amount after it, such as {word} -1.")
        else:
            amount = Number(word, -limits.DICE, limits.DICE).take(scope, 0)
            amount = roll(amount) if isinstance(amount, ToRoll) else amount
            condition = condition.replace(modifiers=condition.modifiers | {stat: amount})
    if condition.edge and (rounds or counted_from):
        raise Refusal("A condition ends after some rounds or at a turn, not both.")
    if not counted_from:
        return Terms(condition, rounds)
    if not rounds:
        raise Refusal("Say how many rounds, as in: 2 from WHO.")
    return Terms(
        condition.replace(edge="start", of=counted_from, last_round=last_of(fight, rounds + 1)), 0
    )


def _when_it_ends(
    fight: Fight, library: Library, people: list[Combatant], name: str, text: str
) -> Line:
    if not text:
        return ()

    def unknown(dice: ToRoll) -> int:
        raise Refusal(f"That depends on what {dice.dice} comes to.")

    terms = _terms(fight, library, name, text, unknown)
    given = ((one, as_it_would_stand(fight, one, terms.for_one(fight, one))) for one in people[:3])
    return joined(f"{one.name}: {it.name} {it.ending(fight.names)}" for one, it in given)


def _conditions_in_use(scope: Scope) -> list[Option]:
    usual = scope.fight.game.conditions
    in_use = {c.name for one in scope.fight for c in one.conditions if folded(c.name) not in usual}
    return [*map(Option, sorted(in_use)), *(Option(name, it.about) for name, it in usual.items())]


@command(
    "condition",
    Who("who", many=True),
    Choice("name", _conditions_in_use, open=True),
    Rest(
        "terms",
        optional=True,
        asked=True,
        default="",
        example="3, or: 3 from Aria, or: until end Aria; and any modifiers",
        unquote=False,
    ),
    topic="Combatants",
    about="Give a condition: for `ROUNDS [from WHO]`, `until start|end WHO` or until cleared, "
    "with any `STAT N`",
    odds=_when_it_ends,
    uses_library=True,
)
def condition(
    draft: Draft, library: Library, people: list[Combatant], name: str, text: str
) -> None:
    terms = _terms(draft.fight, library, name, text, lambda dice: dice.rolled(draft))
    if tag := terms.condition.held_by:
        holder, sustaining = draft.fight[tag], draft.fight.game.sustaining
        if not holder.has(sustaining):
            impose(draft, holder, Condition(name=sustaining))
    for one in people:
        impose(draft, one, terms.for_one(draft.fight, one))


def _their_conditions(scope: Scope) -> list[Option]:
    theirs = {c.name: c for one in scope.values[0] for c in one.conditions}
    return [Option(name, c.ending(scope.fight.names)) for name, c in theirs.items()]


@command(
    "clear",
    Who("who", many=True),
    Choice("condition", _their_conditions),
    topic="Combatants",
    about="End a condition",
)
def clear(draft: Draft, people: list[Combatant], name: str) -> None:
    for one in people:
        if had := named(one.conditions, name):
            draft.emit(ConditionEnded(who=one.tag, name=had.name))


COMMANDS = (condition, clear)
