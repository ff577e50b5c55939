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
from affray.panes import forecast as shown
from affray.screens.reading import ReadingScreen
from affray.widgets.lines import Drawing, Hint
from affray.widgets.tables import LineTable
from affray_rules.tactics.forecast import Forecast, check_playable
from affray_rules.text import Line, bad, good, line, strong

FIGHTS = 2_000
SECONDS_A_LOOK, SECONDS_A_TABLE = 0.07, 0.8


class ForecastScreen(ReadingScreen):
    def __init__(self, route: routes.ForecastOf) -> None:
        check_playable(route.fight)
        super().__init__()
        self._fight, self._forecast = route.fight.copy(), Forecast()
        self._cautions = shown.cautions(self._fight)
        self._progress = ProgressBar(FIGHTS, show_eta=False, show_percentage=False)
        self._chances = Drawing(self._draw_chances, "chances")
        self._lengths = Drawing(self._draw_lengths, "lengths")
        self._fates = LineTable("Each combatant, on average", id="fates")
        self._details = Container(self._fates, self._lengths, id="details")
        self._background = Background(partial(runner.run, self._fight.copy(), FIGHTS, 0))
        self._details_due = 0.0
        self.thread = self._background.thread

    def release(self) -> None:
        self._background.cancel()

    def body(self) -> Iterable[Widget]:
        tactics = Static(
            "\n".join(self._fight.game.forecasting.tactics), id="tactics", markup=False
        )
        tactics.border_title, self._chances.border_title = "Tactics assumed", "Chance to win"
        return VerticalScroll(self._chances, self._details, tactics), self._progress

    def refit(self) -> None:
        rows = len(shown.fates(self._fight, self._forecast)) + 3
        self._details.styles.min_height = rows
        self._details.set_class(self.app.size.height - rows >= 24, "-stacked")
        self._show_details()
        self.look()

    def on_mount(self) -> None:
        self._looking = self.set_interval(SECONDS_A_LOOK, self.look)

    def look(self) -> None:
        """Show how far the other processes have got."""
        if is_done := not self.thread.is_alive():
            self._looking.stop()
            self._progress.display = False
        self._forecast, failure = self._background.latest or Forecast(), self._background.failure
        forecast, width = self._forecast, self.app.size.width
        self.message = [line(bad(failure))] if failure else []
        self._progress.update(progress=forecast.fights)
        self._chances.styles.height = len(self._draw_chances(width - 4, 0)) + 2
        self._chances.redraw()
        self.redraw()
        # The table is slow to fill, and would take time from the fights.
        if is_done or monotonic() > self._details_due:
            self._show_details()

    def _show_details(self) -> None:
        forecast, width = self._forecast, self.app.size.width
        self._details_due = monotonic() + SECONDS_A_TABLE
        self._lengths.border_title = f"Rounds, mean {forecast.mean_rounds:.1f}"
        gauges = width - 82 if self.query("#details.-stacked") and width >= 100 else 0
        rows = [
            [*cells, bar(left, min(40, gauges))]
            for cells, left in shown.fates(self._fight, forecast)
        ]
        self._fates.gap = 4 if gauges else 2 if width >= 90 else 1
        self._fates.show(
            [*shown.FATES, ""][: None if gauges else -1],
            [row[: None if gauges else -1] for row in rows],
            range(1, len(shown.FATES)),
        )
        self._lengths.redraw()

    def _draw_chances(self, width: int, height: int) -> Picture:
        headline = wrap_all([shown.headline(self._fight, self._forecast), *self._cautions], width)
        return [*headline, *shown.chances(self._fight, self._forecast, width)]

    def _draw_lengths(self, width: int, height: int) -> Picture:
        if self.query("#details.-stacked"):
            return shown.histogram(self._forecast, width, height)
        return shown.lengths(self._forecast, width, height)

    def header(self, width: int) -> tuple[Line, Line]:
        played = self._forecast.fights
        so_far = f"{played:,} of {FIGHTS:,}" if played < FIGHTS else good(f"{played:,} fights")
        return line(strong("Forecast")), line(so_far)

    def hints(self) -> list[Hint]:
        return [("↑↓", "scroll"), ("escape", "cancel" if self.thread.is_alive() else "back")]
