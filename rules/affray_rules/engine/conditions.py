"""Conditions begin, and end when their time comes."""

from collections.abc import Callable
from math import inf

from affray_rules.engine.census import census
from affray_rules.engine.draft import Draft
from affray_rules.engine.effect import TimedCondition
from affray_rules.engine.events.time import ConditionBegan, ConditionEnded
from affray_rules.engine.fight import Combatant, Condition, Fight
from affray_rules.engine.model import named


def has_acted(fight: Fight, one: Combatant) -> bool:
    """Whether their next action is in the next round."""
    if not fight.running:
        return False
    spent = one.committed and all(turn.who != one.tag for turn in fight.game.rounds.pending(fight))
    return one.done or one.late or spent


def last_of(fight: Fight, rounds: int, from_next_round: bool = False) -> int:
    """The last of so many rounds."""
    return max(fight.round, 1) + rounds - 1 + from_next_round


def _ends_at(fight: Fight, condition: Condition) -> tuple[float, float, bool]:
    """The round, the place in its order and the edge at which it will end, for comparing."""
    if not condition.edge:
        return condition.last_round or inf, inf, True
    one, order = fight[condition.of], fight.game.rounds.turn_order(fight)
    passed = one.late or (one.began if condition.edge == "start" else one.done)
    place = next((n for n, other in enumerate(order) if other is one), len(order))
    return max(condition.last_round, last_of(fight, 1, passed)), place, condition.edge == "end"


def as_it_would_stand(fight: Fight, one: Combatant, given: Condition) -> Condition:
    """Of two conditions of one name, the longer stays."""
    had = named(one.conditions, given.name)
    if had is None:
        return given
    if _ends_at(fight, had) <= _ends_at(fight, given):
        return given.replace(name=had.name)
    return had


def impose(draft: Draft, one: Combatant, given: Condition) -> None:
    standing = as_it_would_stand(draft.fight, one, given)
    draft.emit(ConditionBegan(who=one.tag, condition=standing))
    if standing.ending(draft.fight.names) != given.ending(draft.fight.names):
        draft.remark(
            one,
            "That is the longer one, which stays. To change it, clear it first",
            "warn",
            depth=1,
        )


def grant(
    draft: Draft, one: Combatant, effect: TimedCondition, from_next_round: bool = False
) -> None:
    last_round = last_of(draft.fight, effect.rounds, from_next_round)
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
    """End the conditions that last until this edge of someone's turn."""
    now = draft.fight.round
    return bool(census(draft.fight).with_conditions()) and expire(
        draft,
        lambda c: (c.edge, c.of) == (edge, one.tag) and c.last_round <= now,
        as_turn_begins=edge == "start",
    )
