"""Giving conditions to combatants, and ending them when their time comes."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from affray_rules.engine.census import census
from affray_rules.engine.draft import Draft
from affray_rules.engine.effect import TimedCondition
from affray_rules.engine.events.time import ConditionBegan, ConditionEnded
from affray_rules.engine.fight import Combatant, Condition, Fight
from affray_rules.engine.model import named


class Moment(NamedTuple):
    """A point in a fight's time. Of two moments, the later is the greater."""

    round: float
    place: float  # In the round's order of turns.
    is_end_of_turn: bool


def has_acted(fight: Fight, one: Combatant) -> bool:
    """Say whether their next action is in the next round, and not in this one."""
    if not fight.running:
        return False
    if one.done or one.late:
        return True
    return one.committed and all(turn.who != one.tag for turn in fight.game.rounds.pending(fight))


def last_round_of(fight: Fight, rounds: int, from_next_round: bool = False) -> int:
    """Return the number of the last round of something that lasts for so many rounds."""
    first = max(fight.round, 1)
    if from_next_round:
        first += 1
    return first + rounds - 1


def _end_of(fight: Fight, condition: Condition) -> Moment:
    """Return the moment at which a condition will end."""
    if not condition.edge:
        return Moment(condition.last_round or inf, place=inf, is_end_of_turn=True)
    one = fight[condition.of]
    order = fight.game.rounds.turn_order(fight)
    has_passed = one.late or (one.began if condition.edge == "start" else one.done)
    place = next((n for n, other in enumerate(order) if other is one), len(order))
    soonest = last_round_of(fight, 1, from_next_round=has_passed)
    return Moment(max(condition.last_round, soonest), place, is_end_of_turn=condition.edge == "end")


def resulting_condition(fight: Fight, one: Combatant, given: Condition) -> Condition:
    """Return the condition that they would have, if they were given this one.

    Of two conditions of one name, the longer stays.
    """
    had = named(one.conditions, given.name)
    if had is None:
        return given
    if _end_of(fight, had) <= _end_of(fight, given):
        return given.replace(name=had.name)
    return had


def impose(draft: Draft, one: Combatant, given: Condition) -> None:
    """Give someone a condition, and warn if a longer one of that name stays instead."""
    kept = resulting_condition(draft.fight, one, given)
    draft.emit(ConditionBegan(who=one.tag, condition=kept))
    if kept.ending(draft.fight.names) != given.ending(draft.fight.names):
        draft.remark(
            one,
            "That is the longer one, which stays. To change it, clear it first",
            "warn",
            depth=1,
        )


def grant(
    draft: Draft, one: Combatant, effect: TimedCondition, from_next_round: bool = False
) -> None:
    """Give someone the condition that a spell or a skill describes."""
    last_round = last_round_of(draft.fight, effect.rounds, from_next_round)
    impose(
        draft, one, Condition(name=effect.name, modifiers=effect.modifiers, last_round=last_round)
    )


def expire(
    draft: Draft, is_over: Callable[[Condition], bool], as_turn_begins: bool = False
) -> bool:
    """End the conditions that are over, and say whether there were any."""
    bearers = census(draft.fight).with_conditions()
    over = [(one, c) for one in bearers for c in one.conditions if is_over(c)]
    for one, condition in over:
        draft.emit(ConditionEnded(who=one.tag, name=condition.name, as_turn_begins=as_turn_begins))
    return bool(over)


def expire_at(draft: Draft, edge: str, one: Combatant) -> bool:
    """End the conditions that last until this edge of their turn, and say whether any did."""
    if not census(draft.fight).with_conditions():
        return False
    now = draft.fight.round
    return expire(
        draft,
        lambda c: (c.edge, c.of) == (edge, one.tag) and c.last_round <= now,
        as_turn_begins=edge == "start",
    )
