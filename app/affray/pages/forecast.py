"""The forecast, filling in while other processes play the fights."""

import sys
from contextlib import closing, redirect_stderr
from multiprocessing import resource_tracker
from threading import Event, Thread

from affray import error_log, forecasting
from affray.desk import Desk
from affray.draw.boxes import beside, box
from affray.draw.cells import Picture, centred, wrap_all
from affray.draw.charts import area_chart, blocks
from affray.pages.page import Hint
from affray.pages.reading import Reading
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal
from affray_rules.readers.forecast import Forecast, check_playable
from affray_rules.text import Line, accent, bad, dim, good, line, percent, strong

FIGHTS = 2_000


class ForecastPage(Reading):
    pulse = 0.15

    def __init__(self, desk: Desk, fight: Fight) -> None:
        check_playable(fight)
        super().__init__(desk)
        self._fight, self._forecast, self._failure = fight.copy(), Forecast(), ""
        self._cancelled = Event()
        if sys.platform != "win32":
            # It hands its helper process the real standard error, which Textual has replaced.
            with redirect_stderr(sys.__stderr__):
                resource_tracker.ensure_running()
        self.thread = Thread(target=self._collect, args=(fight.copy(),))
        self.thread.start()

    def _collect(self, fight: Fight) -> None:
        try:
            # Spawned, since a fork would copy the terminal's threads and the save's lock.
            with closing(forecasting.run(fight, FIGHTS, seed=0, method="spawn")) as totals:
                for total in totals:
                    self._forecast = total
                    if self._cancelled.is_set():
                        return
        except Refusal as refusal:
            self._failure = str(refusal)
        except Exception as error:
            self._failure = error_log.report(error)

    def tick(self) -> bool:
        if not self.thread.is_alive():
            self.pulse = 0
        return True

    def close(self) -> None:
        self._cancelled.set()

    def hints(self) -> list[Hint]:
        return [*super().hints()[:-1], ("escape", "cancel" if self.pulse else "back")]

    def status(self, width: int) -> list[Line]:
        return wrap_all([line(bad(self._failure))] if self._failure else [], width - 2)

    def header(self, width: int) -> tuple[Line, Line]:
        played = self._forecast.fights
        progress = line(accent(blocks(played, FIGHTS, 12).ljust(12)), f" {played:,} of {FIGHTS:,}")
        return line(strong("Forecast")), progress if played < FIGHTS else line(
            good(f"{played:,} fights")
        )

    def content(self, width: int, height: int) -> Picture:
        fight, forecast = self._fight, self._forecast
        chances = forecasting.chances(fight, forecast, width - 4)
        tactics = wrap_all((line(dim(tactic)) for tactic in fight.game.tactics), width - 4)
        top = box("Chance to win", chances, width, len(chances) + 2)
        bottom = box("Tactics assumed", tactics, width, len(tactics) + 2)
        return top + self._details(width, height - len(top) - len(bottom)) + bottom

    def _details(self, width: int, height: int) -> Picture:
        """The rounds go beside the combatants, or below them where there is height to fill."""
        fight, forecast = self._fight, self._forecast
        mean, title = line(f"mean {forecast.mean_rounds:.1f}"), "Each combatant, on average"
        fates = forecasting.fates(fight, forecast, width - 4)
        if (below := height - len(fates) - 2) >= 10:
            chart = _standing_histogram(forecast, width - 4, below - 2)
            return box(title, fates, width, len(fates) + 2) + box(
                "Rounds", chart, width, below, note=mean
            )
        left, height = width * 3 // 5, max(len(fates) + 2, height)
        lengths = forecasting.lengths(forecast, width - left - 4, height - 2)
        return beside(
            box(title, forecasting.fates(fight, forecast, left - 4), left, height),
            box("Rounds", lengths, width - left, height, note=mean),
        )


def _standing_histogram(forecast: Forecast, width: int, height: int) -> Picture:
    counts = forecasting.round_counts(forecast, max(1, min(16, width // 6)))
    size, tallest = width // len(counts), max(counts.values())
    bars = [
        [
            *(
                centred(line(accent(row)), size)
                for row in area_chart([count], tallest, size - 2, height - 2)
            ),
            centred(line(strong(label)), size),
            centred(line(dim(percent(forecast.share(count)))), size),
        ]
        for label, count in counts.items()
    ]
    return beside(*bars) if forecast.rounds else []
