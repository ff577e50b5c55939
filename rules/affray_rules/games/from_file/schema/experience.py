"""The `[experience]` table of a game file: levels, challenge ratings and budgets."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Self

from pydantic import Field, model_validator

from affray_rules.engine.model import Count, Model, Name

LEVEL, XP = "level", "xp"
"""The stats that a game with experience has to have."""
FRACTION_SIGNS = str.maketrans({"⅛": "1/8", "¼": "1/4", "½": "1/2", ",": "."})
LONGEST_RATING = 8
RATING_IN_TEXT = re.compile(r"(?im)(?:^(?:cr|challenge(?: rating)?): |, CR )([0-9][0-9/.]*)")


def rating_in_text(text: str) -> str:
    """Return the rating in a stat block's text, where sheets of format 2 have it, if any."""
    found = RATING_IN_TEXT.search(text)
    return found[1] if found else ""


@lru_cache(maxsize=256)  # Each sheet's rating is compared with the whole table.
def rating_as_a_number(text: str) -> Fraction | None:
    """Return the value of a rating such as `1/4` or `0.25`, or None if it is no number."""
    text = text.translate(FRACTION_SIGNS)
    if len(text) <= LONGEST_RATING and "e" not in text.lower():
        with suppress(ValueError, ZeroDivisionError):
            return Fraction(text)
    return None


class ExperienceRule(Model):
    """What levels need, what foes are worth, and how much of that makes a fair fight."""

    levels: tuple[Count, ...] = Field(description="The XP that each level needs, from the first")
    ratings: dict[Name, Count] = Field(
        default={}, description="The XP of a foe of each challenge rating, such as 1/4"
    )
    budgets: dict[Name, tuple[Count, ...]] = Field(
        default={}, description="For each difficulty, the XP to spend on a character of each level"
    )

    @model_validator(mode="after")
    def _check_the_tables(self) -> Self:
        if not self.levels or any(low >= high for low, high in pairwise(self.levels)):
            raise ValueError("its levels have to rise, from the first to the last.")
        if any(rating_as_a_number(rating) is None for rating in self.ratings):
            raise ValueError("each of its ratings has to be a number, such as 3 or 1/4.")
        for name, budget in self.budgets.items():
            if len(budget) != len(self.levels):
                raise ValueError(f"the budget {name} needs one figure for each level.")
        return self

    @property
    def highest_level(self) -> int:
        return len(self.levels)

    def xp_for(self, level: int) -> int | None:
        """Return the XP that a level needs, or None if there is no such level."""
        return self.levels[level - 1] if 1 <= level <= self.highest_level else None

    def rating_meant_by(self, text: str) -> str:
        """Return a rating as this table spells it, or an empty string if it has no such rating."""
        number = rating_as_a_number(text)
        return next((known for known in self.ratings if rating_as_a_number(known) == number), "")
