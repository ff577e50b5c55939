"""Exact odds, kept as whole numbers of ways until a fraction is asked for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Distribution:
    """The odds of each result of a throw.

    `ways[i]` of the `total` equally likely throws give the result `low + i`.
    """

    low: int
    ways: tuple[int, ...]
    total: int

    @staticmethod
    def of(results: Iterable[int]) -> "Distribution":
        """Make one from results that are all equally likely."""
        counts = Counter(results)
        low, high = min(counts), max(counts)
        return Distribution(low, tuple(counts[n] for n in range(low, high + 1)), counts.total())

    @staticmethod
    def weighted(results: Iterable[tuple[int, int]], total: int) -> "Distribution":
        """Make one from pairs of a result and its ways. A result may come more than once."""
        counts: dict[int, int] = {}
        for result, ways in results:
            counts[result] = counts.get(result, 0) + ways
        low, high = min(counts, default=0), max(counts, default=0)
        return Distribution(low, tuple(counts.get(n, 0) for n in range(low, high + 1)), total)

    @staticmethod
    def unpacked(low: int, packed: int, size: int, total: int) -> "Distribution":
        """Make one from `size` counts of ways that lie side by side in one long integer."""
        width = packed_width(total)
        data = packed.to_bytes(size * width, "little")
        ways = [
            int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)
        ]
        return Distribution(low, tuple(ways), total)

    def _pack(self, width: int) -> int:
        """Lay its ways side by side in one long integer, each in `width` bytes."""
        return int.from_bytes(b"".join([n.to_bytes(width, "little") for n in self.ways]), "little")

    @property
    def span(self) -> int:
        """Return how far the highest result is above the lowest."""
        return len(self.ways) - 1

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """Yield each possible result, lowest first, with its ways."""
        return ((result, ways) for result, ways in enumerate(self.ways, self.low) if ways)

    def __neg__(self) -> "Distribution":
        highest = self.low + len(self.ways) - 1
        return Distribution(-highest, self.ways[::-1], self.total)

    def __add__(self, other: "Distribution") -> "Distribution":
        """Return the odds of the sum of one throw of each."""
        # Packed side by side into two long integers, the convolution is one multiplication.
        total = self.total * other.total
        width = packed_width(total)
        product = self._pack(width) * other._pack(width)
        size = len(self.ways) + len(other.ways) - 1
        return Distribution.unpacked(self.low + other.low, product, size, total)

    def __sub__(self, other: "Distribution") -> "Distribution":
        return self + -other

    def paired(self, other: "Distribution", combine: Callable[[int, int], int]) -> "Distribution":
        """Return the odds of what `combine` makes of one throw of each."""
        pairs = ((combine(a, b), a_ways * b_ways) for a, a_ways in self for b, b_ways in other)
        return Distribution.weighted(pairs, self.total * other.total)

    def mapped(self, becomes: Callable[[int], int]) -> "Distribution":
        """Return the odds of the same throws, with each result changed."""
        return Distribution.weighted(((becomes(n), ways) for n, ways in self), self.total)

    def only(self, wanted: Callable[[int], bool]) -> "Distribution":
        """Return the odds of the wanted results alone. Their chances need not add up to 1."""
        kept = (ways if wanted(n) else 0 for n, ways in enumerate(self.ways, self.low))
        return Distribution(self.low, tuple(kept), self.total)

    def chance(self, wanted: Callable[[int], bool]) -> Fraction:
        """Return the chance of a wanted result: the mean of 1 for those and 0 for the rest."""
        return self.mean(wanted)

    def mean(self, worth: Callable[[int], int] = int) -> Fraction:
        """Return the mean of the results, or of what `worth` makes of each."""
        weighted = [worth(n) * ways for n, ways in enumerate(self.ways, self.low)]
        return Fraction(sum(weighted), self.total)


def packed_width(total: int) -> int:
    """Return the bytes that each count gets when packed, which are enough to hold `total`."""
    return total.bit_length() // 8 + 1


NOTHING = Distribution.of([0])
"""The odds of throwing no dice: always 0."""
