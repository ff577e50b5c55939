"""Armor, and Morale & fear: a row or two for each combatant."""

from collections.abc import Callable
from typing import NamedTuple

from affray.draw.cells import Picture, fit_name, toned, width_of, wrap
from affray.draw.columns import columns
from affray.panes.content import PaneContent, whole
from affray.panes.view import FightView
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.memo import cached_until_event
from affray_rules.engine.panes import Row
from affray_rules.engine.turns import turn_order
from affray_rules.text import Gauge, Line, Span, dim, line


class Listing(NamedTuple):
    title: str
    if_empty: str
    source: Callable[[Fight, Combatant], list[Row]]
    rows: list[tuple[Combatant, Row]]
    focus: int = 0

    def pane(self, view: FightView, width: int) -> PaneContent:
        if not self.rows:
            return whole(self.title, [*wrap(line(dim(self.if_empty)), width)])

        def rows(first: int, many: int) -> Picture:
            return self._drawn(view, self.rows[first : first + many], width)

        return PaneContent(self.title, len(self.rows), rows, self.focus)

    def _drawn(self, view: FightView, shown: list[tuple[Combatant, Row]], width: int) -> Picture:
        longest = max((width_of(line(one.name)) for one, _ in shown), default=0)
        size = min(longest, max(6, width // 3 - 2))
        rest = columns(
            [row for _, row in shown], width - size - 1, bars=max(3, min(14, width // 6))
        )
        return [
            self._marked(view, one, row, line(fit_name(_name(one), size), " ", cells))
            for (one, row), cells in zip(shown, rest, strict=True)
        ]

    def _marked(self, view: FightView, one: Combatant, row: Row, drawn: Line) -> Line:
        was = view.was(one)
        same = not view.before or (was and row in self.source(view.before, was))
        return drawn if same else toned(drawn, "changed")


def _name(one: Combatant) -> Span:
    return dim(one.name) if one.gone else Span(one.name)


def _armor(fight: Fight, one: Combatant) -> list[Row]:
    return fight.game.panes.armor(fight, one)


def _nerve(fight: Fight, one: Combatant) -> list[Row]:
    said = fight.game.panes.nerve(fight, one)
    return [(said,)] if said else []


@cached_until_event
def _armor_rows(fight: Fight) -> list[tuple[Combatant, Row]]:
    """The fallen come last."""
    people = sorted(turn_order(fight), key=lambda one: one.gone)
    return [(one, row) for one in people for row in _armor(fight, one)]


def armor(view: FightView) -> Listing:
    rows = _armor_rows(view.fight)
    focus = next((n for n, (one, _) in enumerate(rows) if one is view.focus), 0)
    return Listing("Armor", "Nobody wears any.", _armor, rows, focus)


@cached_until_event
def _nerve_rows(fight: Fight) -> list[tuple[Combatant, Row]]:
    """What is pressing comes first."""

    def calm(entry: tuple[Combatant, Row]) -> tuple[bool, bool]:
        said = entry[1][0]
        tones = set() if isinstance(said, Gauge) else {span.tone for span in said}
        return not tones & {"warn", "bad"}, tones == {"good"}

    return sorted([(one, row) for one in turn_order(fight) for row in _nerve(fight, one)], key=calm)


def nerve(view: FightView) -> Listing:
    return Listing("Morale & fear", "Nothing to report.", _nerve, _nerve_rows(view.fight))
