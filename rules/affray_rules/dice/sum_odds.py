"""The odds and the mean of a whole sum of dice, within one limit on the work that they take."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from affray_rules.dice.adding import add_throws, work_to_add
from affray_rules.dice.distribution import Distribution
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import OPERATIONS, Operation, Sum
from affray_rules.dice.work import STEP, Budget, work_to_multiply
from affray_rules.errors import Refusal, quoted

MOST_RESULTS = 6_000
"""The most results that the dice may have between them, before any is multiplied."""
WIDEST = 200_000
"""The widest range of results that multiplying may spread them over."""
MOST_BITS = 10**8
"""The most memory that the ways of all those results may take."""


def distribution_of(dice: Sum) -> Distribution:
    """Return the exact odds of a sum, or refuse if it has too many results or is too much work."""
    _check_results(dice)
    budget = Budget(dice)
    budget.spend(sum(pool.work_for_odds() for pool in set(dice.pools())))
    return _add_terms(dice, budget)


@lru_cache(maxsize=1024)
def mean_of(dice: Sum) -> float:
    """Return the mean of a sum. Plain dice need no odds for this, so they can be of any size."""
    budget = Budget(dice)
    means: dict[Pool | Operation, float] = {}
    for _, term in dice.terms:
        if term not in means:
            means[term] = _mean_of_term(term, budget)
    return dice.bonus + sum(sign * means[term] for sign, term in dice.terms)


def _mean_of_term(term: Pool | Operation, budget: Budget) -> float:
    if isinstance(term, Pool):
        budget.spend(term.work_for_mean())
        mean, _ = term.mean_and_variance()
        return mean
    alone = Sum(((1, term),))
    _check_results(alone)
    budget.spend(sum(pool.work_for_odds() for pool in set(alone.pools())))
    return float(_operate(term, budget).mean())


def _check_results(dice: Sum) -> None:
    """Refuse a sum that has too many results to list."""
    results = bits_each = 0
    for pool in dice.pools():
        low, high = pool.bounds()
        results += high - low
        bits_each += pool.dice * pool.sides.bit_length()
    widest = dice.widest()
    if results > MOST_RESULTS or widest > WIDEST or widest * bits_each > MOST_BITS:
        raise Refusal(
            f"Odds are given for up to {MOST_RESULTS:,} results; {quoted(dice)} has more."
        )


def _add_terms(dice: Sum, budget: Budget) -> Distribution:
    """Return the odds of a sum. Dice that are alike are counted together, wherever they stand."""
    throws: Counter[Distribution] = Counter()
    lowest = dice.bonus
    for (sign, term), repeats in Counter(dice.terms).items():
        if isinstance(term, Operation):
            throw, count = _operate(term, budget), repeats
        elif term.is_plain:
            throw, count = term.one_die(), repeats * term.dice
        else:
            throw, count = term.distribution(), repeats
        if sign < 0:
            throw = -throw
        # Counted from its lowest result, a die that is taken away is the same as one that is added.
        lowest += throw.low * count
        if count:
            throws[replace(throw, low=0)] += count
    budget.spend(work_to_add(throws))
    return replace(add_throws(throws), low=lowest)


def _operate(operation: Operation, budget: Budget) -> Distribution:
    """Return the odds of a product, a quotient, a `max` or a `min`, by trying every pair."""
    left = _add_terms(operation.left, budget)
    right = _add_terms(operation.right, budget)
    pairs = len(list(left)) * len(list(right))
    work_per_pair = 4 * STEP + work_to_multiply(left.total.bit_length(), right.total.bit_length())
    low, high = operation.bounds()
    budget.spend(pairs * work_per_pair + (high - low + left.span + right.span) * STEP)
    return left.paired(right, OPERATIONS[operation.sign])
