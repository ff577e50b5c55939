"""What Space does on someone's turn: the attack that takes the most health off their foe."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal

from .attacks import Manner
from .creature import Creature
from .odds import Blow, blows_of, damage_odds, to_fell
from .sheet import Attack, FileSheet

TACTICS = (
    "Everyone keeps to one foe until it is down, then answers an attacker or joins the least busy.",
    "Each makes the attack that is expected to take the most health, and spends counters freely.",
    "An attack with a save catches as many foes as its sheet says. Off-turn attacks are all made.",
    "Left out: spells, healing, movement, reactions, lairs, resisting, and all that is only text.",
)


class Move(NamedTuple):
    name: str
    attacks: tuple[Attack, ...]


class Plan(NamedTuple):
    move: Move
    targets: list[Creature]


def moves_of(sheet: FileSheet, off_turn: bool = False) -> list[Move]:
    """Those that they have the counters for."""
    moves = [Move(a.name, (a,)) for a in sheet.attacks if sheet.is_off_turn(a) == off_turn]
    if sheet.multiattack and not off_turn:
        moves.insert(0, Move("Multiattack", sheet.routine()))
    return [move for move in moves if all(map(sheet.can_make, move.attacks))]


def foes_of(fight: Fight[Creature], one: Creature) -> Iterator[Creature]:
    """Those still standing, in the order that they would take them on."""
    side, aim = one.side, one.standing_order and fight[one.standing_order.target]
    if aim and aim.standing and aim.side != side:
        yield aim
    standing = [other for other in fight if other.standing]
    aims = {other.tag: other.standing_order.target for other in standing if other.standing_order}
    busy = Counter(aims.values())
    foes = [other for other in standing if other.side != side and other is not aim]
    yield from sorted(
        foes, key=lambda foe: (foe.sheet.hidden, aims.get(foe.tag) != one.tag, busy[foe.tag])
    )


@lru_cache(maxsize=8192)
def _health_taken(blows: tuple[Blow, ...], most: int) -> float:
    return float(damage_odds(blows).mean(lambda amount: min(amount, most)))


def worth(one: Creature, plan: Plan) -> float:
    try:
        return sum(
            _health_taken(blows_of(one, plan.move.attacks, target, Manner()), to_fell(target))
            for target in plan.targets
        )
    except Refusal:  # Dice too many to have odds are worth rolling.
        return sum(map(to_fell, plan.targets))


def aimed(fight: Fight[Creature], one: Creature, move: Move, foe: Creature) -> Plan:
    more = move.attacks[0].targets - 1 if len(move.attacks) == 1 else 0
    others = (other for other in foes_of(fight, one) if other is not foe)
    return Plan(move, [foe, *(other for _, other in zip(range(more), others, strict=False))])


def plan_for(fight: Fight[Creature], one: Creature, off_turn: bool = False) -> Plan | None:
    """They pass over a foe whom they cannot harm. None if there is nobody whom they can."""
    moves = [move for move in moves_of(one.sheet, off_turn) if any(a.damage for a in move.attacks)]
    for foe in foes_of(fight, one) if moves else ():
        plans = [aimed(fight, one, move, foe) for move in moves]
        # Off-turn uses are few, so there the best is what does most for each.
        costs = [plan.move.attacks[0].cost if off_turn else 1 for plan in plans]
        worths = [worth(one, plan) / cost for plan, cost in zip(plans, costs, strict=True)]
        if max(worths) > 0 or _wears_down(foe):
            return plans[worths.index(max(worths))]
    return None


def _wears_down(foe: Creature) -> bool:
    armor = foe.rules.armor
    return bool(armor and armor.wears in ("every hit", "soaks") and foe.stat(armor.wearing))
