"""Dice and how they are counted. The roll and its odds both come from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from affray_rules import limits
from affray_rules.dice.counting import DROP_LOWEST, SUM, Counting, Percentile
from affray_rules.dice.distribution import Distribution
from affray_rules.errors import Refusal
from affray_rules.text import Line, tied


class Pool(NamedTuple):
    dice: int
    sides: int = 6
    counting: Counting = SUM
    target: int = 0

    def __str__(self) -> str:
        if self.percentile:
            return "d100"
        return f"{self.dice}d{self.sides}" + (f" at {self.target}+" if self.target else "")

    @property
    def percentile(self) -> bool:
        return isinstance(self.counting, Percentile)

    def worth(self, face: int) -> int:
        return self.counting.worth(face, self.target)

    def score(self, faces: Sequence[int]) -> int:
        dropped = min(faces, default=0) if self.counting is DROP_LOWEST else 0
        return sum(map(self.worth, faces)) - dropped

    def distribution(self) -> Distribution:
        return _distribution(self)

    def can_score(self, result: int) -> bool:
        if self.counting is SUM:
            return self.dice <= result <= self.dice * self.sides
        return any(result == possible for possible, _ in self.distribution())

    def mean_and_variance(self) -> tuple[float, float]:
        return _mean_and_variance(self)

    def shown(self, faces: Sequence[int]) -> Line:
        """The faces, each marked as its counting marks it."""
        marked = (self.counting.shown(face, self.target) for face in faces)
        return tuple(span for face in marked for span in (tied(" "), face))[1:]


@lru_cache(maxsize=256)
def _distribution(pool: Pool) -> Distribution:
    if pool.dice > 10 * limits.DICE:
        raise Refusal(f"{pool.dice:,} dice are too many to give odds for.")
    faces = range(1, pool.sides + 1)
    if pool.counting is DROP_LOWEST:
        return Distribution.of(map(pool.score, product(faces, repeat=pool.dice)))
    return Distribution.of(map(pool.worth, faces)).times(pool.dice)


@lru_cache(maxsize=256)
def _mean_and_variance(pool: Pool) -> tuple[float, float]:
    whole = pool.counting is DROP_LOWEST
    unit, count = (
        (pool.distribution(), 1) if whole else (pool._replace(dice=1).distribution(), pool.dice)
    )
    mean = unit.mean()
    return float(count * mean), float(count * (unit.mean(lambda n: n * n) - mean * mean))


@dataclass(frozen=True, slots=True)
class Roll:
    """A pool, what it is for, why it has that size, and what it needs."""

    label: str
    pool: Pool
    why: Mapping[str, int] = field(default_factory=dict)
    need: int | None = None
    low: bool = False  # Lower is better, and `need` is the most that passes.
    adds: int = 0  # Shown beside the faces. The roll's result is the dice alone.

    def passes(self, result: int) -> bool:
        if self.need is None:
            return True
        return result <= self.need if self.low else result >= self.need

    def chance(self) -> Fraction:
        return _chance(self.pool, self.need, self.low)


@lru_cache(maxsize=1024)
def _chance(pool: Pool, need: int | None, low: bool) -> Fraction:
    return pool.distribution().chance(Roll("", pool, need=need, low=low).passes)
