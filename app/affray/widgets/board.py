"""The five panes together. The stylesheet arranges them, and their rows decide their heights."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.reactive import reactive
from textual.widget import Widget

from affray.panes import lists
from affray.panes.content import PaneContent
from affray.panes.log import log_rows
from affray.panes.order import order_pane, with_rows
from affray.panes.sheet import sheet_pane
from affray.panes.view import FightView
from affray.widgets.log import LogPane
from affray.widgets.pane import Pane
from affray_rules import limits
from affray_rules.engine.fight import Combatant
from affray_rules.text import Line, line, warn

PANES = ("order", "sheet", "armor", "nerve", "log")
SMALLEST = (60, 12)
"""Below this, one pane shows at a time."""
WIDE = 160
AROUND = 4
"""The rows of the screen that are not the board's."""


class Board(Widget):
    wide = reactive(False, recompose=True)

    def __init__(
        self, view: FightView, clicked: Callable[[str], object], after: Callable[[], None]
    ) -> None:
        """`clicked` takes a tag. `after` is called when the sheet has been laid out anew."""
        super().__init__()
        self.zoomed = ""
        self.only = ""  # The log is filtered to this tag.
        self.shows_moves = False
        self._clicked, self._after = clicked, after
        self._panes: dict[str, Pane] = {}
        self._groups: dict[Widget, tuple[Pane, ...]] = {}
        self._alone, self._given = "", dict[str, int]()
        self.set_reactive(Board.wide, self.app.size.width >= WIDE)
        self._take(view)

    def compose(self) -> ComposeResult:
        order, sheet, armor, nerve, log = panes = (
            Pane(self._order, "order", self._click),
            Pane(self._sheet, "sheet"),
            Pane(lambda width, _: self._armor.pane(self._view, width), "armor"),
            Pane(lambda width, _: self._nerve.pane(self._view, width), "nerve"),
            LogPane(lambda *size: log_rows(self._view, self.only, *size), self._filter, "Roll log"),
        )
        self._panes, self._alone = dict(zip(PANES, panes, strict=True)), ""
        self._given = {}
        if self.wide:
            upper, lower = (order, armor, nerve), (log, sheet)
            self._groups = {
                Horizontal(*upper, id="upper"): upper,
                Horizontal(*lower, id="lower"): lower,
            }
        else:
            left, right = (order, log), (sheet, armor, nerve)
            self._groups = {Vertical(*left): left, Vertical(*right, id="right"): right}
        self._arrange()
        return iter(self._groups)

    def on_resize(self) -> None:
        self.wide = self.app.size.width >= WIDE
        self.show(self._view)

    def show(self, view: FightView) -> None:
        self._take(view)
        self._arrange()
        for pane in self._panes.values():
            pane.redraw()

    def _take(self, view: FightView) -> None:
        width, height = self.app.size.width, self.app.size.height - AROUND
        self._view, self._height = view, height
        self._single = self.zoomed or (
            "order" if width < SMALLEST[0] or height < SMALLEST[1] else ""
        )
        share = height if self._single else height // 2 if self.wide else height * 3 // 5
        self._people, self._fallen = with_rows(
            view, limits.COMBATANTS if self.zoomed else share - 2
        )
        self._armor, self._nerve = lists.armor(view), lists.nerve(view)

    def _heights(self) -> dict[str, int]:
        """Without regard to whose sheet is showing, so that the panes hold still between turns."""
        order = max(1, len(self._people) + bool(self._fallen)) + 2
        armor, nerve = (max(1, len(each.rows)) + 2 for each in (self._armor, self._nerve))
        height = self._height
        if self.wide:
            return {"upper": min(max(order, armor, 5), height // 2)}
        spare = height - max(height * 9 // 20, min(height - 6, 5))
        nerve = max(3, min(nerve, spare - min(armor, spare // 2)))
        armor = max(3, min(armor, spare - nerve))
        return {"order": max(3, min(order, height * 3 // 5)), "armor": armor, "nerve": nerve}

    def _arrange(self) -> None:
        if self._single != self._alone:
            self._alone = self._single
            for group, panes in self._groups.items():
                for pane in panes:
                    pane.display = self._single in ("", pane.id)
                group.display = any(pane.display for pane in panes)
        heights = {} if self._single else self._heights()
        if heights != self._given:  # Setting a height has the whole screen laid out again.
            self._given = heights
            for each in (*self._panes.values(), *self._groups):
                each.styles.height = heights.get(each.id or "")
        looks = {
            "-single": self._single,
            "-zoomed": self.zoomed,
            "-cramped": self.app.size.width <= 90,
            "-wide": self.wide,
        }
        self.update_classes({name: bool(applies) for name, applies in looks.items()})

    def _order(self, width: int, height: int) -> PaneContent:
        return order_pane(self._view, self._people, self._fallen, width)

    def _sheet(self, width: int, height: int) -> PaneContent:
        content, shows_moves = sheet_pane(self._view, width, height)
        if shows_moves != self.shows_moves:
            self.shows_moves = shows_moves
            self.call_later(self._after)
        return content

    def _filter(self) -> Line:
        return line(warn(f"only {self._view.fight.names(self.only)}" if self.only else ""))

    def _click(self, row: int) -> None:
        if row < len(self._people):
            self._clicked(self._people[row].tag)

    def in_view(self) -> list[Combatant]:
        """Those whose rows are showing in Turn order."""
        order = self._panes["order"]
        return self._people[order.first_row :][: order.room.height]

    def follow(self) -> None:
        for pane in self._panes.values():
            pane.follow()

    def zoom(self, by: int) -> None:
        stops = ("", *PANES)
        self.zoomed = stops[(stops.index(self.zoomed) + by) % len(stops)]
        self.shows_moves = False

    def page(self, direction: int) -> None:
        self._panes[self._single or "log"].page(direction)
