"""What an attack or a spell costs: uses of a counter or a slot, and a part of the turn."""

from collections.abc import Iterator
from typing import NamedTuple, get_args

from affray_rules.engine.model import named
from affray_rules.errors import Refusal

from ..binding import binding_of
from ..counters import check_enough
from ..creature import Creature, FileFight
from ..schema.abilities import Action, Spell, Takes
from ..schema.counter import BEFORE_NIGHT, HIGHEST_SLOT, Counter, slots_of_level
from ..schema.sheet import FileSheet

A_SLOT = "a slot"
"""Among what someone has spent in a turn, this stands for a spell that took a slot."""
PARTS_OF_A_TURN = frozenset({*get_args(Takes), A_SLOT})
"""Whatever else someone has spent in a turn is the name of an ability."""


class Cost(NamedTuple):
    """What one use of an attack or a spell would cost just now."""

    takes: Takes
    counter: Counter | None = None
    uses: int = 0
    slot: int = 0  # The level that a spell is cast at.
    is_repeat: bool = False  # The spell is still going, and only acts again.
    is_uncounted: bool = False  # It should take a slot, but their sheet has none at all.

    @property
    def is_a_new_spell(self) -> bool:
        """Whether it is for casting a spell that is more than a cantrip."""
        return self.slot > 0 and not self.is_repeat


def slots_on(sheet: FileSheet) -> dict[int, Counter]:
    """Return their counters of spell slots, by level."""
    found = {n: named(sheet.counters, slots_of_level(n)) for n in range(1, HIGHEST_SLOT + 1)}
    return {level: counter for level, counter in found.items() if counter}


def cost_of(one: Creature, action: Action, level: int = 0) -> Cost:
    """Return what an attack costs them, or a spell at this level or else the lowest that serves.

    Refuse if they cannot pay it.
    """
    if action.once_a_round and action.name in one.spent:
        raise Refusal(f"{one.name} cannot use {action.name} again until their next turn starts.")
    takes = action.takes or "action"
    counter = one.sheet.counter_of(action)
    if not isinstance(action, Spell):
        if counter:
            check_enough(one, counter, action.cost)
        return Cost(takes, counter, action.cost)
    if level and not action.level:
        raise Refusal(f"{action.name} is a cantrip, and takes no slot.")
    if level and level < action.level:
        raise Refusal(f"{action.name} takes a slot of level {action.level} or more.")
    if action.again and not level and (going := named(one.conditions, action.name)):
        return Cost(action.again, slot=binding_of(going).slot or action.level, is_repeat=True)
    if counter:
        check_enough(one, counter, action.cost)
    if counter or action.at_will or not action.level:
        return Cost(takes, counter, action.cost, level or action.level)
    return _cost_in_slots(one, action, takes, level)


def can_pay_for(one: Creature, action: Action) -> bool:
    """Say whether they have the slot or the uses that an attack or a spell costs."""
    try:
        cost_of(one, action)
    except Refusal:
        return False
    return True


def levels_that_serve(one: Creature, spell: Spell) -> Iterator[tuple[int, int]]:
    """Yield each level at which they can cast a spell, with how many such slots are left."""
    if spell.level and not (spell.at_will or one.sheet.counter_of(spell)):
        for level, counter in slots_on(one.sheet).items():
            if level >= spell.level and counter.left:
                yield level, counter.left


def is_held_back(fight: FileFight, one: Creature, cost: Cost) -> bool:
    """Say whether a cost would take a party that is holding back below half of a day's uses."""
    counter = cost.counter
    if not (fight.settings.hold_back and one.sheet.player and counter):
        return False
    comes_back_today = counter.recharge or counter.refill in BEFORE_NIGHT
    return not comes_back_today and 2 * (counter.left - cost.uses) < counter.uses


def _cost_in_slots(one: Creature, spell: Spell, takes: Takes, level: int) -> Cost:
    slots = slots_on(one.sheet)
    if not slots:
        return Cost(takes, slot=level or spell.level, is_uncounted=True)
    for each, counter in slots.items():
        serves = each == level if level else each >= spell.level
        if serves and counter.left:
            return Cost(takes, counter, 1, each)
    which = f"level {level}" if level else f"level {spell.level} or more"
    raise Refusal(f"{one.name} has no slot of {which} left. To give one back: regain")
