"""Widgets that paint toned lines through Textual's Line API, and only the rows that change."""

from collections.abc import Callable

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from affray import keys
from affray.draw.cells import Picture, fit, width_of
from affray.widgets.host import host
from affray_rules.text import Line, Span, line

Hint = tuple[str, str]
"""A key, and a word for what it does."""
LEFT_BUTTON = 1


class Painted(Widget):
    ALLOW_SELECT = False
    picture: Picture = []

    def paint(self, picture: Picture) -> None:
        old, self.picture = self.picture, picture
        rows = range(max(len(old), len(picture)))
        if changed := [y for y in rows if old[y : y + 1] != picture[y : y + 1]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def strip_of(self, row: Line) -> Strip:
        style, base, width = host(self).colours.style, self.rich_style, self.size.width
        return Strip([Segment(text, style(tone, base)) for text, tone in fit(row, width)], width)

    def render_line(self, y: int) -> Strip:
        return self.strip_of(self.picture[y] if y < len(self.picture) else ())


class Drawing(Painted):
    """Shows whatever a function makes of its width and height."""

    def __init__(self, draw: Callable[[int, int], Picture], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def redraw(self) -> None:
        if self.size.width:
            self.paint(self._draw(*self.size))

    def on_resize(self) -> None:
        self.redraw()


class KeyBar(Drawing):
    """The footer. It drops hints from the end to fit, but keeps the last two."""

    def __init__(self, hints: Callable[[], list[Hint]]) -> None:
        super().__init__(self._row)
        self._hints = hints
        self._ends: list[tuple[int, str]] = []

    def _row(self, width: int, height: int) -> Picture:
        shown = [
            (key, line(" ", Span(keys.shown(key), "key"), f" {words} "))
            for key, words in self._hints()
            if key
        ]
        while len(shown) > 2 and sum(width_of(hint) for _, hint in shown) > width:
            del shown[-3]
        row: Line = ()
        self._ends = []
        for key, hint in shown:
            row += hint
            self._ends.append((width_of(row), key))
        return [row]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        key = next((key for end, key in self._ends if event.x < end), "")
        if event.button == LEFT_BUTTON and (len(key) == 1 or key in keys.NAMED_KEYS):
            host(self).type_key(key)
