"""Widgets that paint toned lines through Textual's Line API, and only the rows that change."""

from collections.abc import Callable
from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from affray import keys
from affray.draw.cells import Picture, fit, width_of
from affray.widgets.host import host
from affray_rules.text import Line, Span, line

Hint = tuple[str, str]
"""A key, and a word for what it does."""
LEFT_BUTTON = 1
HINTS_ALWAYS_KEPT = 2
"""So many of the last hints stay in the footer, however narrow it is."""


class _Frame:
    """A widget's border as Textual drew it, kept so that new rows can be set into it."""

    def __init__(self, widget: Widget, render: Callable[[Region], list[Strip]]) -> None:
        gutter = widget.gutter
        outer_width = widget.outer_size.width
        width, height = widget.size
        # The first row inside the border is rendered too, for the border's two sides.
        *self.top, first_row = render(Region(0, 0, outer_width, gutter.top + 1))
        self.bottom = render(Region(0, gutter.top + height, outer_width, gutter.bottom))
        left = first_row.crop(0, gutter.left)
        right = first_row.crop(gutter.left + width, outer_width)
        style = host(widget).colours.styler(widget.rich_style)
        line_filters = widget.get_line_filters()
        _, background = widget.background_colors

        @lru_cache(maxsize=256)
        def enclose(row: Line) -> Strip:
            """Render a row between the two sides of the border."""
            inside = _to_strip(row, width, style)
            for line_filter in line_filters:
                inside = inside.apply_filter(line_filter, background)
            return Strip([*left, *inside, *right], outer_width)

        self.enclose = enclose


def _to_strip(row: Line, width: int, style: Callable[[str], Style]) -> Strip:
    return Strip([Segment(text, style(tone)) for text, tone in fit(row, width)], width)


class Painted(Widget):
    """A widget that shows a picture. A subclass makes the picture in `draw`."""

    ALLOW_SELECT = False
    picture: Picture = []
    _frame: _Frame | None = None
    _frame_looks: object = None  # All that the frame depended on when it was drawn.
    _drawn_at = Size(0, 0)

    def redraw(self) -> None:
        """Make the picture anew. A widget that has no size yet does so when it gets one."""
        self._drawn_at = self.size
        if self.size.width:
            self.draw()

    def draw(self) -> None:
        """Make a picture for the widget's present size, and pass it to `paint`."""
        raise NotImplementedError

    def on_resize(self) -> None:
        if self.size != self._drawn_at:
            self.redraw()

    def paint(self, picture: Picture) -> None:
        """Show a picture, refreshing only from the first row that has changed to the last."""
        old = self.picture
        self.picture = picture
        changed = [y for y, (was, now) in enumerate(zip_longest(old, picture)) if was != now]
        if changed:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def row_at(self, y: int) -> Line:
        """Return the row to show at a height in the widget, which is empty below the picture."""
        return self.picture[y] if y < len(self.picture) else ()

    def render_line(self, y: int) -> Strip:
        style = host(self).colours.styler(self.rich_style)
        return _to_strip(self.row_at(y), self.size.width, style)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Set the rows into a border that Textual drew once, which halves the time to paint."""
        if not self.size:
            return super().render_lines(crop)
        self.on_resize()  # The event comes only after this paint, which would be blank.
        looks = (
            self.outer_size,
            self.border_title,
            self.border_subtitle,
            self.classes,
            host(self).colours,
        )
        if self._frame is None or self._frame_looks != looks:
            self._frame = _Frame(self, super().render_lines)
            self._frame_looks = looks
        frame = self._frame
        rows = [
            *frame.top,
            *(frame.enclose(self.row_at(y)) for y in range(self.size.height)),
            *frame.bottom,
        ]
        return [row.crop(crop.x, crop.right) for row in rows[crop.y : crop.bottom]]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._frame = None


class Drawing(Painted):
    """A widget that shows whatever picture a function makes for its width and height."""

    def __init__(self, draw: Callable[[int, int], Picture], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def draw(self) -> None:
        self.paint(self._draw(*self.size))


class KeyBar(Drawing):
    """The footer of key hints, which can be clicked. It drops the later ones to fit."""

    def __init__(self, hints: Callable[[], list[Hint]]) -> None:
        super().__init__(self._draw_hints)
        self._hints = hints
        self._ends: list[tuple[int, str]] = []  # The column at which each hint ends, and its key.

    def _draw_hints(self, width: int, height: int) -> Picture:
        hints = [
            (key, line(" ", Span(keys.key_label(key), "key"), f" {words} "))
            for key, words in self._hints()
            if key
        ]
        while len(hints) > HINTS_ALWAYS_KEPT and sum(width_of(hint) for _, hint in hints) > width:
            del hints[-HINTS_ALWAYS_KEPT - 1]
        row: Line = ()
        self._ends = []
        for key, hint in hints:
            row += hint
            self._ends.append((width_of(row), key))
        return [row]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        key = next((key for end, key in self._ends if event.x < end), "")
        if event.button == LEFT_BUTTON and (len(key) == 1 or key in keys.NAMED_KEYS):
            host(self).type_key(key)
