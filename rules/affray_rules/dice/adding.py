"""The odds of the sum of many throws, by whichever of two exact methods is less work.

A distribution's ways are the coefficients of a polynomial, and to add throws is to multiply their
polynomials. Doing that one throw at a time would take half a minute for a thousand dice.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log2, prod

from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.dice.work import STEP, work_to_multiply

Throws = Mapping[Distribution, int]
"""Each kind of throw, and how many times it is made."""
Polynomial = Sequence[int]
"""Coefficients, from that of the lowest power up."""


def add_throws(throws: Throws) -> Distribution:
    """Return the distribution of the sum of all these throws."""
    if _work_by_recurrence(throws) < _work_in_pairs(throws):
        return _add_by_recurrence(throws)
    return _add_in_pairs(throws)


def work_to_add(throws: Throws) -> int:
    """Estimate the work that `add_throws` would do."""
    return min(_work_by_recurrence(throws), _work_in_pairs(throws))


def _add_in_pairs(throws: Throws) -> Distribution:
    """Add the two narrowest throws until only one is left. This suits a few wide throws."""
    waiting = list(Counter(throws).elements())
    while len(waiting) > 1:
        waiting.sort(key=lambda throw: throw.span, reverse=True)
        waiting.append(waiting.pop() + waiting.pop())
    return waiting[0] if waiting else NOTHING


def _add_by_recurrence(throws: Throws) -> Distribution:
    """Work out each result's ways from those of the results below it. This suits many small dice.

    It is Miller's recurrence for a power of a polynomial, extended to a product of powers. If P is
    the product of each f to the power of its count, then x·P'/P is the sum of count·x·f'/f. That
    sum is written as one fraction, and the two sides are equated coefficient by coefficient.
    """
    numerator, denominator = [0], [1]
    for throw, count in throws.items():
        slope = [count * power * ways for power, ways in enumerate(throw.ways)]
        crossed = zip(_multiply(numerator, throw.ways), _multiply(denominator, slope), strict=True)
        numerator = [old + new for old, new in crossed]
        denominator = _multiply(denominator, throw.ways)

    ways = [prod(throw.ways[0] ** count for throw, count in throws.items())]
    for n in range(1, _span(throws) + 1):
        running = 0
        for k in range(1, min(n + 1, len(denominator))):
            running += (numerator[k] - (n - k) * denominator[k]) * ways[n - k]
        ways.append(running // (n * denominator[0]))

    low = sum(throw.low * count for throw, count in throws.items())
    total = prod(throw.total**count for throw, count in throws.items())
    return Distribution(low, tuple(ways), total)


def _multiply(first: Polynomial, second: Polynomial) -> list[int]:
    product = [0] * (len(first) + len(second) - 1)
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            product[i + j] += a * b
    return product


def _work_in_pairs(throws: Throws) -> int:
    """Estimate the work of `_add_in_pairs`, most of which is its last multiplication."""
    count = sum(throws.values())
    if count <= 1:
        return 0
    span, bits = _span(throws), _bits(throws)
    narrower = min(span // 2, span - max(throw.span for throw in throws))
    last_product = work_to_multiply((narrower + 1) * bits, (span - narrower + 1) * bits)
    packing = STEP * (span * count.bit_length() + 20 * count)
    return 3 * last_product // 2 + packing


def _work_by_recurrence(throws: Throws) -> int:
    """Estimate the work of `_add_by_recurrence`, which looks back over one throw of each kind."""
    one_of_each = dict.fromkeys(throws, 1)
    look_back = _span(one_of_each) + 1
    steps = look_back * (_span(throws) + 2 * look_back)
    return steps * (STEP + work_to_multiply(_bits(throws), _bits(one_of_each)))


def _span(throws: Throws) -> int:
    """Return how far the highest sum is above the lowest."""
    return sum(throw.span * count for throw, count in throws.items())


def _bits(throws: Throws) -> int:
    """Return about how many bits it takes to count the ways of making all these throws."""
    return int(sum(log2(throw.total) * count for throw, count in throws.items())) + 8
