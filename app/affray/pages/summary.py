"""The summary of a fight: totals, luck, and health over time."""

from affray.desk import Desk
from affray.draw.boxes import box, columns
from affray.draw.cells import Picture, fit, gap, right
from affray.draw.charts import area_chart, resampled
from affray.pages.reading import Reading
from affray.panes.scene import Scene
from affray_rules.readers.summary import Record, summarise
from affray_rules.text import Line, Span, bad, dim, good, joined, line, plain, strong
from affray_saves.replaying import Saved

LUCK = "luck: dice above or below expectation, in standard deviations"
EXPORT = "for a report, run: affray export FIGHT --format md, html or csv"


class SummaryPage(Reading):
    def __init__(self, desk: Desk, saved: Saved) -> None:
        super().__init__(desk)
        history = saved.history
        self._title, self._summary = saved.header.title, summarise(history)
        self._sides = Scene(history.now, history.steps, history.position).sides

    def header(self, width: int) -> tuple[Line, Line]:
        summary = self._summary
        return joined([strong(self._title), "summary"]), joined(
            [strong(summary.outcome), summary.length]
        )

    def _name(self, record: Record) -> Line:
        return line(self._sides[record.one.side], f" {record.one.name}")

    def _totals(self, width: int) -> Picture:
        def row(record: Record) -> list[Line]:
            *figures, luck = record.cells()
            tone = good if record.luck >= 1 else bad if record.luck <= -1 else dim
            fate = "" if record.one.status == "fighting" else record.one.status
            numbers = (line(dim(n) if n in ("0", "-") else n) for n in figures)
            return [self._name(record), line(bad(fate)), *numbers, line(tone(luck))]

        heading = [line(dim(word)) for word in ("", "", *self._summary.headings)]
        rows = [heading, *map(row, self._summary.records)]
        # A game with no armor or no magic has no use for those columns.
        used = [
            n
            for n, cells in enumerate(zip(*rows[1:], strict=True))
            if set(map(plain, cells)) - {"0", "-"}
        ]
        rows = [[cells[n] for n in used] for cells in rows] if rows[1:] else rows
        space = max(1, min(8, (width - 70) // 11 + 1))
        return columns(rows, width, numbers=range(2, 12), space=space)

    def _health(self, width: int, height: int) -> Picture:
        summary = self._summary
        label = min(18, width // 5)
        span = max(1, width - label - 5)
        spare = height - len(summary.records) - len(summary.sides)
        tall = max(1, spare // max(1, len(summary.sides)))
        top = max((max(series) for series in summary.sides.values()), default=0)

        def chart(name: Line, series: list[int], full: int, rows: int, tone: str) -> Picture:
            *upper, base = (Span(row, tone) for row in area_chart(series, full, span, rows))
            named = line(fit(name, label), base, right(line(str(series[-1])), 5))
            return [*(line(gap(label), row) for row in upper), named]

        picture: Picture = []
        for side, series in summary.sides.items():
            sign = self._sides[side]
            if picture and tall > 1:
                picture.append(())
            picture += chart(line(sign, strong(f" {side}")), series, top, tall, sign.tone)
            for record in (r for r in summary.records if r.one.side == side):
                name, full = line(f"  {record.one.name}"), record.one.sheet.health_max
                picture += chart(name, record.health, full * 4 // 3, 1, sign.tone)
        return [*picture, line(fit(line(dim("round")), label), dim(_axis(summary.rounds, span)))]

    def content(self, width: int, height: int) -> Picture:
        totals = self._totals(width - 4)
        health = self._health(width - 4, height - len(totals) - 4)
        return [
            *box("Totals", totals, width, len(totals) + 2, foot=line(dim(LUCK))),
            *box(
                "Health",
                health,
                width,
                max(len(health) + 2, height - len(totals) - 2),
                foot=line(dim(EXPORT)),
            ),
        ]


def _axis(rounds: list[int], width: int) -> str:
    axis, shown = "", 0
    for column, number in enumerate(resampled(rounds, width)):
        if number != shown and column >= len(axis) and column + len(str(number)) <= width:
            axis, shown = f"{axis.ljust(column)}{number} ", number
    return axis
