"""A request to put a step right, kept apart so that a fight opens without the amending code."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from affray_rules.dice.faces import Throw

How = Literal["amend", "omit", "insert"]


class Correction(NamedTuple):
    """What the GM says really happened at one step."""

    how: How
    step: int
    command: str = ""  # An amendment without one keeps the step's own, and changes only its dice.
    throws: Mapping[int, Throw | None] = {}  # By their rolls' places among the step's events.
    held: Mapping[str, int] = {}  # How many throws are held for each roller.

    def __str__(self) -> str:
        return f"{self.how} {self.step} {self.command}".rstrip()


class Progress(NamedTuple):
    """How far an amendment has got."""

    done: int
    total: int
