"""The summary of a fight: totals, luck, and health over time."""

from collections.abc import Iterable
from functools import partial

from textual.containers import VerticalScroll
from textual.widget import Widget

from affray import routes
from affray.panes.health import health_chart, least_height
from affray.panes.view import FightView
from affray.screens.reading import ReadingScreen
from affray.widgets.lines import Drawing
from affray.widgets.tables import LineTable
from affray_rules.readers.summary import Record, summarise
from affray_rules.text import Line, bad, dim, good, joined, line, plain, strong

LUCK = "luck: dice above or below expectation, in standard deviations"
EXPORT = "for a report, run: affray export FIGHT --format md, html or csv"


class SummaryScreen(ReadingScreen):
    def __init__(self, route: routes.Summary) -> None:
        super().__init__()
        history = route.saved.history
        self._name_of_fight, self._summary = route.saved.header.title, summarise(history)
        self._signs = FightView(history.now, history.steps, history.position).sides
        self._totals = LineTable("Totals")

    def header(self, width: int) -> tuple[Line, Line]:
        outcome = joined([strong(self._summary.outcome), self._summary.length])
        return joined([strong(self._name_of_fight), "summary"]), outcome

    def body(self) -> Iterable[Widget]:
        chart = Drawing(partial(health_chart, self._summary, self._signs), "health")
        chart.border_title, chart.border_subtitle, self._totals.border_subtitle = (
            "Health",
            EXPORT,
            LUCK,
        )
        chart.styles.min_height = least_height(self._summary) + 2
        yield VerticalScroll(self._totals, chart)

    def _row(self, record: Record) -> list[Line]:
        *figures, luck = record.cells()
        tone = good if record.luck >= 1 else bad if record.luck <= -1 else dim
        fate = "" if record.one.status == "fighting" else record.one.status
        numbers = (line(dim(n) if n in ("0", "-") else n) for n in figures)
        name = line(self._signs[record.one.side], f" {record.one.name}")
        return [name, line(bad(fate)), *numbers, line(tone(luck))]

    def refit(self) -> None:
        super().refit()
        headings, rows = ["", "", *self._summary.headings], [*map(self._row, self._summary.records)]
        # A fight with no armor or no magic has no use for those columns.
        used = [n for n in range(len(headings)) if {plain(row[n]) for row in rows} - {"0", "-", ""}]
        self._totals.gap = max(1, min(8, (self.app.size.width - 74) // 11 + 1))
        self._totals.show(
            [headings[n] for n in used],
            [[row[n] for n in used] for row in rows],
            numbers=[place for place, n in enumerate(used) if n > 1],
        )
