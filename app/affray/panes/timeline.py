"""A whole fight on one line: its rounds and its turning points."""

from itertools import groupby

from affray_rules.engine.history import Step
from affray_rules.readers.summary import GRAVEST_FIRST, turning_point
from affray_rules.text import Line, Span

LEGEND = "† death  » flight  + dying  z out  ! fear  # armor  * changed"


class Timeline:
    def __init__(self, steps: list[Step]) -> None:
        self._steps, self._last = steps, max(1, len(steps) - 1)
        self.rounds = [n for n in range(1, len(steps)) if steps[n].round != steps[n - 1].round]
        self.signs = {n: sign for n, step in enumerate(steps) if (sign := turning_point(step))}
        self._tracks: dict[int, list[Span]] = {}

    def _column(self, step: int, width: int) -> int:
        return round(step * (width - 1) / self._last)

    def step_at(self, column: int, width: int) -> int:
        return round(column * self._last / max(1, width - 1))

    def _track(self, width: int) -> list[Span]:
        track = [Span("─", "border")] * width
        free_from = 0
        for step in self.rounds:
            label, at = str(self._steps[step].round), self._column(step, width)
            if free_from <= at <= width - len(label):
                track[at : at + len(label)] = [Span(digit, "strong") for digit in label]
                free_from = at + len(label) + 1
        for step, sign in sorted(self.signs.items(), key=lambda s: -GRAVEST_FIRST.index(s[1])):
            at = self._column(step, width)
            while at and track[at].tone == "strong":
                at -= 1  # Beside the round's number, not over it.
            track[at] = Span(sign, "bad" if sign in "†+z" else "warn")
        return track

    def drawn(self, step: int, width: int) -> Line:
        if width < 2:
            return ()
        if width not in self._tracks:
            self._tracks[width] = self._track(width)
        track, at = self._tracks[width], self._column(step, width)
        past = [Span("━", "accent") if cell.text == "─" else cell for cell in track[:at]]
        here = Span("●", "key") if track[at].text == "─" else Span(track[at].text, "cursor")
        cells = groupby((*past, here, *track[at + 1 :]), key=lambda cell: cell.tone)
        return tuple(Span("".join(cell.text for cell in run), tone) for tone, run in cells)
