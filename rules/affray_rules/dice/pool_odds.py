"""The exact odds of dice that explode, and of dice of which only some are kept."""

from collections.abc import Sequence
from math import comb

from affray_rules.dice.adding import add_throws
from affray_rules.dice.distribution import Distribution, packed_width

Faces = Sequence[tuple[int, int]]
"""What each face is worth, and the ways of throwing it."""
NEGLIGIBLE = 10**12
"""Explosions are followed until less than one chance in so many is left, in each pool."""


def sum_of_kept(faces: Faces, dice: int, keep: int) -> Distribution:
    """Return the odds of the sum of the `keep` dice whose faces come first in the list.

    The throws are counted by the face of the last die that is kept: some dice beat that face,
    and enough of the others tie with it. The ways of each sum lie side by side in one long
    integer, so that to add a die is to multiply, and to add a number is to shift.
    """
    worths = [worth for worth, _ in faces]
    low = min(worths)
    worse_ways = sum(ways for _, ways in faces)
    total = worse_ways**dice
    bits_per_sum = 8 * packed_width(total)
    better_die = 0  # One die that beats the face in hand, packed.
    packed = 0
    for worth, ways in faces:
        worse_ways -= ways
        shift = bits_per_sum * (worth - low)
        # This is a polynomial in `better_die`, summed by Horner's rule.
        ending_on_face = 0
        for beating in reversed(range(keep)):
            others, ties_needed = dice - beating, keep - beating
            too_few_ties = sum(
                comb(others, ties) * ways**ties * worse_ways ** (others - ties)
                for ties in range(ties_needed)
            )
            enough_ties = (ways + worse_ways) ** others - too_few_ties
            throws = comb(dice, beating) * enough_ties
            ending_on_face = ending_on_face * better_die + (throws << (shift * ties_needed))
        packed += ending_on_face
        better_die += ways << shift
    size = (max(worths) - low) * keep + 1
    return Distribution.unpacked(low * keep, packed, size, total)


def sum_of_exploding(worths: Sequence[int], dice: int) -> Distribution:
    """Return the odds of the sum of dice that are thrown again on their highest face.

    The sum has two parts that do not affect each other: the explosions of all the dice together,
    and the lower face on which each die ends.
    """
    sides = len(worths)
    sharings = _ways_to_share_explosions(sides, dice)
    most = len(sharings) - 1
    explosions = Distribution.weighted(
        ((n * worths[-1], ways * sides ** (most - n)) for n, ways in enumerate(sharings)),
        sides**most,
    )
    last_faces = add_throws({Distribution.of(worths[:-1]): dice})
    return explosions + Distribution(last_faces.low, last_faces.ways, sides**dice)


def _ways_to_share_explosions(sides: int, dice: int) -> list[int]:
    """List the ways to share 0, 1, 2... explosions among the dice, until more are negligible."""
    endings = (sides - 1) ** dice
    sharings = [1]
    covered, total = endings, sides**dice
    while (total - covered) * NEGLIGIBLE >= total:
        explosions = len(sharings)
        sharings.append(comb(dice + explosions - 1, explosions))
        covered = covered * sides + sharings[-1] * endings
        total *= sides
    return sharings
