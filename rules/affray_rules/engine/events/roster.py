"""The events that change who is in the fight, what their sheets say, and the house rules."""

from operator import attrgetter
from typing import Annotated, Literal

from pydantic import Field

from affray_rules import limits
from affray_rules.engine.change_words import retell
from affray_rules.engine.event import CombatantEvent, Event
from affray_rules.engine.fight import GM, Combatant, Fight, Names, Role, Status, Wave
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.news import News, Outcome
from affray_rules.engine.stored import from_save
from affray_rules.text import Line, accent, dim, line, strong


def _update_name(fight: Fight, tag: str) -> None:
    """Bring the fight's names up to date with this combatant's sheet."""
    sheet = fight[tag].sheet
    fight.names = Names(fight.names | {tag: Role(sheet.name, sheet.player, sheet.hidden)})
    fight.note_sightings(tag)


class Configured(Event):
    """The house rules were set. `settings` holds all of them, and not only the change."""

    kind: Literal["configured"] = "configured"
    settings: Raw
    change: str = ""
    chosen: tuple[str, ...] = ()  # Changed at the table, and so kept for the party's next fight.

    def apply(self, fight: Fight) -> None:
        fight.settings = from_save(fight.game.settings, self.settings)
        fight.chosen_settings |= set(self.chosen)

    def tell(self, names: Names) -> Line:
        return line(f"House rule: {self.change}") if self.change else ()


class Joined(CombatantEvent):
    """Someone new came into the fight, with this sheet."""

    kind: Literal["joined"] = "joined"
    sheet: Raw
    member: str = ""  # The name by which their party knows them, if it is not the sheet's.
    status: Status = "fighting"
    late: bool = False  # They act only from the next round.
    for_the_record: bool = False  # A former member, whom the party's file must not add anew.
    from_the_party: bool = False

    def apply(self, fight: Fight) -> None:
        if self.who in fight.everyone:
            raise ValueError(f"the tag {self.who} is taken")
        sheet = from_save(fight.game.sheet, self.sheet)
        fight.everyone[self.who] = fight.game.combatant(
            self.who, sheet, member=self.member or sheet.name, status=self.status, late=self.late
        )
        if self.for_the_record:
            fight[self.who].present = False
            fight[self.who].dismissed = True
        else:
            fight.lineup += (self.who,)
        _update_name(fight, self.who)

    def tell(self, names: Names) -> Line:
        joins = "" if self.for_the_record else f"{names(self.who)} joins"
        return line(joins, dim(", and acts from next round" if self.late else ""))

    def news(self, names: Names) -> News | None:
        return None if self.for_the_record else Outcome(self.who, "joins the fight")


class Awaited(Event):
    """So many copies of this sheet are to join as a later round begins."""

    kind: Literal["awaited"] = "awaited"
    round: int
    number: Annotated[int, Field(ge=1, le=limits.COMBATANTS)]
    sheet: Raw

    def apply(self, fight: Fight) -> None:
        wave = Wave(self.round, from_save(fight.game.sheet, self.sheet), self.number)
        fight.waves = tuple(sorted((*fight.waves, wave), key=attrgetter("round")))

    def tell(self, names: Names) -> Line:
        who = f"{self.number} × " if self.number > 1 else ""
        return line(f"{who}{self.sheet.get('name')} will arrive in round {self.round}")


class WaveMoved(Event):
    """Those who were to join in one round have come, or will come in another, or never will."""

    kind: Literal["wave-moved"] = "wave-moved"
    round: int
    to: int = 0
    has_come: bool = False  # Each of them then joins by an event of their own.

    def apply(self, fight: Fight) -> None:
        waves = (w._replace(round=self.to) if w.round == self.round else w for w in fight.waves)
        fight.waves = tuple(sorted((w for w in waves if w.round), key=attrgetter("round")))

    def tell(self, names: Names) -> Line:
        if self.has_come:
            return line(strong("A wave arrives"))
        what = f"put off until round {self.to}" if self.to else "called off"
        return line(f"The wave of round {self.round} is {what}")


