"""Roll log. It is drawn backward from the last step, so its length costs nothing."""

from collections.abc import Iterator
from itertools import islice

from affray.draw.cells import Picture, wrap
from affray.panes.scene import Scene
from affray_rules.text import Line, Span

RECENT, OLDER = Span("▎", "accent"), Span(" ")


def _backward(scene: Scene, only: str, width: int) -> Iterator[Line]:
    for number in range(scene.position, -1, -1):
        edge = RECENT if number == scene.position else OLDER
        for told in reversed(scene.steps[number].told):
            if not only or only in told.event.concerns() or told.words[0].tone == "heading":
                yield from ((edge, *row) for row in reversed(wrap(told.indented, width - 1)))


def log_rows(scene: Scene, only: str, back: int, width: int, height: int) -> tuple[Picture, int]:
    """The rows in view, and how far back they really are: the log may be shorter than asked."""
    rows = list(islice(_backward(scene, only, width), back + height))
    back = max(0, len(rows) - height)
    return rows[back:][::-1], back
