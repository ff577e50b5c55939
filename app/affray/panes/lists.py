"""The Armor pane and the Morale & fear pane, which each list a row or two for a combatant."""

from collections.abc import Callable
from typing import NamedTuple

from affray.draw.cells import Picture, add_tone, fit_name, width_of, wrap
from affray.draw.columns import columns
from affray.panes.content import PaneContent, content_from_rows
from affray.panes.view import FightView
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.memo import cached_until_event
from affray_rules.engine.panes import Row
from affray_rules.engine.turns import turn_order
from affray_rules.text import Gauge, Span, dim, line


class Listing(NamedTuple):
    """The rows of one of these panes, each with the combatant that it is about."""

    title: str
    if_empty: str  # What the pane says when it has no rows.
    rows_for: Callable[[Fight, Combatant], list[Row]]  # A review uses it to see what has changed.
    rows: list[tuple[Combatant, Row]]
    focus: int = 0  # The row to keep in view.

    def content(self, view: FightView, width: int) -> PaneContent:
        """Return what a pane of this width shows."""
        if not self.rows:
            return content_from_rows(self.title, list(wrap(line(dim(self.if_empty)), width)))

        def some_rows(first: int, count: int) -> Picture:
            return self._draw_rows(view, self.rows[first : first + count], width)

        return PaneContent(self.title, len(self.rows), some_rows, self.focus)

    def _draw_rows(self, view: FightView, rows: list[tuple[Combatant, Row]], width: int) -> Picture:
        """Draw each row after its combatant's name. In a review, mark those that have changed."""
        longest_name = max((width_of(line(one.name)) for one, _ in rows), default=0)
        name_width = min(longest_name, max(6, width // 3 - 2))
        bar_width = max(3, min(14, width // 6))
        lined_up = columns([row for _, row in rows], width - name_width - 1, bars=bar_width)
        picture = []
        for (one, row), cells in zip(rows, lined_up, strict=True):
            name = dim(one.name) if one.gone else Span(one.name)
            spans = line(fit_name(name, name_width), " ", cells)
            picture.append(
                add_tone(spans, "changed") if self._has_changed(view, one, row) else spans
            )
        return picture

    def _has_changed(self, view: FightView, one: Combatant, row: Row) -> bool:
        """Say whether this is a review, and the combatant did not have this row before."""
        if not view.before:
            return False
        earlier = view.as_before(one)
        return not earlier or row not in self.rows_for(view.before, earlier)


def armor_listing(view: FightView) -> Listing:
    """List everyone's armor, keeping that of the combatant in focus in view."""
    rows = _all_armor_rows(view.fight)
    focus = next((place for place, (one, _) in enumerate(rows) if one is view.focus), 0)
    return Listing("Armor", "Nobody wears any.", _armor_rows, rows, focus)


def _armor_rows(fight: Fight, one: Combatant) -> list[Row]:
    return fight.game.panes.armor(fight, one)


@cached_until_event
def _all_armor_rows(fight: Fight) -> list[tuple[Combatant, Row]]:
    """Return everyone's rows of armor in turn order, but with the fallen last."""
    people = sorted(turn_order(fight), key=lambda one: one.gone)
    return [(one, row) for one in people for row in _armor_rows(fight, one)]


def nerve_listing(view: FightView) -> Listing:
    """List what the game has to say about everyone's morale and fear."""
    return Listing("Morale & fear", "Nothing to report.", _nerve_rows, _all_nerve_rows(view.fight))


def _nerve_rows(fight: Fight, one: Combatant) -> list[Row]:
    words = fight.game.panes.nerve(fight, one)
    return [(words,)] if words else []


@cached_until_event
def _all_nerve_rows(fight: Fight) -> list[tuple[Combatant, Row]]:
    """Return everyone's row of morale and fear, with warnings first and good news last."""

    def calmness(entry: tuple[Combatant, Row]) -> int:
        _, row = entry
        cell = row[0]
        tones = set() if isinstance(cell, Gauge) else {span.tone for span in cell}
        if tones & {"warn", "bad"}:
            return 0
        return 2 if tones == {"good"} else 1

    rows = [(one, row) for one in turn_order(fight) for row in _nerve_rows(fight, one)]
    return sorted(rows, key=calmness)
