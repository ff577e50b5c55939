"""Saving rolls: 2d6, and doubles add and roll again."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from affray_rules.dice.faces import Throw
from affray_rules.dice.pool import Pool, Roll

from .delver import Delver, TntDraft
from .events import SaveMade, SaveTried
from .experience import earn

THROW = Roll("saving", Pool(2))
LEAST_NEED = 5


def need_of(one: Delver, attribute: str, level: int) -> int:
    return max(LEAST_NEED, 15 + 5 * level - one.score(attribute))


def is_double(throw: Throw) -> bool:
    """A called-out total counts as doubles only if nothing else could make it."""
    return len(set(throw.faces)) == 1 if throw.faces else throw.result in (2, 12)


@cache
def save_chance(need: int) -> Fraction:
    throws = [Throw(faces, THROW.pool.score(faces)) for faces in product(range(1, 7), repeat=2)]
    chances = [Fraction(1)]  # For each need from 0 up.
    for short in range(1, need + 1):
        ways = (
            chances[max(0, short - throw.result)]
            for throw in throws
            if throw.result >= short or is_double(throw)
        )
        chances.append(sum(ways, Fraction(0)) / len(throws))
    return chances[need]


def make_save(draft: TntDraft, one: Delver, attribute: str, level: int) -> None:
    need, what = need_of(one, attribute, level), f"L{level} {attribute.upper()} save"
    draft.emit(SaveTried(who=one.tag, attribute=attribute, level=level))
    throws = [draft.throw(one, replace(THROW, label=f"save (for {need})"))]
    while is_double(throws[-1]):
        throws.append(draft.throw(one, replace(THROW, label="doubles, so again")))
    total = sum(throw.result for throw in throws)
    draft.emit(SaveMade(who=one.tag, what=what, total=total, need=need, passed=total >= need))
    earn(draft, one, total * level, "saving roll")
