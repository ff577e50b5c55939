"""Who is in the fight, what their sheets say, and the table's settings."""

from typing import Literal

from affray_rules.engine.event import CombatantEvent, Event
from affray_rules.engine.fight import GM, Fight, Names, Role, Status
from affray_rules.engine.model import Raw
from affray_rules.engine.stored import from_save
from affray_rules.text import Line, accent, dim, line


def _update_roster(fight: Fight, tag: str) -> None:
    sheet = fight[tag].sheet
    fight.names = Names(fight.names | {tag: Role(sheet.name, sheet.player, sheet.hidden)})
    fight.look_around(tag)


class Configured(Event):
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
    kind: Literal["joined"] = "joined"
    sheet: Raw
    member: str = ""
    status: Status = "fighting"
    late: bool = False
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
            fight[self.who].present, fight[self.who].dismissed = False, True
        else:
            fight.lineup += (self.who,)
        _update_roster(fight, self.who)

    def tell(self, names: Names) -> Line:
        return line(
            self.tell_players(names), dim(", and acts from next round" if self.late else "")
        )

    def tell_players(self, names: Names) -> str:
        return "" if self.for_the_record else f"{names(self.who)} joins"


class Left(CombatantEvent):
    kind: Literal["left"] = "left"
    for_good: bool = False
    benched: bool = False  # By their party, rather than in this fight.

    def apply(self, fight: Fight) -> None:
        fight[self.who].present, fight[self.who].dismissed = False, self.for_good
        fight.lineup = tuple(tag for tag in fight.lineup if tag != self.who)

    def tell(self, names: Names) -> Line:
        return line(self.tell_players(names))

    def tell_players(self, names: Names) -> str:
        out = "is on the bench" if self.benched else "is out of this fight"
        return f"{names(self.who)} {'leaves the party' if self.for_good else out}"


class Rejoined(CombatantEvent):
    kind: Literal["rejoined"] = "rejoined"
    late: bool = False

    def apply(self, fight: Fight) -> None:
        one = fight[self.who]
        one.present, one.dismissed, one.late = True, False, self.late
        fight.look_around(self.who)
        fight.lineup += (self.who,)

    def tell(self, names: Names) -> Line:
        return line(
            self.tell_players(names), dim(", and acts from next round" if self.late else "")
        )

    def tell_players(self, names: Names) -> str:
        return f"{names(self.who)} is back"


class Moved(CombatantEvent):
    kind: Literal["moved"] = "moved"
    side: Literal["before", "after"]
    other: str

    def apply(self, fight: Fight) -> None:
        tags = [tag for tag in fight.lineup if tag != self.who]
        tags.insert(tags.index(self.other) + (self.side == "after"), self.who)
        fight.lineup = tuple(tags)

    def tell(self, names: Names) -> Line:
        return line(dim(f"{names(self.who)} now comes {self.side} {names(self.other)}"))


class Edited(CombatantEvent):
    kind: Literal["edited"] = "edited"
    change: str
    sheet: Raw

    def apply(self, fight: Fight) -> None:
        fight[self.who].sheet = from_save(fight.game.sheet, self.sheet)
        _update_roster(fight, self.who)

    def tell(self, names: Names) -> Line:
        return line(f"{names(self.who)}: {self.change}")


class Noted(CombatantEvent):
    kind: Literal["noted"] = "noted"
    who: str = GM
    text: str

    def tell(self, names: Names) -> Line:
        return line(accent("Note: "), self.text)
