"""Armor, and Morale & fear: a row or two for each combatant."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from affray.draw.boxes import columns
from affray.draw.cells import Picture, fit_name, toned, width_of
from affray.panes.scene import Scene
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.game import Row
from affray_rules.text import Line, Span, dim, line

Rows = Callable[[Fight, Combatant], list[Row]]


class Listing(NamedTuple):
    rows: list[tuple[Combatant, Row]]
    source: Rows

    def focus(self, scene: Scene) -> int:
        return next((n for n, (one, _) in enumerate(self.rows) if one is scene.focus), 0)

    def drawn(self, scene: Scene, first: int, width: int, height: int) -> Picture:
        shown = self.rows[first : first + height]
        longest = max((width_of(line(one.name)) for one, _ in shown), default=0)
        size = min(longest, max(6, width // 3 - 2))
        rest = columns(
            [row for _, row in shown], width - size - 1, bars=max(3, min(14, width // 6))
        )
        return [
            self._marked(scene, one, row, line(fit_name(_name(one), size), " ", cells))
            for (one, row), cells in zip(shown, rest, strict=True)
        ]

    def _marked(self, scene: Scene, one: Combatant, row: Row, drawn: Line) -> Line:
        was = scene.was(one)
        same = not scene.before or (was and row in self.source(scene.before, was))
        return drawn if same else toned(drawn, "changed")


def _name(one: Combatant) -> Span:
    return dim(one.name) if one.gone else Span(one.name)


def _listing(scene: Scene, source: Rows, most: int) -> Listing:
    """Up to `most` rows, from just above the one in focus and on round the list."""
    order = scene.order
    at = next((n for n, one in enumerate(order) if one is scene.focus), 0)
    places = (n % len(order) for n in range(at - 1, at - 1 + len(order)))
    rows = ((n, row) for n in places for row in source(scene.fight, order[n]))
    kept = sorted(islice(rows, most), key=lambda entry: entry[0])
    return Listing([(order[n], row) for n, row in kept], source)


def _armor(fight: Fight, one: Combatant) -> list[Row]:
    return fight.game.panes.armor(fight, one)


def _nerve(fight: Fight, one: Combatant) -> list[Row]:
    said = fight.game.panes.nerve(fight, one)
    return [(said,)] if said else []


def armor(scene: Scene, most: int) -> Listing:
    listing = _listing(scene, _armor, most)
    listing.rows.sort(key=lambda entry: entry[0].gone)
    return listing


def nerve(scene: Scene, most: int) -> Listing:
    """What is pressing comes first."""
    listing = _listing(scene, _nerve, most)

    def calm(entry: tuple[Combatant, Any]) -> tuple[bool, bool]:
        tones = {span.tone for span in entry[1][0]}
        return not tones & {"warn", "bad"}, tones == {"good"}

    listing.rows.sort(key=calm)
    return listing
