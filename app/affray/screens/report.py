"""A report that is too long for a notice."""

from collections.abc import Iterable

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from affray import routes
from affray.draw.cells import harmless, wrap_all
from affray.screens.reading import ReadingScreen
from affray.widgets.lines import Hint
from affray_rules.text import Line, line, strong

MOST_LINES = 1_000


class ReportScreen(ReadingScreen):
    """Shows lines of plain text as paragraphs, and cuts a very long report short."""

    BINDINGS = [("d", "details")]

    def __init__(self, route: routes.Report) -> None:
        super().__init__()
        self._heading = route.title
        self._details = route.details
        self._lines = list(route.lines)
        more = len(self._lines) - MOST_LINES
        if more > 1:
            self._lines[MOST_LINES:] = [f"and {more:,} more lines"]

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong(self._heading)), ()

    def hints(self) -> list[Hint]:
        return [*([("d", "details")] if self._details else []), *super().hints()]

    def body(self) -> Iterable[Widget]:
        width, height = self.app.size
        rows = len(wrap_all(map(line, self._lines[:height]), width - 2))
        fits_only_unspaced = rows <= height - 2 < rows + len(self._lines) - 1
        between = "\n" if fits_only_unspaced else "\n\n"
        text = Static(Content(between.join(map(harmless, self._lines))))
        text.styles.padding = (0, 1)
        yield VerticalScroll(text)

    def action_details(self) -> None:
        if self._details:
            self.host.open(routes.Report(self._heading, self._details))
