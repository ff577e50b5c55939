"""The roll log's pane, whose text can be selected and copied."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.selection import Selection
from textual.strip import Strip

from affray.draw.cells import Picture, harmless
from affray.panes.content import PaneContent, content_from_rows
from affray.panes.log import RECENT
from affray.widgets.host import host
from affray.widgets.lines import LEFT_BUTTON
from affray.widgets.pane import Pane
from affray_rules.text import Line, Span, line, plain

FIRST_ROWS = 200
"""So many rows are laid out at first, and twice as many each time their top comes into view."""


class LogPane(Pane):
    """A pane that stays at the end of a log, and lays out earlier rows as it is scrolled up."""

    ALLOW_SELECT = True

    def __init__(
        self,
        rows: Callable[[int, int], Picture],
        note: Callable[[], Line],
        title: str,
        focus: Callable[[], int | None] = lambda: None,
        row_clicked: Callable[[int, bool], None] = lambda row, is_a_right_click: None,
    ) -> None:
        """Show a log. `rows` takes the width, and how many of the last rows are wanted.

        `focus` gives a row to keep in view, in place of the last.
        """
        super().__init__(self._log_content, id="log")
        self._last_rows = rows
        self._note = note
        self._title = title
        self._focus = focus
        self._row_clicked = row_clicked
        self._rows: Picture = []
        self._rows_wanted = FIRST_ROWS

    def _log_content(self, width: int, height: int) -> PaneContent:
        rows = self._last_rows(width, self._rows_wanted)
        if rows != self._rows and self.text_selection:
            self.screen.clear_selection()
        self._rows = rows
        focus = self._focus()
        return content_from_rows(
            self._title, rows, len(rows) if focus is None else focus, self._note()
        )

    def on_click(self, event: events.Click) -> None:
        inside = event.get_content_offset(self)
        is_a_right_click = event.button != LEFT_BUTTON
        # The left button selects text, except while some row is being picked.
        if inside is None or not (is_a_right_click or self._focus() is not None):
            return
        row = self.first_row + inside.y
        if row < len(self._rows):
            host(self).do_next(partial(self._row_clicked, row, is_a_right_click))

    def follow(self) -> None:
        super().follow()
        self._rows_wanted = FIRST_ROWS

    def out_of_view(self) -> str:
        below = len(self._rows) - self.first_row - self.room.height
        return f"↓{below}" if below > 0 else ""

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        may_have_earlier_rows = len(self._rows) >= self._rows_wanted
        if may_have_earlier_rows and new_value < self.room.height:
            self._lay_out_earlier_rows()

    def _lay_out_earlier_rows(self) -> None:
        """Lay out twice as many rows, and keep the same ones in view."""
        old_length = len(self._rows)
        old_top = self.first_row
        self._rows_wanted *= 2
        self.redraw()
        self.place_at(old_top + len(self._rows) - old_length)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        text = selection.extract("\n".join(harmless(plain(row)) for row in self._rows))
        return text.replace(RECENT.text, " "), "\n"

    def row_at(self, y: int) -> Line:
        row = super().row_at(y)
        selection = self.text_selection
        span = selection.get_span(self.first_row + y) if selection else None
        return _highlight(row, *span) if span else row

    def render_line(self, y: int) -> Strip:
        """Render a row with the offsets by which Textual finds the letter under the mouse."""
        return super().render_line(y).apply_offsets(0, self.first_row + y)


def _highlight(row: Line, start: int, end: int) -> Line:
    """Show a row's letters from `start` to `end` as selected. An `end` of -1 is the row's end."""
    letters = [Span(letter, tone) for text, tone in row for letter in text]
    if end < 0:
        end = len(plain(row).rstrip())
    chosen = Span(plain(tuple(letters[start:end])), "copied")
    return line(*letters[:start], chosen, *letters[max(start, end) :])
