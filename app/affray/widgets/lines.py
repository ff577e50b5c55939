"""Widgets that paint toned lines through Textual's Line API, and only the rows that change."""

from collections.abc import Callable
from functools import lru_cache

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


class _Frame:
    """A widget's border, as Textual drew it, with each row that has been set into it."""

    def __init__(self, widget: Widget, render: Callable[[Region], list[Strip]]) -> None:
        gutter, outer, (width, height) = widget.gutter, widget.outer_size, widget.size
        *self.top, first = render(Region(0, 0, outer.width, gutter.top + 1))
        self.bottom = render(Region(0, gutter.top + height, outer.width, gutter.bottom))
        left, right = first.crop(0, gutter.left), first.crop(gutter.left + width, outer.width)
        style, filters = host(widget).colours.on(widget.rich_style), widget.get_line_filters()
        _, background = widget.background_colors

        @lru_cache(maxsize=256)
        def around(row: Line) -> Strip:
            inside = _strip(row, width, style)
            for each in filters:
                inside = inside.apply_filter(each, background)
            return Strip([*left, *inside, *right], outer.width)

        self.around = around


def _strip(row: Line, width: int, style: Callable[[str], Style]) -> Strip:
    return Strip([Segment(text, style(tone)) for text, tone in fit(row, width)], width)


class Painted(Widget):
    ALLOW_SELECT = False
    picture: Picture = []
    _framed: tuple[object, _Frame] | None = None

    _drawn_at = Size(0, 0)

    def redraw(self) -> None:
        """Make the picture anew."""
        if self.size.width:
            self._drawn_at = self.size
            self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def on_resize(self) -> None:
        if self.size != self._drawn_at:
            self.redraw()

    def paint(self, picture: Picture) -> None:
        old, self.picture = self.picture, picture
        rows = range(max(len(old), len(picture)))
        if changed := [y for y in rows if old[y : y + 1] != picture[y : y + 1]]:
            self.refresh(Region(0, changed[0], self.size.width, changed[-1] - changed[0] + 1))

    def row_at(self, y: int) -> Line:
        return self.picture[y] if y < len(self.picture) else ()

    def render_line(self, y: int) -> Strip:
        return _strip(self.row_at(y), self.size.width, host(self).colours.on(self.rich_style))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Set the rows into a border that Textual drew once, which halves a step's paint."""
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
        if not self._framed or self._framed[0] != looks:
            self._framed = looks, _Frame(self, super().render_lines)
        frame = self._framed[1]
        rows = [
            *frame.top,
            *(frame.around(self.row_at(y)) for y in range(self.size.height)),
            *frame.bottom,
        ]
        return [row.crop(crop.x, crop.right) for row in rows[crop.y : crop.bottom]]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._framed = None


class Drawing(Painted):
    """Shows whatever a function makes of its width and height."""

    def __init__(self, draw: Callable[[int, int], Picture], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def draw(self) -> None:
        self.paint(self._draw(*self.size))


class KeyBar(Drawing):
    """The footer. It drops hints from the end to fit, but keeps the last two."""

    def __init__(self, hints: Callable[[], list[Hint]]) -> None:
        super().__init__(self._row)
        self._hints = hints
        self._ends: list[tuple[int, str]] = []

    def _row(self, width: int, height: int) -> Picture:
        shown = [
            (key, line(" ", Span(keys.key_label(key), "key"), f" {words} "))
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
