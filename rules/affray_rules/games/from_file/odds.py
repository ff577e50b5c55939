"""The exact odds of attacks, from the same dice that they roll."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import lcm
from typing import NamedTuple

from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.dice.expression import Expression, odds_of
from affray_rules.dice.terms import Sum

from .attacks import Manner, attack_trial, damage_of, dice_of_a_hit, judge_hit
from .counters import stat_left
from .creature import Creature
from .damage import Defence, armor_of, dice_by_type, stopped_by_armor
from .saving_throws import save_chance
from .schema.abilities import Attack
from .schema.formula import names_in
from .schema.game_file import AttackRule
from .trial import Trial, outcome_chances


class Protection(NamedTuple):
    """What stands between rolled damage and the target's health."""

    defences: tuple[Defence, ...]  # One for each type of the damage.
    armor: Sum
    soak_left: int | None  # The most that the armor can still stop, if it soaks.


class DamageBranch(NamedTuple):
    """One way in which an attack deals damage, such as by a critical hit or a passed save."""

    chance: Fraction
    damage: Expression
    critical_damage: str = ""  # The game's rule for a critical hit, if this is one.
    halved: bool = False
    least: int = 0


class AttackOdds(NamedTuple):
    """All that decides what one attack does to one target. It can be the key of a cache."""

    chance_to_land: Fraction
    branches: tuple[DamageBranch, ...]
    protection: Protection


@lru_cache(maxsize=2048)
def _hit_chances(rule: AttackRule, trial: Trial | None) -> dict[tuple[int, bool], Fraction]:
    """Return the chance of each kind of hit, keyed by its margin and whether it is critical.

    In a game whose damage does not depend on the margin, every margin counts as 0.
    """
    if trial is None:
        return {(0, False): Fraction(1)}
    margin_matters = "margin" in names_in(rule.adds)
    chances = defaultdict[tuple[int, bool], Fraction](Fraction)
    for outcome, chance in outcome_chances(trial).items():
        hits, is_critical = judge_hit(rule, outcome)
        if hits:
            margin = max(0, outcome.margin) if margin_matters else 0
            chances[margin, is_critical] += chance
    return chances


def odds_of_attack(one: Creature, attack: Attack, target: Creature, manner: Manner) -> AttackOdds:
    """Return the odds of one attack on one target, as both of them now stand."""
    rule = one.rules.attack
    usual_damage = damage_of(one, attack, target)
    branches = []
    if attack.save:
        chance_to_land = 1 - save_chance(target, attack.save, attack.dc)
        if usual_damage:
            branches.append(DamageBranch(chance_to_land, usual_damage))
            if attack.half:
                branches.append(DamageBranch(1 - chance_to_land, usual_damage, halved=True))
    else:
        hits = _hit_chances(rule, attack_trial(one, attack, target, manner))
        chance_to_land = sum(hits.values(), Fraction())
        for (margin, is_critical), chance in hits.items():
            damage = damage_of(one, attack, target, margin) if margin else usual_damage
            if damage:
                critical = rule.critical_damage if is_critical else ""
                branches.append(DamageBranch(chance, damage, critical, least=rule.least_damage))
    is_magic = attack.magic or manner.magic
    kinds = dice_by_type(usual_damage) if usual_damage else ()
    defences = tuple(Defence.against(kind, target.sheet, is_magic) for kind in kinds)
    armor, soak_left = armor_of(target)
    return AttackOdds(chance_to_land, tuple(branches), Protection(defences, armor, soak_left))


def odds_of_attacks(
    one: Creature, attacks: Sequence[Attack], target: Creature, manner: Manner
) -> tuple[AttackOdds, ...]:
    """Return the odds of each of these attacks. One that is repeated is worked out only once."""
    distinct = {id(attack): attack for attack in attacks}
    odds = {key: odds_of_attack(one, attack, target, manner) for key, attack in distinct.items()}
    return tuple(odds[id(attack)] for attack in attacks)


def _after_defence(branch: DamageBranch, least: int, defence: Defence, rolled: int) -> int:
    amount = max(least, rolled)
    if branch.halved:
        amount //= 2
    return defence.apply_to(amount)


def _damage_getting_through(branch: DamageBranch, protection: Protection) -> Distribution:
    """Return the odds of each amount that one branch deals, after defences and armor."""
    dice_of_each_type = dice_of_a_hit(branch.damage, branch.critical_damage).values()
    total = NOTHING
    least = branch.least
    for dice, defence in zip(dice_of_each_type, protection.defences, strict=True):
        total = total + odds_of(dice).mapped(partial(_after_defence, branch, least, defence))
        least = 0  # Only the first type is raised to the least damage.

    def after_armor(amount: int, armor: int) -> int:
        return amount - stopped_by_armor(amount, armor, protection.soak_left)

    return total.paired(odds_of(protection.armor), after_armor)


@lru_cache(maxsize=2048)
def damage_odds(attacks: tuple[AttackOdds, ...]) -> Distribution:
    """Return the odds of each total of damage from these attacks together.

    Each is taken against the armor as it now stands, however the earlier ones might wear it.
    """
    if len(attacks) != 1:
        return sum((damage_odds((attack,)) for attack in attacks), NOTHING)
    [attack] = attacks
    cases = [
        (branch.chance, _damage_getting_through(branch, attack.protection))
        for branch in attack.branches
    ]
    chance_of_nothing = 1 - sum((chance for chance, _ in cases), Fraction())
    cases.append((chance_of_nothing, NOTHING))
    # Over a common denominator, the cases can be mixed in whole numbers.
    denominator = lcm(*(chance.denominator * amounts.total for chance, amounts in cases))
    weights = (
        (amount, int(chance * denominator / amounts.total) * ways)
        for chance, amounts in cases
        for amount, ways in amounts
    )
    return Distribution.weighted(weights, denominator)


def damage_to_fell(one: Creature) -> int:
    """Return how much damage would put them down."""
    amount = one.sheet.temp_hp + max(0, one.health)
    if stat := one.rules.zero.spills_into:
        amount += stat_left(one, stat)
    return amount
