"""Exact odds, kept as whole numbers of ways until a fraction is asked for."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Distribution:
    """`ways[i]` of the `total` equally likely throws give the result `low + i`."""

    low: int
    ways: tuple[int, ...]
    total: int

    @staticmethod
    def of(results: Iterable[int]) -> "Distribution":
        counts = Counter(results)
        low, high = min(counts), max(counts)
        return Distribution(low, tuple(counts[n] for n in range(low, high + 1)), counts.total())

    @property
    def span(self) -> int:
        """Return how far the highest result is above the lowest."""
        return len(self.ways) - 1

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((result, ways) for result, ways in enumerate(self.ways, self.low) if ways)

    def __neg__(self) -> "Distribution":
        return Distribution(1 - self.low - len(self.ways), self.ways[::-1], self.total)

    def __add__(self, other: "Distribution") -> "Distribution":
        # Packed side by side into two long integers, the convolution is one multiplication.
        total = self.total * other.total
        width = total.bit_length() // 8 + 1
        product = self._packed(width) * other._packed(width)
        size = len(self.ways) + len(other.ways) - 1
        return Distribution.unpacked(self.low + other.low, product, size, total)

    def paired(self, other: "Distribution", choose: Callable[[int, int], int]) -> "Distribution":
        """One throw of each, made into one result."""
        pairs = ((choose(a, b), mine * theirs) for a, mine in self for b, theirs in other)
        return Distribution.weighted(pairs, self.total * other.total)

    @staticmethod
    def unpacked(low: int, packed: int, size: int, total: int) -> "Distribution":
        """From `size` counts side by side in one integer, each in whole bytes that fit `total`."""
        width = total.bit_length() // 8 + 1
        data = packed.to_bytes(size * width, "little")
        ways = [
            int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)
        ]
        return Distribution(low, tuple(ways), total)

    @staticmethod
    def weighted(results: Iterable[tuple[int, int]], total: int) -> "Distribution":
        """From results with their ways. A result may come more than once."""
        counts: dict[int, int] = {}
        for result, ways in results:
            counts[result] = counts.get(result, 0) + ways
        low, high = min(counts, default=0), max(counts, default=0)
        return Distribution(low, tuple(counts.get(n, 0) for n in range(low, high + 1)), total)

    def __sub__(self, other: "Distribution") -> "Distribution":
        return self + -other

    def _packed(self, width: int) -> int:
        return int.from_bytes(b"".join([n.to_bytes(width, "little") for n in self.ways]), "little")

    def mapped(self, becomes: Callable[[int], int]) -> "Distribution":
        """The same throws, with each result changed."""
        return Distribution.weighted(((becomes(n), ways) for n, ways in self), self.total)

    def only(self, wanted: Callable[[int], bool]) -> "Distribution":
        """The same throws, counting only some results: its chances no longer add up to 1."""
        kept = (ways if wanted(n) else 0 for n, ways in enumerate(self.ways, self.low))
        return Distribution(self.low, tuple(kept), self.total)

    def chance(self, wanted: Callable[[int], bool]) -> Fraction:
        return self.mean(wanted)

    def mean(self, worth: Callable[[int], int] = int) -> Fraction:
        weighted = [worth(n) * ways for n, ways in enumerate(self.ways, self.low)]
        return Fraction(sum(weighted), self.total)


NOTHING = Distribution.of([0])
