"""Choosing what Space does on someone's turn: the attack that takes the most off their foe."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from affray_rules.engine.census import CHOOSING_A_FOE, census
from affray_rules.engine.naming import kind_of
from affray_rules.errors import Refusal
from affray_rules.tactics.cache import cached, likeness_of
from affray_rules.text import listed

from .attacks import Manner
from .creature import Creature, FileFight
from .odds import AttackOdds, damage_odds, damage_to_fell, odds_of_attacks
from .schema.abilities import Attack
from .schema.sheet import FileSheet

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

MOST_NAMES_LISTED = 6


@cache
def _likeness_function(sheet_model: type[FileSheet]) -> Callable[[Creature], int]:
    return likeness_of(sheet_model, left_out="counters text")


def _likeness(one: Creature) -> int:
    """Return a number that is the same for all who attack alike, and are attacked alike."""
    return _likeness_function(type(one.sheet))(one)


class Move(NamedTuple):
    """What someone can do with one turn: a single attack, or their multiattack."""

    name: str
    attacks: tuple[Attack, ...]


class Plan(NamedTuple):
    """A move, and whom it is aimed at."""

    move: Move
    targets: list[Creature]


def available_moves(sheet: FileSheet, off_turn: bool = False) -> list[Move]:
    """Return the moves that they have the counters for, on their own turn or else off it."""
    moves = [
        Move(attack.name, (attack,))
        for attack in sheet.attacks
        if sheet.is_off_turn(attack) == off_turn
    ]
    if sheet.multiattack and not off_turn:
        moves.insert(0, Move("Multiattack", sheet.routine()))
    affordable = (move._replace(attacks=_affordable_attacks(sheet, move.attacks)) for move in moves)
    return [move for move in affordable if move.attacks]


def _affordable_attacks(sheet: FileSheet, attacks: tuple[Attack, ...]) -> tuple[Attack, ...]:
    """Return as many of these attacks, one after another, as their counters will pay for."""
    spent = Counter[str]()
    affordable = []
    for attack in attacks:
        if counter := sheet.counter_of(attack):
            if spent[counter.name] + attack.cost > counter.left:
                continue
            spent[counter.name] += attack.cost
        affordable.append(attack)
    return tuple(affordable)


@lru_cache(maxsize=8192)
def _mean_health_taken(attacks: tuple[AttackOdds, ...], most: int) -> float:
    """Return the mean damage of these attacks, where damage beyond `most` counts for nothing."""
    return float(damage_odds(attacks).mean(lambda amount: min(amount, most)))


def _worth_against(one: Creature, move: Move, target: Creature) -> float:
    try:
        return _mean_health_taken(
            odds_of_attacks(one, move.attacks, target, Manner()), damage_to_fell(target)
        )
    except Refusal:  # The dice are too many to have odds, so they are surely worth rolling.
        return damage_to_fell(target)


def _worth(fight: FileFight, one: Creature, plan: Plan) -> float:
    """Return the health that a plan is expected to take from all its targets together."""
    total = 0.0
    attacker_key = _likeness(one), one.health, *[attack.name for attack in plan.move.attacks]
    for target in plan.targets:
        key = attacker_key, _likeness(target), target.health
        total += cached(key, fight, _worth_against, one, plan.move, target)
    return total


def _choose_targets(fight: FileFight, one: Creature, move: Move, foe: Creature) -> Plan:
    """Aim a move at this foe, and at as many further foes as it can catch."""
    if len(move.attacks) != 1 or move.attacks[0].targets <= 1:
        return Plan(move, [foe])
    targets = {foe.tag: foe}
    for other in census(fight).foes_of(one):
        if len(targets) == move.attacks[0].targets:
            break
        targets[other.tag] = other
    return Plan(move, list(targets.values()))


def _best_plan(fight: FileFight, one: Creature, moves: list[Move], off_turn: bool) -> Plan | None:
    """Return the best of these moves against the first foe who is worth attacking, if any is."""
    harmful = [move for move in moves if any(attack.damage for attack in move.attacks)]
    if not harmful:
        return None
    for foe in census(fight).foes_of(one):
        plans = [_choose_targets(fight, one, move, foe) for move in harmful]
        # Off-turn uses are few, so the best off-turn move is the one that does most for each use.
        costs = [plan.move.attacks[0].cost if off_turn else 1 for plan in plans]
        worths = [_worth(fight, one, plan) / cost for plan, cost in zip(plans, costs, strict=True)]
        if max(worths) > 0 or _has_armor_to_wear_down(foe):
            return plans[worths.index(max(worths))]
    return None


def plan_for(fight: FileFight, one: Creature, off_turn: bool = False) -> Plan | None:
    """Return the attack that they would choose, or None if there is nobody whom they can harm.

    They pass over a foe whom they cannot harm.
    """
    return _best_plan(fight, one, available_moves(one.sheet, off_turn), off_turn)


def may_harm(fight: FileFight, one: Creature) -> bool:
    """Say whether they can harm any foe, now or once a counter has come back."""
    sheet = one.sheet

    def can_make_in_time(attack: Attack) -> bool:
        counter = sheet.counter_of(attack)
        if counter and (counter.recharge or counter.refill in ("round", "turn start")):
            return True
        return sheet.can_make(attack)

    moves = [Move(attack.name, (attack,)) for attack in sheet.attacks if can_make_in_time(attack)]
    return _best_plan(fight, one, moves, off_turn=False) is not None


def _has_armor_to_wear_down(foe: Creature) -> bool:
    """Say whether even a blow that does them no harm would wear their armor."""
    armor = foe.rules.armor
    return bool(armor and armor.wears in ("every hit", "soaks") and foe.stat(armor.wearing_stat))


def why_no_forecast(fight: FileFight) -> str:
    """Say who is on a side that has no damaging attack, or return an empty string if nobody is."""
    standing = [one for one in fight if one.standing]
    armed = {one.side for one in standing if any(attack.damage for attack in one.sheet.attacks)}
    unarmed = dict.fromkeys(kind_of(one.name) for one in standing if one.side not in armed)
    names = listed(unarmed, most=MOST_NAMES_LISTED)
    if not names:
        return ""
    return f"A forecast needs an attack on each side, but these have none on their sheets: {names}."


def left_out(fight: FileFight) -> list[str]:
    """Return warnings about those who are stronger than a forecast shows, or do nothing in it."""
    standing = [one for one in fight if one.standing]
    warnings = []
    if stronger := _kinds_with_great_powers(standing):
        warnings.append(
            "These have powers that are not played, so are stronger than this shows: "
            f"{listed(stronger, most=MOST_NAMES_LISTED)}."
        )
    if idle := [one.name for one in standing if not one.sheet.attacks]:
        names = listed(idle, most=MOST_NAMES_LISTED)
        warnings.append(f"With no attack on their sheets, these do nothing: {names}.")
    return warnings


def _kinds_with_great_powers(people: list[Creature]) -> list[str]:
    """Name each kind among these that has great powers, as in "Troll (Regeneration)"."""
    stat_blocks = dict.fromkeys((kind_of(one.name), one.sheet.text) for one in people)
    powers: dict[str, list[str]] = {}
    for kind, text in stat_blocks:
        powers.setdefault(kind, []).extend(GREAT_POWERS.findall(text))
    return [
        f"{kind} ({', '.join(dict.fromkeys(found))})" for kind, found in powers.items() if found
    ]
