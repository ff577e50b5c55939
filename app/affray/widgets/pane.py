"""A bordered, scrolling pane of toned lines."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView

from affray.draw.cells import fit, width_of
from affray.panes.content import PaneContent, whole
from affray.widgets.host import host
from affray.widgets.lines import LEFT_BUTTON, Painted
from affray_rules.text import Line, Span, dim, line, strong


class Pane(Painted, ScrollView, can_focus=False):
    """It keeps its content's focus in view, until the user scrolls it."""

    def __init__(
        self,
        content: Callable[[int, int], PaneContent],
        id: str | None = None,
        clicked: Callable[[int], object] | None = None,
    ) -> None:
        """`content` takes the width and height, and `clicked` a row."""
        super().__init__(id=id)
        self._make_content, self._clicked = content, clicked
        self._content = whole("", [])
        self._edges: object = None
        self._following, self._placing = True, False

    @property
    def room(self) -> Size:
        """The scrollbar has a column of its own, whether or not it shows."""
        width, height = self.content_size
        return Size(max(1, width - 1), max(1, height))

    @property
    def first_row(self) -> int:
        return round(self.scroll_y)

    def follow(self) -> None:
        self._following = True

    def page(self, direction: int) -> None:
        self.scroll_to(y=self.first_row + direction * max(1, self.room.height - 1), animate=False)

    def draw(self) -> None:
        width, height = self.room
        self._content = content = self._make_content(width, height)
        self._set_length(Size(width, content.length))
        top = content.focus - (height - 1) // 2 if self._following else self.first_row
        self.place_at(top)

    def _set_length(self, size: Size) -> None:
        """Resize the scrollbar. The screen is laid out again only if it comes or goes."""
        if (size.height > self.room.height) == self.show_vertical_scrollbar:
            self.set_reactive(ScrollView.virtual_size, size)
            self.vertical_scrollbar.window_virtual_size = size.height
        else:
            self.virtual_size = size

    def place_at(self, top: int) -> None:
        self._placing = True
        self.scroll_target_y = self.scroll_y = max(
            0, min(top, self._content.length - self.room.height)
        )
        self._placing = False
        self._show_rows()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self.vertical_scrollbar.position = new_value
        if not self._placing:
            self._following &= self.room.height >= self._content.length
            self._show_rows()

    def _show_rows(self) -> None:
        content, first, (width, height) = self._content, self.first_row, self.room
        self.paint([fit(row, width) for row in content.rows(first, height)])
        edges = (content.title, content.note, content.foot, self.out_of_view(), width)
        if edges != self._edges:
            self._edges = edges
            self.set_class(not content.foot, "-foot-right")
            self.border_title = self._edge(line(strong(content.title)), content.note)
            self.border_subtitle = self._edge(content.foot, line(dim(self.out_of_view())))

    def out_of_view(self) -> str:
        above = self.first_row
        below = self._content.length - above - self.room.height
        return " ".join(
            f"{arrow}{rows}" for arrow, rows in (("↑", above), ("↓", below)) if rows > 0
        )

    def _edge(self, left: Line, right: Line) -> Content:
        """A border has one label, so one that reaches both ends brings its own piece of border."""
        room = self.outer_size.width - 6
        between = room - width_of(left) - width_of(right) - 2
        if left and right and between > 0:
            left = line(left, Span(f" {'─' * between} ", "border"), right)
        return host(self).colours.content(left or right)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        inside = event.get_content_offset(self)
        row = self.first_row + inside.y if inside else self._content.length
        if self._clicked and event.button == LEFT_BUTTON and row < self._content.length:
            host(self).do_next(partial(self._clicked, row))
