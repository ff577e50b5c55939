"""What happens only in a party's record, which is a fight that never starts."""

from typing import Literal

from affray_rules.engine.event import Event
from affray_rules.engine.fight import Fight, Names, Status, Turn
from affray_rules.engine.model import Raw
from affray_rules.text import Line, line, strong, warn


class Founded(Event):
    kind: Literal["founded"] = "founded"

    def apply(self, fight: Fight) -> None:
        fight.is_party, fight.ended, fight.turn = True, True, Turn("between fights")


class Returned(Event):
    """The party has been in this fight. The events after it are what the fight did to them."""

    kind: Literal["returned"] = "returned"
    fight: str
    title: str
    path: str
    notes: tuple[str, ...] = ()  # The first and the last of those taken in, so that none is twice.

    def tell(self, names: Names) -> Line:
        return line(strong(f"From {self.title}"))


class Disputed(Event):
    """A fight changed a member who had changed elsewhere since, so the change is held back."""

    DEPTH = 1

    kind: Literal["disputed"] = "disputed"
    member: str
    name: str
    title: str
    change: str
    old: Raw  # The sheet's fields that the fight changed, before
    new: Raw  # and after.
    status: Status | None = None
    leaves: bool = False

    def tell(self, names: Names) -> Line:
        return line(warn(f"Held back for {self.name}: {self.change}"))


class DisputeSettled(Event):
    kind: Literal["dispute-settled"] = "dispute-settled"
    member: str
    name: str
    accepted: bool

    def tell(self, names: Names) -> Line:
        return line(
            f"What was held back for {self.name} is {'taken' if self.accepted else 'dropped'}"
        )
