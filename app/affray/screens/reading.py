"""A screen that is only read, and scrolls if it has to."""

from textual.containers import VerticalScroll

from affray.screens.base import AffrayScreen
from affray.widgets.lines import Hint


class ReadingScreen(AffrayScreen):
    """The base of the screens whose body is one `VerticalScroll`, which j and k also move."""

    STATUS_ROWS = 0
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS = [("escape,q", "back"), ("j", "scroll_by_rows(1)"), ("k", "scroll_by_rows(-1)")]

    def hints(self) -> list[Hint]:
        return [("↑↓", "scroll"), ("escape", "back")]

    def action_scroll_by_rows(self, rows: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=rows, animate=False)