class Left(CombatantEvent):
    """Someone was taken out of this fight or, if it is `for_good`, out of the party."""

    kind: Literal["left"] = "left"
    for_good: bool = False
    benched: bool = False  # By their party, rather than in this fight.

    def apply(self, fight: Fight) -> None:
        fight[self.who].present = False
        fight[self.who].dismissed = self.for_good
        fight.lineup = tuple(tag for tag in fight.lineup if tag != self.who)

    @property
    def _words(self) -> str:
        if self.for_good:
            return "leaves the party"
        return "is on the bench" if self.benched else "is out of this fight"

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)} {self._words}")

    def news(self, names: Names) -> News:
        return Outcome(self.who, self._words if names[self.who].player else "is out of this fight")


class Rejoined(CombatantEvent):
    """Someone who had left came back into the fight."""

    kind: Literal["rejoined"] = "rejoined"
    late: bool = False  # They act only from the next round.

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.present = True
        one.dismissed = False
        one.late = self.late
        fight.note_sightings(self.who)
        fight.lineup += (self.who,)

    def tell(self, names: Names) -> Line:
        late = dim(", and acts from next round" if self.late else "")
        return line(f"{names(self.who)} is back", late)

    def news(self, names: Names) -> News:
        return Outcome(self.who, "is back")


class Moved(CombatantEvent):
    """Someone was moved in the line-up, to just before or after another."""

    kind: Literal["moved"] = "moved"
    side: Literal["before", "after"]
    other: str

    def apply(self, fight: Fight) -> None:
        tags = [tag for tag in fight.lineup if tag != self.who]
        place = tags.index(self.other)
        if self.side == "after":
            place += 1
        tags.insert(place, self.who)
        fight.lineup = tuple(tags)

    def tell(self, names: Names) -> Line:
        return line(dim(f"{names(self.who)} now comes {self.side} {names(self.other)}"))


class Edited(CombatantEvent):
    """Some fields of someone's sheet were changed. `change` says in words what differs."""

    IS_TOLD_BY_A_SHEET = True
    kind: Literal["edited"] = "edited"
    change: str
    fields: Raw = Field(default={})
    cleared: tuple[str, ...] = ()  # The keys of the fields that were emptied, as TOML has no null.
    sheet: Raw | None = None  # A whole sheet, in place of those two.

    @staticmethod
    def of(fight: Fight, one: Combatant, sheet: Sheet, change: str) -> "Edited":
        """Return the event that gives someone this sheet, and holds only what differs on it.

        A party's record holds the whole sheet, because its game file can change under it.
        """
        old, new = one.sheet.to_dict(), sheet.to_dict()
        if fight.is_party:
            return Edited(who=one.tag, change=change, sheet=new)
        fields = {key: value for key, value in new.items() if old.get(key) != value}
        cleared = tuple(key for key in old if key not in new)
        return Edited(who=one.tag, change=change, fields=fields, cleared=cleared)

    def applied_to(self, sheet: Sheet) -> Sheet:
        """Return a sheet as this edit leaves it."""
        if self.sheet is not None:
            return from_save(type(sheet), self.sheet)
        kept = {key: value for key, value in sheet.to_dict().items() if key not in self.cleared}
        return from_save(type(sheet), kept | self.fields)

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.sheet = self.applied_to(one.sheet)
        _update_name(fight, self.who)

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)}: {self.change}")

    def news(self, names: Names) -> News | None:
        is_revealed = self.fields.get("hidden") is False
        return Outcome(self.who, "comes into sight") if is_revealed else None

    def sheet_to_tell_by(self, fight: Fight) -> Sheet:
        return fight[self.who].sheet

    def tell_by(self, names: Names, sheet: Sheet) -> Line:
        return self.replace(change=retell(self.change, sheet, self.applied_to(sheet))).tell(names)


class Noted(CombatantEvent):
    """The GM wrote a note in the log."""

    kind: Literal["noted"] = "noted"
    who: str = GM
    text: str

    def tell(self, names: Names) -> Line:
        return line(accent("Note: "), self.text)


class Titled(Event):
    """The GM gave the fight a title that the players see, or took it away."""

    CHANGES = "figures"
    kind: Literal["titled"] = "titled"
    title: str = ""

    def apply(self, fight: Fight) -> None:
        fight.title = self.title

    def tell(self, names: Names) -> Line:
        if not self.title:
            return line("The players see no title")
        return line("The players see the title: ", strong(self.title))
