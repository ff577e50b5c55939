"""The list of saved fights, filtered by typing, with a preview below it."""

from collections.abc import Iterable
from functools import cache

from textual import on
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import DataTable, Input

from affray import routes
from affray.draw.cells import wrap_all
from affray.panes import previews
from affray.panes.content import PaneContent, whole
from affray.screens.base import LIST_MOVES, AffrayScreen
from affray.screens.opening import to_play, to_review
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray.widgets.tables import LineTable
from affray_rules.text import Line, Span, dim, line, strong
from affray_saves import catalog
from affray_saves.catalog import Listed

PAGE = 60
"""So many rows are put in the table at a time, since each costs a little."""


class FightsScreen(AffrayScreen):
    STATUS_ROWS = 0
    AUTO_FOCUS = "Input"
    BINDINGS = [
        ("escape", "clear"),
        Binding("tab", "review", priority=True),
        *LIST_MOVES,
    ]

    def __init__(self, route: routes.Fights) -> None:
        super().__init__()
        self._filter = Input(placeholder="Type to filter", compact=True, id="filter")
        self._table = LineTable("Newest first", id="fights", has_a_cursor=True)
        self._preview = Pane(self._preview_content, "preview")
        self._all: list[Listed] = []
        self._found: list[Listed] = []
        self._preview_of = cache(previews.saved_fight)

    def body(self) -> Iterable[Widget]:
        return self._table, self._preview, self._filter

    def header(self, width: int) -> tuple[Line, Line]:
        count = f"{len(self._found)} of {len(self._all)}" if self._filter.value else ""
        return line(strong("Saved fights")), line(count)

    def hints(self) -> list[Hint]:
        return [
            ("a-z", "filter"),
            ("↑↓", "move"),
            ("tab", "review"),
            ("enter", "open"),
            ("escape", "back"),
        ]

    @property
    def _chosen(self) -> Listed | None:
        return next(iter(self._found[self._table.cursor_row :]), None)

    def on_screen_resume(self) -> None:
        self._all = catalog.saved_fights()
        self._preview_of.cache_clear()
        self._list(self._table.cursor_row)

    def refit(self) -> None:
        self._list(self._table.cursor_row)

    @on(Input.Changed)
    def _filtered(self) -> None:
        self._list(0)

    def _list(self, at: int) -> None:
        self._found = catalog.matching(self._all, self._filter.value)
        # On a narrow screen, the preview says which game, and who fought.
        kept = range(6) if self.app.size.width >= 110 else (0, 2, 3, 4)
        rows = [[_cells(fight)[n] for n in kept] for fight in self._found[: at + PAGE]]
        self._table.show([catalog.HEADINGS[n] for n in kept], rows)
        self._table.move_cursor(row=at)
        self._highlighted()

    @on(DataTable.RowHighlighted)
    def _highlighted(self) -> None:
        table = self._table
        if table.row_count < len(self._found) and table.cursor_row > table.row_count - 12:
            self._list(table.cursor_row)
        self._preview.follow()
        self._preview.redraw()
        self.redraw()

    def _preview_content(self, width: int, height: int) -> PaneContent:
        said = self._preview_of(self._chosen) if self._chosen else [line(dim("No fight matches."))]
        return whole("Preview", wrap_all(said, width))

    def action_move(self, rows: int) -> None:
        self._table.move_cursor(row=max(0, self._table.cursor_row + rows))

    def action_clear(self) -> None:
        if self._filter.value:
            self._filter.clear()
        else:
            self.host.go_back()

    def action_review(self) -> None:
        if fight := self._chosen:
            self.host.do_next(lambda: self.host.open(to_review(fight)))

    @on(Input.Submitted)
    @on(DataTable.RowSelected)
    def _open(self) -> None:
        if fight := self._chosen:
            self.host.do_next(lambda: self.host.open(to_play(fight)))


def _cells(fight: Listed) -> list[Line]:
    summary = fight.summary
    outcome = "bad" if not summary else "warn" if summary.outcome == "in progress" else ""
    tones = ("strong", "", "dim", "", outcome, "dim")
    return [line(Span(*cell)) for cell in zip(fight.cells(), tones, strict=True)]
