"""The events that only Tunnels & Trolls has."""

from typing import Literal

from affray_rules.engine.event import CombatantEvent, Tally, describe_mismatch
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.news import News, Outcome
from affray_rules.text import Line, bad, dim, good, line, strong, warn

from .delver import TntFight


class LastBlowOwed(CombatantEvent):
    """They were killed on their own initiative number, and so still take their action."""

    DEPTH = 1

    CHANGES = "standing"
    kind: Literal["last-blow-owed"] = "last-blow-owed"

    def keeps_the_beats(self, fight: Fight) -> bool:
        return True  # Nothing has looked at the list since they fell, so their beat is still in it.

    def apply(self, fight: TntFight) -> None:
        fight[self.who].last_blow = True

    def tell(self, names: Names) -> Line:
        return line(warn(f"{names(self.who)} fell on their own number, and still acts"))

    def news(self, names: Names) -> News:
        return Outcome(self.who, "still has a last blow")


class Spent(CombatantEvent):
    """They paid MAG or ST for a spell. A negative amount is some coming back."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["spent"] = "spent"
    attribute: Literal["mag", "st"]
    amount: int
    left: int

    def apply(self, fight: TntFight) -> None:
        one = fight[self.who]
        field = one.sheet.SPENT[self.attribute]
        one.sheet = one.sheet.replace(**{field: getattr(one.sheet, field) + self.amount})

    def contradiction(self, fight: TntFight) -> str:
        one = fight[self.who]
        return describe_mismatch(
            f"{one.name}'s {self.attribute.upper()}", self.left, one.own_score(self.attribute)
        )

    def tell(self, names: Names) -> Line:
        what = f"{abs(self.amount)} {self.attribute.upper()}"
        change = bad(f"pays {what}") if self.amount > 0 else good(f"recovers {what}")
        return line(f"{names(self.who)} ", change, f": {self.left + self.amount} → {self.left}")

    def tally(self) -> Tally:
        mag_paid = max(0, self.amount) if self.attribute == "mag" else 0
        return ((self.who, "magic", mag_paid),)

    def news(self, names: Names) -> News | None:
        verb = "pays" if self.amount > 0 else "recovers"
        words = f"{verb} {abs(self.amount)} {self.attribute.upper()}"
        return Outcome(self.who, words) if names[self.who].player else None


class ScrollUsed(CombatantEvent):
    """A spell was read off a scroll, and is gone from it. An empty scroll is thrown away."""

    CHANGES = "figures"
    kind: Literal["scroll-used"] = "scroll-used"
    scroll: int  # Its place in their list of scrolls.
    spell: int  # Its place on that scroll.

    def apply(self, fight: TntFight) -> None:
        one = fight[self.who]
        scrolls = list(one.sheet.scrolls)
        spells = list(scrolls[self.scroll].spells)
        del spells[self.spell]
        scrolls[self.scroll] = scrolls[self.scroll].replace(spells=tuple(spells))
        one.sheet = one.sheet.replace(scrolls=tuple(scroll for scroll in scrolls if scroll.spells))


class Earned(CombatantEvent):
    """They earned experience. Each new level that it brings leaves them a raise to choose."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["earned"] = "earned"
    xp: int
    why: str
    level: int  # The level that they have afterwards.
    slain: str = ""  # The tag of the monster that it is for, if any.

    def apply(self, fight: TntFight) -> None:
        one = fight[self.who]
        new_levels = range(one.sheet.level + 1, self.level + 1)
        raises = (*one.sheet.raises, *new_levels)
        one.sheet = one.sheet.replace(xp=one.sheet.xp + self.xp, level=self.level, raises=raises)
        if self.slain:
            fight[self.slain].claimed = True

    def tell(self, names: Names) -> Line:
        return line(dim(f"{names(self.who)} earns {self.xp:,} xp ({self.why})"))

    def tally(self) -> Tally:
        return ((self.who, "experience", self.xp),)


class SaveMade(CombatantEvent):
    """They finished a saving roll, whether or not it passed."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["save-made"] = "save-made"
    what: str
    total: int
    need: int
    passed: bool

    def apply(self, fight: TntFight) -> None:
        fight[self.who].last_save = f"{'made' if self.passed else 'missed'} {self.what}"

    def tell(self, names: Names) -> Line:
        result = f"{self.what}: {self.total}, needing {self.need}"
        if self.passed:
            return line(good(f"{names(self.who)} makes {result}"))
        return line(warn(f"{names(self.who)} misses {result}"))

    def tally(self) -> Tally:
        return ((self.who, "held" if self.passed else "broke", 1),)

    def news(self, names: Names) -> News | None:
        words = f"{'makes' if self.passed else 'misses'} their {self.what} with {self.total}"
        return Outcome(self.who, words) if names[self.who].player else None


class Rested(CombatantEvent):
    """They rested, and have so many turns left over towards the next CON that they regenerate."""

    kind: Literal["rested"] = "rested"
    left_over: int

    def apply(self, fight: TntFight) -> None:
        fight[self.who].sheet = fight[self.who].sheet.replace(rested=self.left_over)


class LevelReached(CombatantEvent):
    """They reached a new level. This only tells of it, since `Earned` has made the change."""

    DEPTH = 1

    kind: Literal["level-reached"] = "level-reached"
    level: int

    def tell(self, names: Names) -> Line:
        return line(
            good(f"{names(self.who)} reaches level {self.level}, and has a raise to choose")
        )

    def news(self, names: Names) -> News | None:
        return Outcome(self.who, f"reaches level {self.level}") if names[self.who].player else None


class SaveTried(CombatantEvent):
    """They began a saving roll."""

    kind: Literal["save-tried"] = "save-tried"
    attribute: str
    level: int

    def tell(self, names: Names) -> Line:
        what = f"level {self.level} {self.attribute.upper()}"
        return line(strong(f"{names(self.who)} tries a {what} save"))


class StoodFirm(CombatantEvent):
    """A spell failed to rout them. Those with no book rating never flee from one."""

    DEPTH = 1

    kind: Literal["stood-firm"] = "stood-firm"
    strength: int
    rating: int = 0

    def tell(self, names: Names) -> Line:
        if self.rating:
            return line(f"{names(self.who)} stays: {self.strength} does not beat MR {self.rating}")
        return line(f"{names(self.who)} stays: only monsters flee from it")

    def news(self, names: Names) -> News:
        return Outcome(self.who, "stands firm", is_for_the_attacker=True)
