"""Roll log. It is laid out backward from the last step, so its length costs nothing."""

from collections.abc import Iterator
from itertools import islice

from affray.draw.cells import Picture, wrap
from affray.panes.view import FightView
from affray_rules.text import Line, Span

RECENT, OLDER = Span("▎", "accent"), Span(" ")


def _backward(view: FightView, only: str, width: int) -> Iterator[Line]:
    for number in range(view.position, -1, -1):
        edge = RECENT if number == view.position else OLDER
        for told in reversed(view.steps[number].told):
            if not only or only in told.event.concerns() or told.words[0].tone == "heading":
                yield from ((edge, *row) for row in reversed(wrap(told.indented, width - 1)))


def log_rows(view: FightView, only: str, width: int, most: int) -> Picture:
    """The last rows of the log, about everyone or about `only` one tag."""
    return list(islice(_backward(view, only, width), most))[::-1]
