"""A forecast that goes on while a screen takes keys."""

import sys
from collections.abc import Callable
from contextlib import closing, redirect_stderr
from multiprocessing import resource_tracker
from threading import Event, Thread

from affray import error_log, forecasting
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal
from affray_rules.readers.forecast import Forecast, check_playable


class BackgroundForecast:
    def __init__(self, make_fight: Callable[[], Fight], fights: int) -> None:
        self.fight: Fight | None = None
        self.so_far, self.failure = Forecast(), ""
        self._cancelled = Event()
        if sys.platform != "win32":
            # It hands its helper process the real standard error, which Textual has replaced.
            with redirect_stderr(sys.__stderr__):
                resource_tracker.ensure_running()
        self.thread = Thread(target=self._collect, args=(make_fight, fights))
        self.thread.start()

    def _collect(self, make_fight: Callable[[], Fight], fights: int) -> None:
        try:
            self.fight = make_fight()
            check_playable(self.fight)
            # Spawned, since a fork would copy the terminal's threads and the save's lock.
            with closing(forecasting.run(self.fight, fights, seed=0, method="spawn")) as totals:
                for total in totals:
                    self.so_far = total
                    if self._cancelled.is_set():
                        return
        except Refusal as refusal:
            self.failure = str(refusal)
        except Exception as error:
            self.failure = error_log.report(error)

    def cancel(self) -> None:
        self._cancelled.set()
