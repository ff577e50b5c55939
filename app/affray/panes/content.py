"""What a pane is asked to show."""

from collections.abc import Callable
from typing import NamedTuple

from affray.draw.cells import Picture
from affray_rules.text import Line


class PaneContent(NamedTuple):
    """Only the rows in view are made, so a long list costs little."""

    title: str
    length: int
    rows: Callable[[int, int], Picture]  # From the first row wanted, and how many.
    focus: int = 0  # The row to keep in view.
    note: Line = ()  # In the top edge.
    foot: Line = ()  # In the bottom edge.


def whole(title: str, rows: Picture, focus: int = 0, note: Line = ()) -> PaneContent:
    return PaneContent(
        title, len(rows), lambda first, many: rows[first : first + many], focus, note
    )
