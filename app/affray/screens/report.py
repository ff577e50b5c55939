"""A report that is too long for a notice."""

from collections.abc import Iterable

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from affray import routes
from affray.draw.cells import harmless
from affray.screens.reading import ReadingScreen
from affray_rules.text import Line, line, strong

MOST_LINES = 1_000


class ReportScreen(ReadingScreen):
    """Shows lines of plain text as paragraphs, and cuts a very long report short."""

    def __init__(self, route: routes.Report) -> None:
        super().__init__()
        self._heading = route.title
        self._lines = list(route.lines)
        more = len(self._lines) - MOST_LINES
        if more > 1:
            self._lines[MOST_LINES:] = [f"and {more:,} more lines"]

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong(self._heading)), ()

    def body(self) -> Iterable[Widget]:
        text = Static(Content("\n\n".join(map(harmless, self._lines))))
        text.styles.padding = (0, 1)
        yield VerticalScroll(text)
