"""Dice and how they are counted. The roll and its odds both come from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from affray_rules import limits
from affray_rules.dice.distribution import Distribution
from affray_rules.errors import Refusal
from affray_rules.text import Line, Span, joined

Counting = Literal["sum", "plain", "combat", "00-99", "01-100", "drop lowest"]


class Pool(NamedTuple):
    dice: int
    sides: int = 6
    counting: Counting = "sum"
    target: int = 0

    def __str__(self) -> str:
        if self.percentile:
            return "d100"
        return f"{self.dice}d{self.sides}" + (f" at {self.target}+" if self.target else "")

    @property
    def percentile(self) -> bool:
        return self.counting in ("00-99", "01-100")

    def worth(self, face: int) -> int:
        match self.counting:
            case "combat":
                return -1 if face == 1 else 2 if face == 6 else int(face >= self.target)
            case "plain":
                return int(face >= self.target)
            case "00-99":
                return face % 100
            case _:
                return face

    def score(self, faces: Sequence[int]) -> int:
        dropped = min(faces, default=0) if self.counting == "drop lowest" else 0
        return sum(map(self.worth, faces)) - dropped

    def distribution(self) -> Distribution:
        return _distribution(self)

    def can_score(self, result: int) -> bool:
        if self.counting == "sum":
            return self.dice <= result <= self.dice * self.sides
        return any(result == possible for possible, _ in self.distribution())

    def mean_and_variance(self) -> tuple[float, float]:
        return _mean_and_variance(self)

    def shown(self, faces: Sequence[int]) -> Line:
        """The faces, with sixes marked as double and ones as negative where they are."""
        if self.percentile:
            return tuple(Span(f"{face % 100:02}") for face in faces)
        return joined(map(self._shown, faces), " ")

    def _shown(self, face: int) -> Span:
        if self.counting == "combat" and face in (1, 6):
            return Span("6²", "six") if face == 6 else Span("1⁻", "one")
        return Span(str(face), "" if self.worth(face) else "dim")


@lru_cache(maxsize=256)
def _distribution(pool: Pool) -> Distribution:
    if pool.dice > 10 * limits.DICE:
        raise Refusal(f"{pool.dice:,} dice are too many to give odds for.")
    faces = range(1, pool.sides + 1)
    if pool.counting == "drop lowest":
        return Distribution.of(map(pool.score, product(faces, repeat=pool.dice)))
    return Distribution.of(map(pool.worth, faces)).times(pool.dice)


@lru_cache(maxsize=256)
def _mean_and_variance(pool: Pool) -> tuple[float, float]:
    whole = pool.counting == "drop lowest"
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
