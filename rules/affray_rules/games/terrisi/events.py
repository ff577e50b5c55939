"""The events that only Terrisi has, and that change the fight. See also `outcomes.py`."""

from typing import Literal

from affray_rules.engine.event import CombatantEvent, Tally, describe_mismatch
from affray_rules.engine.fight import Cast, Names
from affray_rules.engine.news import News, Outcome
from affray_rules.text import Line, bad, counted, dim, good, line, warn

from .fighter import Song, TerrisiFight, attribute_label
from .sheet import ATTRIBUTES

Learnable = Literal["attribute", "skill", "spell"]


def points_key(sort: Learnable, name: str) -> str:
    """Return the key under which a sheet keeps points for this, such as `ws` or `skill climb`."""
    return name if sort == "attribute" else f"{sort} {name}"


class Guarded(CombatantEvent):
    """They rolled a block or a dodge, and so cannot change their order this round."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["guarded"] = "guarded"
    move: str
    carries: int = 0  # The dice that a win takes into the next round.
    against: str = ""

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        one.committed = True
        if self.move == "dodge":
            one.dodged += (self.against,)
        _, dice_earned = one.earned
        if self.carries > dice_earned:
            one.earned = (f"won {self.move}", self.carries)

    def tell(self, names: Names) -> Line:
        dice = counted(self.carries, "die", "dice")
        return line(f"{names(self.who)} carries +{dice} into next round") if self.carries else ()


class HeavySwung(CombatantEvent):
    """They attacked with a heavy weapon, which may cost them next round's attack."""

    CHANGES = "figures"
    kind: Literal["heavy-swung"] = "heavy-swung"

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].heavy_round = fight.round


class MomentumChanged(CombatantEvent):
    """The extra damage that their flail has built up rose, or was lost."""

    CHANGES = "figures"
    kind: Literal["momentum-changed"] = "momentum-changed"
    momentum: int

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].momentum = self.momentum

    def tell(self, names: Names) -> Line:
        words = f"{names(self.who)}'s flail winds up: +{self.momentum} damage"
        return line(dim(words)) if self.momentum else ()


class HeldOff(CombatantEvent):
    """Someone's pole arm began to hold them off, or they got inside it."""

    DEPTH = 1

    CHANGES = "standing"
    kind: Literal["held-off"] = "held-off"
    by: str
    held: bool = True

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        one.held_by = tuple(tag for tag in one.held_by if tag != self.by)
        if self.held:
            one.held_by += (self.by,)

    def tell(self, names: Names) -> Line:
        how = "is held off by" if self.held else "gets inside"
        return line(f"{names(self.who)} {how} {names(self.by)}'s pole arm")

    def concerns(self) -> tuple[str, ...]:
        return self.who, self.by

    def news(self, names: Names) -> News:
        how = "is held off by" if self.held else "gets inside"
        return Outcome(self.who, f"{how} {names(self.by)}'s pole arm", is_rolled=True)


class ReachChanged(CombatantEvent):
    """They moved out of everyone's reach, or came back into it."""

    DEPTH = 1

    CHANGES = "standing"
    kind: Literal["reach-changed"] = "reach-changed"
    out: bool

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].out_of_reach = self.out

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)} is {'out of' if self.out else 'back in'} reach")


class ArmorWorn(CombatantEvent):
    """A piece of their armor lost HP to a hit."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["armor-worn"] = "armor-worn"
    piece: int  # Its place in their list of armor.
    name: str
    amount: int
    left: int

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].sheet = fight[self.who].sheet.with_armor_wear(self.piece, self.amount)

    def contradiction(self, fight: TerrisiFight) -> str:
        return describe_mismatch(
            self.name, self.left, fight[self.who].sheet.armor[self.piece].hp_left
        )

    def tell(self, names: Names) -> Line:
        piece = f"{names(self.who)}'s {self.name}"
        worn = f"{piece} wears: {self.left + self.amount} → {self.left} HP"
        return line(dim(worn) if self.left else warn(f"{piece} breaks"))

    def news(self, names: Names) -> News | None:
        is_told = names[self.who].player and not self.left
        return Outcome(self.who, f"has their {self.name} broken") if is_told else None

    def turning_point(self) -> str:
        return "" if self.left else "#"


class FearFaced(CombatantEvent):
    """They rolled against fear of this number."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["fear-faced"] = "fear-faced"
    number: int
    passed: bool

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        one.fear_round = fight.round
        if self.passed:
            one.braved = self.number

    def tell(self, names: Names) -> Line:
        return line(good(f"{names(self.who)} masters the fear")) if self.passed else ()

    def tally(self) -> Tally:
        return ((self.who, "held" if self.passed else "broke", 1),)

    def news(self, names: Names) -> News | None:
        words = "masters the fear" if self.passed else "fails their fear roll"
        return Outcome(self.who, words, is_rolled=True) if names[self.who].player else None


