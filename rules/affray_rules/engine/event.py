"""What an event is."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.memo import Memo
from affray_rules.engine.model import Model
from affray_rules.text import Line

Tally = Iterable[tuple[str, str, int]]
"""Who, which column of the summary, and how much."""


Changes = Literal["nothing", "figures", "standing", "anything"]
"""What an event can change, so that a large fight is not worked out afresh after each one.

`figures` are such as health, and who has acted: they can end a beat that was to come, but never add
or move one. `standing` is the status, order or conditions of those in `to_recount`.
"""


class Event(Model):
    """A fact, with its final amounts: applying it never rolls and never judges."""

    DEPTH: ClassVar[int] = 0
    CHANGES: ClassVar[Changes] = "nothing"

    def __init_subclass__(cls, **more: Any) -> None:
        super().__init_subclass__(**more)
        if "apply" in vars(cls) and "CHANGES" not in vars(cls):
            cls.CHANGES = "anything"

    kind: str

    @property
    def depth(self) -> int:
        """In the log: 0 for an action, and 1 for a part or a result of one."""
        return self.DEPTH

    # A game's own events take that game's fight, so its combatants are not named here.
    def apply(self, fight: Fight[Any, Any]) -> None:
        """Change the state."""

    def to_recount(self, fight: Fight) -> Iterable[str]:
        """For a change of standing that is about to be applied: whose standing it is."""
        return ()

    def keeps_the_beats(self, fight: Fight) -> bool:
        """Whether a change of standing that is about to be applied adds and moves no beat."""
        return False

    def contradiction(self, fight: Fight[Any, Any]) -> str:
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

    def to_recount(self, fight: Fight) -> Iterable[str]:
        return (self.who,)


def mismatch(what: str, said: int, found: int) -> str:
    return "" if said == found else f"it puts {what} at {said}, but that comes to {found}"


def evolve(fight: Fight, event: Event) -> None:
    changes, memo = event.CHANGES, fight.memo
    if changes == "nothing":
        return
    if changes == "standing":
        memo.uncounted.update(event.to_recount(fight))
        if memo.beats and not event.keeps_the_beats(fight):
            memo.beats = []
    event.apply(fight)
    if changes == "anything":
        fight.memo = Memo()
    else:
        memo.answers.clear()
