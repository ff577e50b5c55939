"""Conditions begin, and end when their time comes."""

from collections.abc import Callable
from typing import Any

from affray_rules.engine.boon import Boon
from affray_rules.engine.events.time import ConditionBegan, ConditionEnded
from affray_rules.engine.fight import Combatant, Condition, Fight
from affray_rules.engine.table import Table


def last_of(fight: Fight[Any], rounds: int) -> int:
    """The last of so many rounds, counting this one."""
    return max(fight.round, 1) + rounds - 1


def grant(table: Table[Any], one: Combatant, boon: Boon) -> None:
    last_round = last_of(table.fight, boon.rounds)
    condition = Condition(name=boon.name, modifiers=boon.modifiers, last_round=last_round)
    table.emit(ConditionBegan(who=one.tag, condition=condition))


def expire(table: Table[Any], is_over: Callable[[Condition], bool]) -> bool:
    """Whether any ended."""
    everyone = table.fight.everyone.values()
    over = [(one, c) for one in everyone for c in one.conditions if is_over(c)]
    for one, condition in over:
        table.emit(ConditionEnded(who=one.tag, name=condition.name))
    return bool(over)
