"""A bordered, scrolling pane of toned lines."""

from collections.abc import Callable
from functools import partial

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView

from affray.draw.cells import fit, width_of
from affray.panes.content import PaneContent, content_from_rows
from affray.widgets.host import host
from affray.widgets.lines import LEFT_BUTTON, Painted
from affray_rules.text import Line, Span, dim, line, strong

AROUND_A_LABEL = 6
"""The columns of a border that Textual keeps for its corners, and for padding its label."""


class Pane(Painted, ScrollView, can_focus=False):
    """A pane that keeps its content's focus in view, until the user scrolls it."""

    def __init__(
        self,
        content: Callable[[int, int], PaneContent],
        id: str | None = None,
        clicked: Callable[[int], object] | None = None,
    ) -> None:
        """Show what `content` makes for a width and a height. `clicked` takes a row's number."""
        super().__init__(id=id)
        self._make_content = content
        self._clicked = clicked
        self._content = content_from_rows("", [])
        self._labelled_with: object = None  # All that the border's labels were last made from.
        self._is_following = True  # Whether it scrolls to keep the content's focus in view.
        self._is_placing = False  # Whether it is scrolling itself, and not being scrolled.

    @property
    def room(self) -> Size:
        """Return the size left for rows. A column is kept for the scrollbar, shown or not."""
        width, height = self.content_size
        return Size(max(1, width - 1), max(1, height))

    @property
    def first_row(self) -> int:
        """Return the number of the top row in view."""
        return round(self.scroll_y)

    def follow(self) -> None:
        """Go back to keeping the content's focus in view, from the next redraw."""
        self._is_following = True

    def page(self, direction: int) -> None:
        """Scroll down a page, or up if the direction is -1."""
        self.scroll_to(y=self.first_row + direction * max(1, self.room.height - 1), animate=False)

    def draw(self) -> None:
        width, height = self.room
        self._content = self._make_content(width, height)
        self._set_length(Size(width, self._content.length))
        if self._is_following:
            self.place_at(self._content.focus - (height - 1) // 2)
        else:
            self.place_at(self.first_row)

    def _set_length(self, size: Size) -> None:
        """Resize the scrollbar, and have the screen laid out again only when it first comes.

        From then on it stays, and is blank while there is nothing to scroll.
        """
        if size.height > self.room.height and not self.show_vertical_scrollbar:
            self.styles.overflow_y = "scroll"
            self.virtual_size = size
        else:
            self.set_reactive(ScrollView.virtual_size, size)
            self.vertical_scrollbar.window_virtual_size = size.height

    def place_at(self, top: int) -> None:
        """Scroll so that this row is at the top, or as near as it can be."""
        self._is_placing = True
        lowest_top = self._content.length - self.room.height
        self.scroll_target_y = self.scroll_y = max(0, min(top, lowest_top))
        self._is_placing = False
        self._show_rows()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self.vertical_scrollbar.position = new_value
        if not self._is_placing:
            if self._content.length > self.room.height:
                self._is_following = False
            self._show_rows()

    def _show_rows(self) -> None:
        """Paint the rows in view, and bring the border's labels up to date."""
        content = self._content
        width, height = self.room
        self.paint([fit(row, width) for row in content.rows(self.first_row, height)])
        out_of_view = self.out_of_view()
        labels = (content.title, content.note, content.foot, out_of_view, width)
        if labels != self._labelled_with:
            self._labelled_with = labels
            self.set_class(not content.foot, "-foot-right")
            self.border_title = self._border_label(line(strong(content.title)), content.note)
            self.border_subtitle = self._border_label(content.foot, line(dim(out_of_view)))

    def out_of_view(self) -> str:
        """Say how many rows are out of view above and below, such as `↑3 ↓12`."""
        above = self.first_row
        below = self._content.length - above - self.room.height
        counts = []
        if above > 0:
            counts.append(f"↑{above}")
        if below > 0:
            counts.append(f"↓{below}")
        return " ".join(counts)

    def _border_label(self, left: Line, right: Line) -> Content:
        """Make a label with text at each end, or only the left one if both do not fit.

        A border can have only one label, so this one brings its own piece of border in between.
        """
        room = self.outer_size.width - AROUND_A_LABEL
        between = room - width_of(left) - width_of(right) - 2  # Less a space on each side.
        if not left:
            label = right
        elif right and between > 0:
            label = line(left, Span(f" {'─' * between} ", "border"), right)
        else:
            label = left
        return host(self).colours.content(label)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        inside = event.get_content_offset(self)
        if inside is None or not self._clicked or event.button != LEFT_BUTTON:
            return
        row = self.first_row + inside.y
        if row < self._content.length:
            host(self).do_next(partial(self._clicked, row))
