"""A roll against a number: how it is thrown, and its exact odds."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from affray_rules.dice.expression import odds_of
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum, dice_alone
from affray_rules.engine.draft import Total

from .creature import Creature, FileDraft


class Outcome(NamedTuple):
    """How a trial came out."""

    margin: int  # By how much the roll beat its number. It passes on 0 or more.
    natural: int  # What the roll's first dice showed, with nothing added.


class Trial(NamedTuple):
    """An attack roll, a save or a check, with the figures of whoever rolls it filled in."""

    roll: Sum
    need: Sum
    low: bool = False  # The roll has to stay at or under its number.

    def outcome(self, total: Total, need: int) -> Outcome:
        """Return the outcome of a total that has been rolled, against a number that is known."""
        margin = need - total.amount if self.low else total.amount - need
        return Outcome(margin, total.natural)

    def throw(
        self, draft: FileDraft, one: Creature, label: str, opponent: Creature | None = None
    ) -> Outcome:
        """Roll the trial. Any dice in the number are rolled first, by the opponent or the GM."""
        need = draft.total(opponent, "defence" if opponent else "difficulty", self.need).amount
        return self.outcome(draft.total(one, label, self.roll, need, self.low), need)

    def chance(self) -> Fraction:
        """Return the chance of passing, with no regard to any rule about natural rolls."""
        return _chance_of_passing(self)


@lru_cache(maxsize=2048)
def _chance_of_passing(trial: Trial) -> Fraction:
    differences = odds_of(Sum.of([trial.roll, -trial.need]))
    if trial.low:
        return differences.chance(lambda difference: difference <= 0)
    return differences.chance(lambda difference: difference >= 0)


@lru_cache(maxsize=2048)
def outcome_chances(trial: Trial) -> dict[Outcome, Fraction]:
    """Return the chance of each natural roll with each margin, for the rules that look at both."""
    first_pool = next(trial.roll.pools(), Pool(0))
    naturals = odds_of(dice_alone(first_pool))
    chances = defaultdict[Outcome, Fraction](Fraction)
    for natural, natural_ways in naturals:
        differences = odds_of(Sum.of([_with_natural(trial.roll, natural), -trial.need]))
        for difference, ways in differences:
            margin = -difference if trial.low else difference
            chance = Fraction(natural_ways * ways, naturals.total * differences.total)
            chances[Outcome(margin, natural)] += chance
    return chances


def _with_natural(roll: Sum, natural: int) -> Sum:
    """Return a roll with this number in place of its first pool of dice."""
    is_first = True

    def replace_first(pool: Pool) -> Sum:
        nonlocal is_first
        if is_first:
            is_first = False
            return Sum((), natural)
        return dice_alone(pool)

    return roll.changed(replace_first)
