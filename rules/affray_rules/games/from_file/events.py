"""The events of games from files."""

from typing import Annotated, Literal

from pydantic import Field

from affray_rules.engine.event import CombatantEvent, Event, Tally
from affray_rules.engine.fight import Fight, Names, Order
from affray_rules.text import Line, bad, dim, good, line, strong

from .creature import FileFight


class Aimed(CombatantEvent):
    """They keep to this foe, until the foe is down or they attack another."""

    CHANGES = "standing"
    kind: Literal["aimed"] = "aimed"
    target: str

    def keeps_the_beats(self, fight: Fight) -> bool:
        return True

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.order = one.standing_order = Order(verb="attack", target=self.target)

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.target


class TurnOpened(CombatantEvent):
    """Attacks made before their turn do not use it up."""

    CHANGES = "figures"
    kind: Literal["turn-opened"] = "turn-opened"
    upkeep: bool = False

    def apply(self, fight: FileFight) -> None:
        fight[self.who].attacks_made, fight[self.who].has_upkeep = 0, self.upkeep


class UpkeepDone(CombatantEvent):
    CHANGES = "figures"
    kind: Literal["upkeep-done"] = "upkeep-done"

    def apply(self, fight: FileFight) -> None:
        fight[self.who].has_upkeep, fight[self.who].committed = False, True


class LairActed(CombatantEvent):
    kind: Literal["lair-acted"] = "lair-acted"

    def tell(self, names: Names) -> Line:
        return line(strong(f"The lair of {names(self.who)} acts"))

    def tell_players(self, names: Names) -> str:
        return "The lair stirs"


class Marked(Event):
    """Something that happens only once has happened."""

    CHANGES = "figures"
    kind: Literal["marked"] = "marked"
    marks: tuple[str, ...]

    def apply(self, fight: FileFight) -> None:
        fight.marks |= set(self.marks)


class StatChanged(CombatantEvent):
    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["stat-changed"] = "stat-changed"
    stat: str
    old: int
    new: int
    field: Annotated[str, Field(pattern="^temp_hp$|_lost$")]  # Where the sheet keeps the change,
    value: int  # and what that now holds.

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        one.sheet, fight.disturbed = one.sheet.replace(**{self.field: self.value}), True

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)}: {self.stat} {self.old} → {self.new}")


class CounterChanged(CombatantEvent):
    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["counter-changed"] = "counter-changed"
    counter: str
    uses: int
    old: int
    new: int

    def apply(self, fight: FileFight) -> None:
        one = fight[self.who]
        counters = (
            each.replace(spent=self.uses - self.new) if each.name == self.counter else each
            for each in one.sheet.counters
        )
        one.sheet = one.sheet.replace(counters=tuple(counters))

    def tell(self, names: Names) -> Line:
        return line(
            f"{names(self.who)}: {self.counter} {self.old} → {self.new}", dim(f" of {self.uses}")
        )


class Resisting(CombatantEvent):
    """Their next failed save passes; or with `used`, one just has."""

    CHANGES = "figures"
    kind: Literal["resisting"] = "resisting"
    used: bool = False

    def apply(self, fight: FileFight) -> None:
        fight[self.who].resisting = not self.used


class CheckDecided(CombatantEvent):
    """The outcome of a save or a check, with the passes and failures that it brings them to."""

    DEPTH = 1
    CHANGES = "figures"
    kind: Literal["checked"] = "checked"
    check: str
    passed: bool
    why: str = ""
    so_far: tuple[int, int] | None = None
    counts: bool = False  # It takes several passes or failures, so the log gives them.
    nerve: bool = False

    def apply(self, fight: FileFight) -> None:
        if self.so_far:
            fight[self.who].tallies = fight[self.who].tallies | {self.check: self.so_far}

    def tell(self, names: Names) -> Line:
        tally = "{} passed, {} failed".format(*self.so_far) if self.so_far and self.counts else ""
        aside = "; ".join(filter(None, (self.why, tally)))
        verdict = good("passes") if self.passed else bad("fails")
        return line(
            f"{names(self.who)} ", verdict, f" the {self.check}", dim(aside and f" ({aside})")
        )

    def tell_players(self, names: Names) -> str:
        verdict = "passes" if self.passed else "fails"
        return f"{names(self.who)} {verdict} the {self.check}" if names[self.who].player else ""

    def tally(self) -> Tally:
        return ((self.who, "held" if self.passed else "broke", int(self.nerve)),)
