"""What Space does on someone's turn: the attack that takes the most health off their foe."""

import re
from collections import Counter
from functools import cache, lru_cache, partial
from typing import NamedTuple

from affray_rules.engine.census import CHOOSING_A_FOE, census
from affray_rules.engine.naming import kind_of
from affray_rules.errors import Refusal
from affray_rules.tactics.cache import cached, likeness_of
from affray_rules.text import listed

from .attacks import Manner
from .creature import Creature, FileFight
from .odds import AttackOdds, damage_odds, damage_to_fell, odds_of_attacks
from .schema.sheet import Attack, FileSheet

TACTICS = (
    CHOOSING_A_FOE,
    "Each makes the attack that is expected to take the most health, and spends counters freely.",
    "An attack with a save catches as many as its sheet says. Legendary attacks are all made.",
    "Left out: spells, healing, movement, reactions, lairs, legendary resistance, and any text.",
)
GREAT_POWERS = re.compile(
    r"Spellcasting|Regenerat(?:ion|es)|Pack Tactics|Swallow|Engulf|Petrifying \w+|Possession"
)
"""Words in a stat block for what is not played, and can decide a fight."""


_likeness_of = cache(partial(likeness_of, left_out="counters text"))


def likeness(one: Creature) -> int:
    return _likeness_of(type(one.sheet))(one)


class Move(NamedTuple):
    name: str
    attacks: tuple[Attack, ...]


class Plan(NamedTuple):
    move: Move
    targets: list[Creature]


def available_moves(sheet: FileSheet, off_turn: bool = False) -> list[Move]:
    """Those that they have the counters for."""
    moves = [Move(a.name, (a,)) for a in sheet.attacks if sheet.is_off_turn(a) == off_turn]
    if sheet.multiattack and not off_turn:
        moves.insert(0, Move("Multiattack", sheet.routine()))
    affordable = (move._replace(attacks=_affordable(sheet, move.attacks)) for move in moves)
    return [move for move in affordable if move.attacks]


def _affordable(sheet: FileSheet, attacks: tuple[Attack, ...]) -> tuple[Attack, ...]:
    """As many of these, one after another, as their counters will pay for."""
    spent, made = Counter[str](), []
    for attack in attacks:
        if counter := sheet.counter_of(attack):
            if spent[counter.name] + attack.cost > counter.left:
                continue
            spent[counter.name] += attack.cost
        made.append(attack)
    return tuple(made)


@lru_cache(maxsize=8192)
def _health_taken(blows: tuple[AttackOdds, ...], most: int) -> float:
    return float(damage_odds(blows).mean(lambda amount: min(amount, most)))


def _worth_against(one: Creature, move: Move, target: Creature) -> float:
    try:
        return _health_taken(
            odds_of_attacks(one, move.attacks, target, Manner()), damage_to_fell(target)
        )
    except Refusal:  # Dice too many to have odds are worth rolling.
        return damage_to_fell(target)


def worth(fight: FileFight, one: Creature, plan: Plan) -> float:
    """The health that it is expected to take."""
    total = 0.0
    ours = likeness(one), one.health, *[attack.name for attack in plan.move.attacks]
    for target in plan.targets:
        key = ours, likeness(target), target.health
        total += cached(key, fight, _worth_against, one, plan.move, target)
    return total


def _aimed(fight: FileFight, one: Creature, move: Move, foe: Creature) -> Plan:
    wanted, targets = move.attacks[0].targets if len(move.attacks) == 1 else 1, {foe.tag: foe}
    for other in census(fight).foes_of(one) if wanted > 1 else ():
        if len(targets) == wanted:
            break
        targets[other.tag] = other
    return Plan(move, list(targets.values()))


def _best_plan(fight: FileFight, one: Creature, moves: list[Move], off_turn: bool) -> Plan | None:
    harmful = [move for move in moves if any(attack.damage for attack in move.attacks)]
    for foe in census(fight).foes_of(one) if harmful else ():
        plans = [_aimed(fight, one, move, foe) for move in harmful]
        # Off-turn uses are few, so there the best is what does most for each.
        costs = [plan.move.attacks[0].cost if off_turn else 1 for plan in plans]
        worths = [worth(fight, one, plan) / cost for plan, cost in zip(plans, costs, strict=True)]
        if max(worths) > 0 or _wears_down(foe):
            return plans[worths.index(max(worths))]
    return None


def plan_for(fight: FileFight, one: Creature, off_turn: bool = False) -> Plan | None:
    """They pass over a foe whom they cannot harm. None if there is nobody whom they can."""
    return _best_plan(fight, one, available_moves(one.sheet, off_turn), off_turn)


def may_harm(fight: FileFight, one: Creature) -> bool:
    """Now, or once a counter has come back."""
    sheet = one.sheet

    def will_have(attack: Attack) -> bool:
        counter = sheet.counter_of(attack)
        returns = counter and (counter.recharge or counter.refill in ("round", "turn start"))
        return bool(returns) or sheet.can_make(attack)

    moves = [Move(each.name, (each,)) for each in sheet.attacks if will_have(each)]
    return _best_plan(fight, one, moves, off_turn=False) is not None


def _wears_down(foe: Creature) -> bool:
    armor = foe.rules.armor
    return bool(armor and armor.wears in ("every hit", "soaks") and foe.stat(armor.wearing_stat))


def why_no_forecast(fight: FileFight) -> str:
    here = [one for one in fight if one.standing]
    armed = {one.side for one in here if any(attack.damage for attack in one.sheet.attacks)}
    unarmed = listed(dict.fromkeys(kind_of(c.name) for c in here if c.side not in armed), most=6)
    needs = "A forecast needs an attack on each side"
    return unarmed and f"{needs}, but these have none on their sheets: {unarmed}."


def left_out(fight: FileFight) -> list[str]:
    powers: dict[str, dict[str, None]] = {}
    for name, text in dict.fromkeys((kind_of(c.name), c.sheet.text) for c in fight if c.standing):
        powers.setdefault(name, {}).update(dict.fromkeys(GREAT_POWERS.findall(text)))
    stronger = [f"{name} ({', '.join(found)})" for name, found in powers.items() if found]
    idle = [one.name for one in fight if one.standing and not one.sheet.attacks]
    said = {
        "These have powers that are not played, so are stronger than this shows": stronger,
        "With no attack on their sheets, these do nothing": idle,
    }
    return [f"{words}: {listed(names, most=6)}." for words, names in said.items() if names]
