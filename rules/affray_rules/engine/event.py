"""The base class of events, and `evolve`, which applies one to a fight."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.memo import Memo
from affray_rules.engine.model import Model, Sheet
from affray_rules.engine.news import News
from affray_rules.text import Line

Tally = Iterable[tuple[str, str, int]]
"""Additions to the summary. Each is a tag, the name of a tally, and an amount."""


Changes = Literal["nothing", "figures", "standing", "anything"]
"""What an event can change, so that a large fight is not worked out afresh after each one.

`figures` are such as health, and who has acted: they can end a beat that was to come, but never add
or move one. `standing` is the status, order or conditions of those in `to_recount`.
"""


class Event(Model):
    """A fact, with its final amounts: applying it never rolls and never judges."""

    DEPTH: ClassVar[int] = 0
    """The `depth` of every event of this kind."""
    CHANGES: ClassVar[Changes] = "nothing"
    """What `apply` can change. It is `anything` for a class with an `apply` that does not say."""
    IS_TOLD_BY_A_SHEET: ClassVar[bool] = False
    """Whether the log asks it for `sheet_to_tell_by`, and then calls `tell_by`."""

    def __init_subclass__(cls, **more: Any) -> None:
        super().__init_subclass__(**more)
        if "apply" in vars(cls) and "CHANGES" not in vars(cls):
            cls.CHANGES = "anything"

    kind: str

    @property
    def depth(self) -> int:
        """Its indent in the log: 0 for an action, and 1 for a part or a result of one."""
        return self.DEPTH

    @property
    def is_a_choice(self) -> bool:
        """Whether it is the GM's word about its step, and so stays if the step is decided again."""
        return False

    def withdrawal(self, fight: Fight[Any, Any]) -> "Event | None":
        """Return the event that withdraws this choice, if its step has found no use for it."""
        return None

    # A game's own events take that game's fight, so its combatants are not named here.
    def apply(self, fight: Fight[Any, Any]) -> None:
        """Change the fight as this event says. What it does is part of the save format."""

    def to_recount(self, fight: Fight) -> Iterable[str]:
        """Return the tags of those whose standing it changes, for the census to look at.

        It is asked just before `apply`, and only when `CHANGES` is `standing`.
        """
        return ()

    def keeps_the_beats(self, fight: Fight) -> bool:
        """Say whether it adds no beat and moves none, so that the list of beats can be kept.

        It is asked just before `apply`, and only when `CHANGES` is `standing`.
        """
        return False

    def contradiction(self, fight: Fight[Any, Any]) -> str:
        """Say how its figures disagree with the fight just after it, if they do.

        They can disagree only in a save that someone has edited.
        """
        return ""

    def tell(self, names: Names) -> Line:
        """Return its line of the GM's log, which is empty if it has none."""
        return ()

    def sheet_to_tell_by(self, fight: Fight) -> Sheet | None:
        """Return the sheet that `tell_by` needs, if any, from the fight just before this event."""
        return None

    def tell_by(self, names: Names, sheet: Sheet) -> Line:
        """Return its line of the log, in the better words that the sheet before it allows."""
        return self.tell(names)

    def news(self, names: Names) -> News | None:
        """Return what the players may know of it. By default that is nothing."""
        return None

    def concerns(self) -> tuple[str, ...]:
        """Return the tags of those whom it is about."""
        return ()

    def tally(self) -> Tally:
        """Return what it adds to the fight's summary."""
        return ()

    def turning_point(self) -> str:
        """Return its sign on the timeline if it is a turning point, or else an empty string."""
        return ""


class CombatantEvent(Event):
    """An event about one combatant, whose tag is `who`."""

    who: str

    def concerns(self) -> tuple[str, ...]:
        return (self.who,)

    def to_recount(self, fight: Fight) -> Iterable[str]:
        return (self.who,)


def describe_mismatch(what: str, stated: int, found: int) -> str:
    """Say how an event's figure differs from the true one, or return an empty string."""
    return "" if stated == found else f"it puts {what} at {stated}, but that comes to {found}"


def evolve(fight: Fight, event: Event) -> None:
    """Apply an event to a fight, and drop the kept answers that it may have made untrue."""
    changes = event.CHANGES
    if changes == "nothing":
        return
    memo = fight.memo
    if changes == "standing":
        memo.uncounted.update(event.to_recount(fight))
        if memo.beats and not event.keeps_the_beats(fight):
            memo.beats = []
    event.apply(fight)
    if changes == "anything":
        fight.memo = Memo()
    else:
        memo.answers.clear()
