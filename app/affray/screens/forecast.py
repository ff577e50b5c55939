"""The forecast, filling in while other processes play the fights."""

from collections.abc import Iterable
from functools import partial
from time import monotonic

from textual.containers import Container, VerticalScroll
from textual.widget import Widget
from textual.widgets import ProgressBar, Static

from affray import routes
from affray.draw.cells import Picture, wrap_all
from affray.draw.charts import bar
from affray.forecasting import runner
from affray.forecasting.background import Background
from affray.panes import forecast as forecast_panes
from affray.screens.reading import ReadingScreen
from affray.widgets.lines import Drawing, Hint
from affray.widgets.tables import LineTable
from affray_rules.tactics.forecast import Forecast, check_playable
from affray_rules.text import Line, bad, good, line, strong

FIGHTS = 2_000
POLL_SECONDS = 0.07
TABLE_SECONDS = 0.8
"""The table is filled only this often, since that is slow and takes time from the fights."""
SPARE_ROWS_TO_STACK = 24
"""With this many rows besides the table's, the chart of lengths is stacked with it."""
WIDTH_FOR_GAUGES = 100
WIDTH_FOR_WIDE_GAPS = 90
WIDTH_BESIDE_GAUGES = 82
WIDEST_GAUGE = 40


class ForecastScreen(ReadingScreen):
    """Shows each side's chance to win, each combatant's likely fate, and how long it may take."""

    def __init__(self, route: routes.ForecastOf) -> None:
        check_playable(route.fight)
        super().__init__()
        self._fight = route.fight.copy()
        self._forecast = Forecast()
        self._progress = ProgressBar(FIGHTS, show_eta=False, show_percentage=False)
        self._chances = Drawing(self._draw_chances, "chances")
        self._lengths = Drawing(self._draw_lengths, "lengths")
        self._fates = LineTable("Each combatant, on average", id="fates")
        self._details = Container(self._fates, self._lengths, id="details")
        self._background = Background(
            partial(runner.run, self._fight.copy(), FIGHTS, seed=0, in_a_hurry=True)
        )
        self._details_due = 0.0
        self.thread = self._background.thread

    def release(self) -> None:
        self._background.cancel()

    def body(self) -> Iterable[Widget]:
        tactics = Static(
            "\n".join(self._fight.game.forecasting.tactics), id="tactics", markup=False
        )
        tactics.border_title = "Tactics assumed"
        self._chances.border_title = "Chance to win"
        return VerticalScroll(self._chances, self._details, tactics), self._progress

    def refit(self) -> None:
        rows = (
            len(forecast_panes.fate_rows(self._fight, self._forecast)) + 3
        )  # Headings and border.
        self._details.styles.min_height = rows
        self._details.set_class(self.app.size.height - rows >= SPARE_ROWS_TO_STACK, "-stacked")
        self._show_details()
        self.poll()

    def on_mount(self) -> None:
        self._poll_timer = self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        """Show how far the other processes have got."""
        is_done = not self.thread.is_alive()
        if is_done:
            self._poll_timer.stop()
            self._progress.display = False
        self._forecast = self._background.latest or Forecast()
        failure = self._background.failure
        self.message = [line(bad(failure))] if failure else []
        self._progress.update(progress=self._forecast.fights)
        inner_width = self.app.size.width - 4  # Less its border and padding.
        self._chances.styles.height = len(self._draw_chances(inner_width, 0)) + 2
        self._chances.redraw()
        self.redraw()
        if is_done or monotonic() > self._details_due:
            self._show_details()

    @property
    def _is_stacked(self) -> bool:
        return bool(self.query("#details.-stacked"))

    def _show_details(self) -> None:
        """Bring the table of fates and the chart of the fights' lengths up to date."""
        self._details_due = monotonic() + TABLE_SECONDS
        self._lengths.border_title = f"Rounds, mean {self._forecast.mean_rounds:.1f}"
        self._show_fates()
        self._lengths.redraw()

    def _show_fates(self) -> None:
        """Fill the table of fates. Where there is room, each row ends in a gauge of health left."""
        width = self.app.size.width
        fates = forecast_panes.fate_rows(self._fight, self._forecast)
        headings = list(forecast_panes.FATE_HEADINGS)
        if self._is_stacked and width >= WIDTH_FOR_GAUGES:
            gauge_width = min(WIDEST_GAUGE, width - WIDTH_BESIDE_GAUGES)
            headings.append("")
            rows = [[*cells, bar(health_left, gauge_width)] for cells, health_left in fates]
            self._fates.gap = 4
        else:
            rows = [cells for cells, _ in fates]
            self._fates.gap = 2 if width >= WIDTH_FOR_WIDE_GAPS else 1
        self._fates.show(headings, rows, numbers=range(1, len(forecast_panes.FATE_HEADINGS)))

    def _draw_chances(self, width: int, height: int) -> Picture:
        headline = wrap_all(
            forecast_panes.heading(self._fight, self._forecast, goes_on=True), width
        )
        return [*headline, *forecast_panes.win_chances(self._fight, self._forecast, width)]

    def _draw_lengths(self, width: int, height: int) -> Picture:
        if self._is_stacked:
            return forecast_panes.histogram(self._forecast, width, height)
        return forecast_panes.round_bars(self._forecast, width, height)

    def header(self, width: int) -> tuple[Line, Line]:
        played = self._forecast.fights
        so_far = f"{played:,} of {FIGHTS:,}" if played < FIGHTS else good(f"{played:,} fights")
        return line(strong("Forecast")), line(so_far)

    def hints(self) -> list[Hint]:
        return [("↑↓", "scroll"), ("escape", "cancel" if self.thread.is_alive() else "back")]
