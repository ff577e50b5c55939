"""What a pane is asked to show."""

from collections.abc import Callable
from typing import NamedTuple

from affray.draw.cells import Picture
from affray_rules.text import Line


class PaneContent(NamedTuple):
    """A pane's title and rows. Only the rows in view are made, so a long list costs little."""

    title: str
    length: int
    rows: Callable[[int, int], Picture]  # Takes the first row wanted, and how many.
    focus: int = 0  # The row to keep in view.
    note: Line = ()  # Shown in the top border, opposite the title.
    foot: Line = ()  # Shown in the bottom border.


def content_from_rows(title: str, rows: Picture, focus: int = 0, note: Line = ()) -> PaneContent:
    """Make a pane's content out of rows that have all been drawn already."""

    def some_rows(first: int, count: int) -> Picture:
        return rows[first : first + count]

    return PaneContent(title, len(rows), some_rows, focus, note)
