"""The Roll log pane. It is laid out backward from the last step, so its length costs nothing."""

from collections.abc import Iterator
from itertools import islice

from affray.draw.cells import Picture, wrap
from affray.panes.view import FightView
from affray_rules.text import Line, Span

# The left edge of a row, which marks those of the latest step.
RECENT = Span("▎", "accent")
OLDER = Span(" ")


def log_rows(view: FightView, only_tag: str, width: int, most: int) -> Picture:
    """Return up to `most` of the log's last rows.

    If `only_tag` is not empty, keep only the headings and the lines about that combatant.
    """
    rows = list(islice(_rows_from_the_end(view, only_tag, width), most))
    rows.reverse()
    return rows


def _rows_from_the_end(view: FightView, only_tag: str, width: int) -> Iterator[Line]:
    for number in range(view.position, -1, -1):
        edge = RECENT if number == view.position else OLDER
        for entry in reversed(view.steps[number].log_lines):
            if (
                not only_tag
                or only_tag in entry.event.concerns()
                or entry.words[0].tone == "heading"
            ):
                for row in reversed(wrap(entry.indented, width - 1)):
                    yield (edge, *row)
