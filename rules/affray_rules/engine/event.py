"""What an event is."""

from collections.abc import Iterable
from typing import Any, ClassVar

from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.model import Model
from affray_rules.text import Line

Tally = Iterable[tuple[str, str, int]]
"""Who, which column of the summary, and how much."""


class Event(Model):
    """A fact, with its final amounts: applying it never rolls and never judges."""

    DEPTH: ClassVar[int] = 0

    kind: str

    @property
    def depth(self) -> int:
        """In the log: 0 for an action, and 1 for a part or a result of one."""
        return self.DEPTH

    # A game's own events take that game's fight, so its combatants are not named here.
    def apply(self, fight: Fight[Any]) -> None:
        """Change the state."""

    def contradiction(self, fight: Fight[Any]) -> str:
        """How its own figures disagree with the fight just after it, in an edited save."""
        return ""

    def tell(self, names: Names) -> Line:
        """Its line in the roll log."""
        return ()

    def tell_players(self, names: Names) -> str:
        """What players may know of it. Nothing, unless an event says otherwise."""
        return ""

    def concerns(self) -> tuple[str, ...]:
        """The tags that it names."""
        return ()

    def tally(self) -> Tally:
        return ()

    def turning_point(self) -> str:
        """One sign for the timeline, if it is one."""
        return ""


class CombatantEvent(Event):
    who: str

    def concerns(self) -> tuple[str, ...]:
        return (self.who,)


def mismatch(what: str, said: int, found: int) -> str:
    return "" if said == found else f"it puts {what} at {said}, but that comes to {found}"


def evolve(fight: Fight, event: Event) -> None:
    event.apply(fight)
    fight.memo.clear()
