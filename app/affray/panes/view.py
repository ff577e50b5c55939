"""What the panes are drawn from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.history import Step
from affray_rules.engine.panes import Preview
from affray_rules.engine.turns import turn_order
from affray_rules.text import Line, Span


@dataclass
class FightView:
    fight: Fight
    steps: list[Step]
    position: int
    selected: str = ""
    marked: tuple[str, ...] = ()  # Picked so far, while a prompt asks for combatants.
    picking: bool = False
    shortcuts: Mapping[str, str] = field(default_factory=dict)  # One key for a two-letter tag.
    with_sheet: bool = True  # Without one, nobody is in focus.
    before: Fight | None = None  # In review: what differs from this is marked.
    preview: Preview | None = None
    report: list[list[Line]] | None = None  # After the fight: what it changed.

    @property
    def order(self) -> list[Combatant]:
        return turn_order(self.fight)

    @cached_property
    def focus(self) -> Combatant | None:
        """Whose sheet shows: the GM's choice, or the turn's."""
        if not self.with_sheet:
            return None
        chosen: Combatant | None = self.fight.everyone.get(self.selected)
        if chosen and chosen.present:
            return chosen
        return self.fight.active or next(iter(self.order), None)

    @cached_property
    def sides(self) -> dict[str, Span]:
        """A sign and a colour for each side, with the players' first."""
        everyone = sorted(self.fight.everyone.values(), key=lambda one: not one.sheet.player)
        names = dict.fromkeys(one.side for one in everyone)
        start = int(not any(one.sheet.player for one in everyone[:1]) and "party" not in names)
        return {side: side_sign(number) for number, side in enumerate(names, start)}

    def was(self, one: Combatant) -> Combatant | None:
        return self.before.everyone.get(one.tag) if self.before else one

    def changed(self, one: Combatant) -> bool:
        def face(it: Combatant | None) -> object:
            return it and (it.sheet, it.status, it.conditions, it.initiative)

        return self.before is not None and face(self.was(one)) != face(one)


def side_sign(number: int) -> Span:
    return Span("◆◇●○■□"[number % 6], f"side{number % 4}")
