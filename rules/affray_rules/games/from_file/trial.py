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
    margin: int  # It passes on 0 or more.
    natural: int


class Trial(NamedTuple):
    roll: Sum
    need: Sum
    low: bool = False

    def is_as_good(self, natural: int, as_this: int | None) -> bool:
        return as_this is not None and (natural <= as_this if self.low else natural >= as_this)

    def is_as_bad(self, natural: int, as_this: int | None) -> bool:
        return as_this is not None and (natural >= as_this if self.low else natural <= as_this)

    def outcome(self, total: Total, need: int) -> Outcome:
        return Outcome(need - total.amount if self.low else total.amount - need, total.natural)

    def throw(
        self, draft: FileDraft, one: Creature, label: str, opponent: Creature | None = None
    ) -> Outcome:
        """Any dice in the number are rolled first, by the opponent or else the GM."""
        need = draft.total(opponent, "defence" if opponent else "difficulty", self.need).amount
        return self.outcome(draft.total(one, label, self.roll, need, self.low), need)

    def chance(self) -> Fraction:
        return _chance(self)


@lru_cache(maxsize=2048)
def _chance(trial: Trial) -> Fraction:
    lead = odds_of(Sum.of([trial.roll, -trial.need]))
    return lead.chance(lambda n: n <= 0 if trial.low else n >= 0)


@lru_cache(maxsize=2048)
def outcomes(trial: Trial) -> dict[Outcome, Fraction]:
    """Every natural roll with every margin, for the rules that look at both."""
    first = next(trial.roll.pools(), Pool(0))
    naturals, chances = odds_of(dice_alone(first)), defaultdict[Outcome, Fraction](Fraction)
    for natural, ways in naturals:
        unplaced = [Sum((), natural)]
        rest = trial.roll.changed(lambda pool: unplaced.pop() if unplaced else dice_alone(pool))  # noqa: B023
        leads = odds_of(Sum.of([rest, -trial.need]))
        for lead, more in leads:
            chance = Fraction(ways * more, naturals.total * leads.total)
            chances[Outcome(-lead if trial.low else lead, natural)] += chance
    return chances