class MoraleTested(CombatantEvent):
    """They rolled for morale, which leaves them a die fewer for the next such roll."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["morale-tested"] = "morale-tested"
    passed: bool

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].morale_rolls += 1

    def tell(self, names: Names) -> Line:
        return line(good(f"{names(self.who)} holds")) if self.passed else ()

    def tally(self) -> Tally:
        return ((self.who, "held" if self.passed else "broke", 1),)

    def news(self, names: Names) -> News | None:
        words = "holds firm" if self.passed else "loses heart"
        return Outcome(self.who, words, is_rolled=True) if names[self.who].player else None


class Drained(CombatantEvent):
    """A spell drained their STR. A negative amount is STR coming back."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["drained"] = "drained"
    amount: int
    left: int
    why: str = ""

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        one.sheet = one.sheet.replace(drain=one.sheet.drain + self.amount)

    def contradiction(self, fight: TerrisiFight) -> str:
        return describe_mismatch(
            f"{fight.names(self.who)}'s STR", self.left, fight[self.who].own_score("str")
        )

    def tell(self, names: Names) -> Line:
        change = bad(f"is drained {self.amount}") if self.amount >= 0 else good("recovers")
        strength = f": STR {self.left + self.amount} → {self.left}"
        why = f" ({self.why})" if self.why else ""
        return line(f"{names(self.who)} ", change, strength, dim(why))

    def tally(self) -> Tally:
        return ((self.who, "magic", max(0, self.amount)),)

    def news(self, names: Names) -> News | None:
        words = f"{'spends' if self.amount > 0 else 'recovers'} {abs(self.amount)} STR"
        return Outcome(self.who, words) if self.amount and names[self.who].player else None


class SongBegan(CombatantEvent):
    """A bard began a song, which takes hold at the start of the next round."""

    DEPTH = 1

    kind: Literal["song-began"] = "song-began"
    cast: Cast
    level: int
    die: int

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].song = Song(self.cast, self.level, self.die, fight.round)

    def tell(self, names: Names) -> Line:
        return line(dim("The song takes hold at the start of next round"))

    def concerns(self) -> tuple[str, ...]:
        return self.who, *self.cast.targets


class SongEnded(CombatantEvent):
    """A bard's song is no longer waiting to take hold."""

    kind: Literal["song-ended"] = "song-ended"

    def apply(self, fight: TerrisiFight) -> None:
        fight[self.who].song = None


class Practised(CombatantEvent):
    """They earned a point of experience by using an attribute, a skill or a spell."""

    CHANGES = "figures"
    kind: Literal["practised"] = "practised"
    what: str  # A key of the sheet's `points`.

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        points = one.sheet.points
        one.sheet = one.sheet.replace(points=points | {self.what: points.get(self.what, 0) + 1})

    def tally(self) -> Tally:
        return ((self.who, "experience", 1),)


class Awarded(CombatantEvent):
    """The GM gave someone points toward one attribute, skill or spell, making `total` in all."""

    CHANGES = "figures"
    kind: Literal["awarded"] = "awarded"
    what: str  # A key of the sheet's `points`.
    label: str  # The same, as the log names it.
    points: int
    total: int

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        one.sheet = one.sheet.replace(points=one.sheet.points | {self.what: self.total})

    def tell(self, names: Names) -> Line:
        award = f"awarded {counted(self.points, 'point')} for {self.label}"
        return line(f"{names(self.who)}: {award}: {self.total - self.points:,} → {self.total:,}")

    def tally(self) -> Tally:
        return ((self.who, "experience", self.points),)


class Rose(CombatantEvent):
    """An attribute, a skill or a spell of theirs rose, at this price in points."""

    DEPTH = 1

    CHANGES = "figures"
    kind: Literal["rose"] = "rose"
    sort: Learnable
    name: str
    to: int
    price: int = 0

    def apply(self, fight: TerrisiFight) -> None:
        one = fight[self.who]
        key = points_key(self.sort, self.name)
        points_left = one.sheet.points.get(key, 0) - self.price
        sheet = one.sheet.replace(points=one.sheet.points | {key: points_left})
        if self.sort == "skill":
            one.sheet = sheet.replace(skills=sheet.skills | {self.name: self.to})
        elif self.sort == "spell":
            spells = (
                spell.replace(level=self.to) if spell.name == self.name else spell
                for spell in sheet.spells
            )
            one.sheet = sheet.replace(spells=tuple(spells))
        elif self.name in ATTRIBUTES:
            one.sheet = sheet.replace(**{ATTRIBUTES[self.name]: self.to})
        else:
            one.sheet = sheet.replace(attributes=sheet.attributes | {self.name: self.to})

    @property
    def _what_rose_and_how_far(self) -> tuple[str, str]:
        if self.sort == "skill":
            return self.name, f"{self.to}%"
        if self.sort == "spell":
            return self.name, f"level {self.to}"
        return attribute_label(self.name), str(self.to)

    def tell(self, names: Names) -> Line:
        what, to = self._what_rose_and_how_far
        return line(good(f"{names(self.who)}'s {what} rises to {to}"))

    def news(self, names: Names) -> News | None:
        what, to = self._what_rose_and_how_far
        return Outcome(self.who, f"raises {what} to {to}") if names[self.who].player else None
