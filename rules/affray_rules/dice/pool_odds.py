"""The exact odds of dice that explode, and of dice of which only some are kept."""

from collections.abc import Sequence
from math import comb

from affray_rules.dice.adding import add_throws
from affray_rules.dice.distribution import Distribution

Faces = Sequence[tuple[int, int]]
"""What each face is worth, and the ways of throwing it."""
LEFT_OVER = 10**12
"""Explosions are followed until less than one chance in so many is left, in each pool."""


def kept(faces: Faces, dice: int, keep: int) -> Distribution:
    """The sum of the `keep` dice whose faces come first in the list.

    It goes by the face of the last die that is kept: some dice beat that face, and enough of the
    others show it. Sums are powers of two in one long integer, so that adding is multiplying.
    """
    worths, later = [worth for worth, _ in faces], sum(ways for _, ways in faces)
    low, total = min(worths), later**dice
    bits = 8 * (total.bit_length() // 8 + 1)
    better = packed = 0
    for worth, ways in faces:
        later -= ways
        shift, horner = bits * (worth - low), 0
        for beating in reversed(range(keep)):
            rest, needed = dice - beating, keep - beating
            too_few = sum(comb(rest, n) * ways**n * later ** (rest - n) for n in range(needed))
            enough = comb(dice, beating) * ((ways + later) ** rest - too_few)
            horner = horner * better + (enough << shift * needed)
        packed += horner
        better += ways << shift
    return Distribution.unpacked(low * keep, packed, (max(worths) - low) * keep + 1, total)


def exploded(worths: Sequence[int], dice: int) -> Distribution:
    """Each die ends on a face that is not its last, after some number of explosions in all."""
    sides, counts = len(worths), [1]
    reached, total = (sides - 1) ** dice, sides**dice
    while (total - reached) * LEFT_OVER >= total:
        counts.append(comb(dice + len(counts) - 1, len(counts)))
        reached, total = reached * sides + counts[-1] * (sides - 1) ** dice, total * sides
    most = len(counts) - 1
    explosions = Distribution.weighted(
        ((n * worths[-1], ways * sides ** (most - n)) for n, ways in enumerate(counts)), sides**most
    )
    last = add_throws({Distribution.of(worths[:-1]): dice})
    return explosions + Distribution(last.low, last.ways, sides**dice)
