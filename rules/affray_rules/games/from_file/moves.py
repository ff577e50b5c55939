"""What someone could do with a turn: each attack or spell that they can pay for, or a routine."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from affray_rules.errors import Refusal

from .abilities.costs import cost_of
from .abilities.use import Manner, Use
from .creature import Creature
from .schema.abilities import Action, Aim, Attack, Spell, Takes
from .schema.sheet import FileSheet

MULTIATTACK = "Multiattack"
FOR_ANOTHER_TARGET = "left, for another target"
"""How the log ends its note of a multiattack that was cut short."""


class Move(NamedTuple):
    """A single attack or spell, or a multiattack."""

    name: str
    actions: tuple[Action, ...]
    takes: Takes = "action"
    slot: int = 0
    is_repeat: bool = False  # It is a spell that is still going.
    is_free: bool = True  # It spends no counter.

    @property
    def aim(self) -> Aim:
        return self.actions[0].aimed_at

    @property
    def spell(self) -> Spell | None:
        return self.actions[0] if isinstance(self.actions[0], Spell) else None

    @property
    def is_a_new_spell(self) -> bool:
        return self.slot > 0 and not self.is_repeat

    def uses_by(self, one: Creature) -> list[Use]:
        return [Use.of(one, action, Manner(), self.slot) for action in self.actions]


class Plan(NamedTuple):
    """A move, and whom it is aimed at."""

    move: Move
    targets: list[Creature]


def single_move(one: Creature, action: Action, level: int = 0) -> Move:
    """Return the move that is just this attack or spell, or refuse if they cannot pay for it."""
    cost = cost_of(one, action, level)
    actions = swings_of(one.sheet, action) if isinstance(action, Attack) else (action,)
    return Move(action.name, actions, cost.takes, cost.slot, cost.is_repeat, not cost.counter)


def swings_of(sheet: FileSheet, attack: Attack) -> tuple[Attack, ...]:
    """Return the attack alone, or if it repeats their routine, that routine at its cost."""
    if not attack.repeats_attacks:
        return (attack,)
    routine = [each for each in sheet.routine() if not each.repeats_attacks]
    if not routine:
        return (attack,)
    first, *rest = (each.replace(takes=attack.takes) for each in routine)
    if counter := sheet.counter_of(attack):
        first = first.replace(spends=counter.name, cost=attack.cost)
    return first, *rest


def available_moves(one: Creature, off_turn: bool = False) -> list[Move]:
    """Return the moves that they can pay for, on their own turn or else off it."""
    sheet = one.sheet
    moves = []
    has_a_routine = sheet.multiattack and not (off_turn or one.bearing.first_with("one_attack"))
    if has_a_routine and (routine := tuple(_affordable(sheet))):
        moves.append(Move(MULTIATTACK, routine))
    for action in (*sheet.attacks, *sheet.list_of_spells):
        if sheet.is_off_turn(action) == off_turn and not action.needs_a_hit:
            with suppress(Refusal):
                moves.append(single_move(one, action))
    return moves


def _affordable(sheet: FileSheet) -> Iterator[Attack]:
    """Yield as many of their routine's attacks, one after another, as their counters pay for."""
    spent = Counter[str]()
    for attack in sheet.routine():
        if counter := sheet.counter_of(attack):
            if spent[counter.name] + attack.cost > counter.left:
                continue
            spent[counter.name] += attack.cost
        yield attack


def can_be_aimed_at(move: Move, target: Creature) -> bool:
    """Say whether a move can still be made at someone. Only help reaches those who are down."""
    return target.standing or target.may_rise or (move.aim != "foes" and not target.gone)
