"""Arithmetic on dice and numbers, as a tree."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from affray_rules.dice.pool import Pool

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "*": operator.mul,
    "/": operator.floordiv,
    "max": max,
    "min": min,
}


class Operation(NamedTuple):
    sign: str
    left: "Sum"
    right: "Sum"

    def __str__(self) -> str:
        if self.sign.isalpha():
            return f"{self.sign}({self.left},{self.right})"
        chained = isinstance(self.left.only, Operation)
        return (
            f"{self.left if chained else self.left.bracketed()}{self.sign}{self.right.bracketed()}"
        )

    def bounds(self) -> tuple[int, int]:
        work = OPERATIONS[self.sign]
        ends = [work(a, b) for a in self.left.bounds() for b in self.right.bounds()]
        return min(ends), max(ends)


class Sum(NamedTuple):
    """Terms with their signs, and a plain number."""

    terms: tuple[tuple[int, Pool | Operation], ...] = ()
    bonus: int = 0

    @staticmethod
    def of(sums: Iterable["Sum"]) -> "Sum":
        added = list(sums)
        return Sum(tuple(t for each in added for t in each.terms), sum(s.bonus for s in added))

    def __str__(self) -> str:
        terms = "".join(
            f"+{term}" if sign > 0 else f"-{Sum(((1, term),)).bracketed()}"
            for sign, term in self.terms
        )
        return (terms + (f"{self.bonus:+}" if self.bonus or not terms else "")).removeprefix("+")

    def __neg__(self) -> "Sum":
        return Sum(tuple((-sign, term) for sign, term in self.terms), -self.bonus)

    @property
    def only(self) -> Pool | Operation | None:
        """Its one term, if that is all there is."""
        return (
            self.terms[0][1] if [sign for sign, _ in self.terms] == [1] and not self.bonus else None
        )

    def bracketed(self) -> str:
        is_bare = isinstance(self.only, Pool) or (not self.terms and self.bonus >= 0)
        return str(self) if is_bare else f"({self})"

    def combined(self, sign: str, other: "Sum") -> "Sum":
        """Numbers alone are worked out at once."""
        if self.terms or other.terms:
            return Sum(((1, Operation(sign, self, other)),))
        return Sum((), OPERATIONS[sign](self.bonus, other.bonus))

    def pools(self) -> Iterator[Pool]:
        """In the order that they are rolled."""
        for _, term in self.terms:
            yield from (
                (term,) if isinstance(term, Pool) else (*term.left.pools(), *term.right.pools())
            )

    def changed(self, change: Callable[[Pool], "Sum"]) -> "Sum":
        """With something else in the place of each pool."""

        def anew(sign: int, term: Pool | Operation) -> Sum:
            if isinstance(term, Pool):
                new = change(term)
            else:
                new = term.left.changed(change).combined(term.sign, term.right.changed(change))
            return new if sign > 0 else -new

        return Sum.of([*(anew(*term) for term in self.terms), Sum((), self.bonus)])

    def total(self, throw: Callable[[Pool], int]) -> int:
        total = self.bonus
        for sign, term in self.terms:
            if isinstance(term, Pool):
                total += sign * throw(term)
            else:
                total += sign * OPERATIONS[term.sign](
                    term.left.total(throw), term.right.total(throw)
                )
        return total

    def bounds(self) -> tuple[int, int]:
        ends = [sorted(sign * end for end in term.bounds()) for sign, term in self.terms]
        return self.bonus + sum(e[0] for e in ends), self.bonus + sum(e[1] for e in ends)

    def widest(self) -> int:
        """The most results that it, or anything in it, has to count."""
        low, high = self.bounds()
        inner = (t for _, t in self.terms if isinstance(t, Operation))
        return max([high - low, *(side.widest() for t in inner for side in (t.left, t.right))])


def dice_alone(pool: Pool) -> Sum:
    return Sum(((1, pool),))
