"""The Roll log pane. It is laid out backward from the last step, so its length costs nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from affray.draw.cells import add_tone, fit, wrap
from affray.panes.view import FightView
from affray_rules.engine.events.amending import NOTES
from affray_rules.engine.history import LogLine, Step
from affray_rules.text import Line, Span, accent, line

# The left edge of a row, which marks those of the latest step, or of the one that is picked.
RECENT = Span("▎", "accent")
OLDER = Span(" ")
AMENDED = "≠"
"""The sign of a step that has been put right."""
STEPS_AFTER_THE_PICKED = 40
"""While a step is picked, the log runs only this far past it."""


class LogRow(NamedTuple):
    """A row of the log, and the number of the step that it tells."""

    words: Line
    step: int


def log_rows(view: FightView, only_tag: str, width: int, most: int) -> list[LogRow]:
    """Return up to `most` of the log's last rows, besides any from a picked step on.

    If `only_tag` is not empty, keep only the headings and the lines about that combatant.
    """
    rows = []
    for row in _rows_from_the_end(view, only_tag, width):
        if not (view.picked and row.step >= view.picked):
            if not most:
                break
            most -= 1
        rows.append(row)
    rows.reverse()
    return rows


def steps_told(steps: list[Step], only_tag: str) -> list[int]:
    """Return the numbers of those steps after the line-up that have any row in the log."""
    return [
        number
        for number, step in enumerate(steps)
        if number and (_shown(step, only_tag) or amendment_lines(step))
    ]


def amendment_lines(step: Step) -> list[Line]:
    """Return the lines that say how a step was put right, and what was dropped beside it."""
    notes = (event for event in step.events if isinstance(event, NOTES))
    return [line(accent(f"{AMENDED} {note.words}")) for note in notes]


def _shown(step: Step, only_tag: str) -> list[LogLine]:
    return [
        told
        for told in step.log_lines
        if not only_tag or only_tag in told.event.concerns() or told.words[0].tone == "heading"
    ]


def _rows_from_the_end(view: FightView, only_tag: str, width: int) -> Iterator[LogRow]:
    last = view.position
    if view.picked:
        last = min(view.log_end, view.picked + STEPS_AFTER_THE_PICKED)
    for number in range(last, -1, -1):
        step = view.steps[number]
        lines = [told.indented for told in _shown(step, only_tag)]
        if view.shows_amendments and number == view.position:
            lines += amendment_lines(step)  # The start of a long step is above the rows in view.
        elif view.shows_amendments or view.picked:
            lines[:0] = amendment_lines(step)
        edge = RECENT if number == (view.picked or view.position) else OLDER
        for words in reversed(lines):
            for row in reversed(wrap(words, width - 1)):
                is_picked = number == view.picked != 0
                shown = add_tone(fit(row, width - 1), "selected") if is_picked else row
                yield LogRow((edge, *shown), number)
