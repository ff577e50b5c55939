"""The five panes together: how they share the room, and where each is scrolled to."""

from affray.draw.boxes import Area, beside, box, hidden_rows, window
from affray.draw.cells import Picture, flow, wrap
from affray.panes import lists
from affray.panes.log import log_rows
from affray.panes.order import order_pane
from affray.panes.scene import Scene
from affray.panes.sheet import extras, sheet_rows
from affray_rules import limits
from affray_rules.text import dim, line, warn

PANES = ("order", "sheet", "armor", "nerve", "log")
SMALLEST = (60, 12)
"""Below this, one pane shows at a time."""
WIDE = 160


class Board:
    def __init__(self) -> None:
        self.zoomed = ""
        self.only = ""  # The log is filtered to this tag.
        self.areas: dict[str, Area] = {}
        self.shows_moves = False
        self._scrolled: dict[str, int] = {}  # Panes that the GM has moved by hand.
        self._first: dict[str, int] = {}

    def follow(self) -> None:
        self._scrolled.clear()

    def zoom(self, by: int) -> None:
        stops = ("", *PANES)
        self.zoomed = stops[(stops.index(self.zoomed) + by) % len(stops)]

    def scroll(self, pane: str, rows: int) -> None:
        down = -rows if pane == "log" else rows
        self._scrolled[pane] = max(0, self._scrolled.get(pane, self._first.get(pane, 0)) + down)

    def page(self, direction: int) -> None:
        pane = self.zoomed or "log"
        height = self.areas[pane].height if pane in self.areas else 0
        self.scroll(pane, direction * max(1, height - 3))

    def pane_at(self, x: int, y: int) -> str:
        return next((pane for pane, area in self.areas.items() if area.holds(x, y)), "")

    def tag_at(self, scene: Scene, x: int, y: int) -> str:
        if self.pane_at(x, y) != "order":
            return ""
        area = self.areas["order"]
        people = scene.order[self._first["order"] :][: area.height - 2]
        return people[y - area.y - 1].tag if 0 < y - area.y <= len(people) else ""

    def draw(self, scene: Scene, width: int, height: int) -> Picture:
        self.areas, self.shows_moves = {}, False
        most = limits.COMBATANTS if self.zoomed else max(20, height // 2)
        self._lists = {"armor": lists.armor(scene, most), "nerve": lists.nerve(scene, most)}
        if self.zoomed or width < SMALLEST[0] or height < SMALLEST[1]:
            return self._pane(scene, self.zoomed or "order", Area(0, 0, width, height))
        arrange = _in_bands if width >= WIDE else _in_columns
        needs = {name: max(1, len(listing.rows)) + 2 for name, listing in self._lists.items()}
        needs["order"] = max(1, len(scene.order)) + 2
        areas = arrange(needs, width, height)
        panes = {name: self._pane(scene, name, area) for name, area in areas.items()}
        if width >= WIDE:
            top = beside(panes["order"], panes["armor"], panes["nerve"])
            return top + beside(panes["log"], panes["sheet"])
        return beside(
            panes["order"] + panes["log"], panes["sheet"] + panes["armor"] + panes["nerve"]
        )

    def _top_row(self, pane: str, total: int, height: int, focus: int) -> int:
        first = min(self._scrolled.get(pane, window(total, height, focus)), max(0, total - height))
        if pane in self._scrolled:
            self._scrolled[pane] = first
        self._first[pane] = first
        return first

    def _sheet_rows(self, scene: Scene, width: int) -> Picture:
        if scene.report and not scene.selected:
            return [row for items in scene.report for row in flow(items, width)]
        return sheet_rows(scene, scene.focus, width) if scene.focus else []

    def _pane(self, scene: Scene, pane: str, area: Area) -> Picture:
        self.areas[pane] = area
        width, height, lit = area.width - 4, max(1, area.height - 2), pane == self.zoomed
        if pane == "order":
            at = next((n for n, one in enumerate(scene.order) if one is scene.focus), 0)
            first = self._top_row(pane, len(scene.order), height, at)
            return order_pane(scene, first, area.width, area.height, lit)
        note = line()
        if pane == "log":
            rows, back = log_rows(scene, self.only, self._scrolled.get(pane, 0), width, height)
            self._scrolled[pane], title, more = back, "Roll log", f"↓{back}" if back else ""
            note = line(warn(f"only {scene.fight.names(self.only)}" if self.only else ""))
        elif pane == "sheet":
            title, rows, more = self._sheet(scene, width, height)
        else:
            listing = self._lists[pane]
            focus = listing.focus(scene) if pane == "armor" else 0
            first = self._top_row(pane, len(listing.rows), height, focus)
            title = "Armor" if pane == "armor" else "Morale & fear"
            empty = "Nobody wears any." if pane == "armor" else "Nothing to report."
            rows = listing.drawn(scene, first, width, height) or [*wrap(line(dim(empty)), width)]
            more = hidden_rows(first, height, len(listing.rows))
        return box(title, rows, area.width, area.height, note=note, more=more, lit=lit)

    def _sheet(self, scene: Scene, width: int, height: int) -> tuple[str, Picture, str]:
        rows = self._sheet_rows(scene, width)
        first = self._top_row("sheet", len(rows), height, 0)
        more = hidden_rows(first, height, len(rows))
        if scene.report and not scene.selected:
            filling, _ = extras(scene, None, width, height - len(rows))
            return "Sheet: what changed", rows[first:] + filling, more
        filling, self.shows_moves = extras(scene, scene.focus, width, height - len(rows))
        return (
            f"Sheet: {scene.focus.name}" if scene.focus else "Sheet",
            rows[first:] + filling,
            more,
        )


def _sheet_width(width: int) -> int:
    return max(width * 3 // 8, min(34, width * 17 // 40))


def _in_columns(needs: dict[str, int], width: int, height: int) -> dict[str, Area]:
    right = _sheet_width(width)
    left = width - right
    order = max(3, min(needs["order"], height * 3 // 5))
    # Sized without regard to whose sheet it is, so that the panes hold still from turn to turn.
    spare = height - max(height * 9 // 20, min(height - 6, 5))
    nerve = max(3, min(needs["nerve"], spare - min(needs["armor"], spare // 2)))
    armor = max(3, min(needs["armor"], spare - nerve))
    sheet = height - armor - nerve
    return {
        "order": Area(0, 0, left, order),
        "log": Area(0, order, left, height - order),
        "sheet": Area(left, 0, right, sheet),
        "armor": Area(left, sheet, right, armor),
        "nerve": Area(left, sheet + armor, right, nerve),
    }


def _in_bands(needs: dict[str, int], width: int, height: int) -> dict[str, Area]:
    top = min(max(needs["order"], needs["armor"], 5), height // 2)
    order, armor, sheet = width * 9 // 20, width // 4, _sheet_width(width)
    return {
        "order": Area(0, 0, order, top),
        "armor": Area(order, 0, armor, top),
        "nerve": Area(order + armor, 0, width - order - armor, top),
        "log": Area(0, top, width - sheet, height - top),
        "sheet": Area(width - sheet, top, sheet, height - top),
    }
