"""The events that only an amendment makes."""

from typing import Annotated, Literal

from pydantic import Field

from affray_rules import limits
from affray_rules.engine.event import CombatantEvent, Event
from affray_rules.engine.events.action import Rolled
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.model import Raw
from affray_rules.text import Line, dim, line


class Amended(Event):
    """This step, or one next to it, was put right. The live log does not tell of it."""

    kind: Literal["amended"] = "amended"
    how: Literal["amended", "inserted", "omitted"]
    was: str = ""  # The step as it stood before, in words.

    @property
    def is_a_choice(self) -> bool:
        return True

    @property
    def words(self) -> str:
        """What was done, as a review says it."""
        if self.how == "inserted":
            return "Inserted afterwards"
        if self.how == "omitted":
            return f"A step here was omitted. It was: {self.was}"
        return f"Amended. It was: {self.was}"


class SetAside(Event):
    """A step or a beat that dropped out. It is kept in case a later amendment makes it possible."""

    kind: Literal["set-aside"] = "set-aside"
    was: str  # In words.
    why: str
    round: int
    turn: str = ""  # The tag of whoever had the turn.
    beats: Annotated[int, Field(ge=0, le=limits.DICE)] = 0  # It is 0 for a command or a blow.
    command: str = ""  # For a beat, it is the one that gives its action.
    choice: Raw = Field(default={})  # What was chosen in a beat, as its game keeps that.
    most_attacks: int | None = None
    rolls: tuple[tuple[Rolled, ...], ...] = ()  # Attack by attack.
    follows: bool = False  # It came after the step that keeps it, and not before.

    @property
    def is_a_choice(self) -> bool:
        return True

    @property
    def is_a_beat(self) -> bool:
        return self.beats > 0

    @property
    def words(self) -> str:
        """What dropped out, as a review says it."""
        return f"Dropped: {self.was} ({self.why})"


NOTES = (Amended, SetAside)
"""The events that tell of other steps, and so move to the next one if their own is gone."""


class TurnMissed(CombatantEvent):
    """Someone's turn, or the rest of it, goes by, because the table never played it."""

    kind: Literal["turn-missed"] = "turn-missed"
    partly: bool = False
    why: str = ""  # Given if the table did play it, but what they did can no longer happen.

    def tell(self, names: Names) -> Line:
        what = "a further attack or spell" if self.partly else "a turn"
        return line(dim(f"{names(self.who)} misses {what}{': ' if self.why else ''}{self.why}"))


class DiceShaken(Event):
    """The app's dice fall differently from here on, so that none repeats a roll that was kept."""

    kind: Literal["dice-shaken"] = "dice-shaken"
    salt: int

    def apply(self, fight: Fight) -> None:
        fight.salt = self.salt
