"""The roll log's pane, whose text can be selected and copied."""

from collections.abc import Callable

from textual.selection import Selection
from textual.strip import Strip

from affray.draw.cells import Picture, harmless
from affray.panes.content import PaneContent, whole
from affray.panes.log import RECENT
from affray.widgets.pane import Pane
from affray_rules.text import Line, Span, line, plain

FIRST_ROWS = 200
"""So many rows are laid out at first, and twice as many each time their top comes into view."""


class LogPane(Pane):
    ALLOW_SELECT = True

    def __init__(
        self, rows: Callable[[int, int], Picture], note: Callable[[], Line], title: str
    ) -> None:
        """`rows` takes the width, and how many of the last rows are wanted."""
        super().__init__(self._latest, id="log")
        self._last_rows, self._note, self._title = rows, note, title
        self._rows: Picture = []
        self._most = FIRST_ROWS

    def _latest(self, width: int, height: int) -> PaneContent:
        rows = self._last_rows(width, self._most)
        if rows != self._rows and self.text_selection:
            self.screen.clear_selection()
        self._rows = rows
        return whole(self._title, rows, focus=len(rows), note=self._note())

    def follow(self) -> None:
        super().follow()
        self._most = FIRST_ROWS

    def out_of_view(self) -> str:
        below = len(self._rows) - self.first_row - self.room.height
        return f"↓{below}" if below > 0 else ""

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value < self.room.height and len(self._rows) == self._most:
            had, top = len(self._rows), self.first_row
            self._most *= 2
            self.redraw()
            self.place_at(top + len(self._rows) - had)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        text = selection.extract("\n".join(harmless(plain(row)) for row in self._rows))
        return text.replace(RECENT.text, " "), "\n"

    def row_at(self, y: int) -> Line:
        selection, row = self.text_selection, super().row_at(y)
        span = selection.get_span(self.first_row + y) if selection else None
        return _marked(row, *span) if span else row

    def render_line(self, y: int) -> Strip:
        """Textual asks for a line by itself to learn which letter is under the mouse."""
        return super().render_line(y).apply_offsets(0, self.first_row + y)


def _marked(row: Line, start: int, end: int) -> Line:
    letters = [Span(letter, tone) for text, tone in row for letter in text]
    end = len(plain(row).rstrip()) if end < 0 else end
    chosen = Span(plain(tuple(letters[start:end])), "copied")
    return line(*letters[:start], chosen, *letters[max(start, end) :])
