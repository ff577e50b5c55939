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

from .attacks import Manner, attack_trial, damage_of, dice_of_a_hit, verdict
from .counters import stat_left
from .creature import Creature
from .damage import Defence, armor_of, dice_by_type, stopped_by_armor
from .saving_throws import save_chance
from .schema.formula import names_in
from .schema.game_file import AttackRule
from .schema.sheet import Attack
from .trial import Trial, outcomes


class Protection(NamedTuple):
    """What stands between rolled damage and the target's health."""

    defences: tuple[Defence, ...]  # One for each type of the damage.
    armor: Sum
    most: int | None


class DamageBranch(NamedTuple):
    """One way in which an attack deals damage."""

    chance: Fraction
    damage: Expression
    critical: str = ""
    halved: bool = False
    least: int = 0


class AttackOdds(NamedTuple):
    lands: Fraction
    branches: tuple[DamageBranch, ...]
    guard: Protection


@lru_cache(maxsize=2048)
def _hits(rule: AttackRule, trial: Trial | None) -> dict[tuple[int, bool], Fraction]:
    """By margin, where the damage depends on it, and by whether the hit is critical."""
    if trial is None:
        return {(0, False): Fraction(1)}
    found, by_margin = (
        defaultdict[tuple[int, bool], Fraction](Fraction),
        "margin" in names_in(rule.adds),
    )
    for outcome, chance in outcomes(trial).items():
        hits, critical = verdict(rule, trial, outcome)
        if hits:
            found[max(0, outcome.margin) * by_margin, critical] += chance
    return found


def odds_of_attack(one: Creature, attack: Attack, target: Creature, manner: Manner) -> AttackOdds:
    rule, plain = one.rules.attack, damage_of(one, attack, target)
    if attack.save:
        lands = 1 - save_chance(target, attack.save, attack.dc)
        both = (
            [DamageBranch(lands, plain), DamageBranch(1 - lands, plain, halved=True)]
            if plain
            else []
        )
        branches = both[: 1 + attack.half]
    else:
        hits = _hits(rule, attack_trial(one, attack, target, manner))
        lands = sum(hits.values(), Fraction())
        branches = [
            DamageBranch(chance, damage, rule.critical_damage * critical, least=rule.least_damage)
            for (margin, critical), chance in hits.items()
            if (damage := damage_of(one, attack, target, margin) if margin else plain)
        ]
    magic = attack.magic or manner.magic
    defences = (
        Defence.of(target.sheet, kind, magic) for kind in (dice_by_type(plain) if plain else ())
    )
    return AttackOdds(lands, tuple(branches), Protection(tuple(defences), *armor_of(target)))


def _taken(branch: DamageBranch, least: int, defence: Defence, rolled: int) -> int:
    return defence.leaves(max(least, rolled) // (1 + branch.halved))


def _through(branch: DamageBranch, guard: Protection) -> Distribution:
    total, least = NOTHING, branch.least
    for dice, defence in zip(
        dice_of_a_hit(branch.damage, branch.critical).values(), guard.defences, strict=True
    ):
        total, least = total + odds_of(dice).mapped(partial(_taken, branch, least, defence)), 0
    return total.paired(
        odds_of(guard.armor), lambda hit, armor: hit - stopped_by_armor(hit, armor, guard.most)
    )


@lru_cache(maxsize=2048)
def damage_odds(blows: tuple[AttackOdds, ...]) -> Distribution:
    """Of all these together, each against the armor as it now stands."""
    if len(blows) != 1:
        return sum((damage_odds((blow,)) for blow in blows), NOTHING)
    ways = [(branch.chance, _through(branch, blows[0].guard)) for branch in blows[0].branches]
    ways.append((1 - sum((chance for chance, _ in ways), Fraction()), NOTHING))
    total = lcm(*(chance.denominator * spread.total for chance, spread in ways))
    results = (
        (n, int(chance * total / spread.total) * each)
        for chance, spread in ways
        for n, each in spread
    )
    return Distribution.weighted(results, total)


def odds_of_attacks(
    one: Creature, attacks: Sequence[Attack], target: Creature, manner: Manner
) -> tuple[AttackOdds, ...]:
    made = {id(attack): attack for attack in attacks}
    blows = {key: odds_of_attack(one, attack, target, manner) for key, attack in made.items()}
    return tuple(blows[id(attack)] for attack in attacks)


def damage_to_fell(one: Creature) -> int:
    """The damage that puts them down."""
    spare = one.rules.zero.spills_into
    return one.sheet.temp_hp + max(0, one.health) + (stat_left(one, spare) if spare else 0)
