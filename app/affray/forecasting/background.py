"""Long work, such as a forecast, that goes on while a screen takes keys."""

import sys
from collections.abc import Callable, Generator
from contextlib import closing, redirect_stderr
from multiprocessing import resource_tracker
from threading import Event, Thread
from typing import Generic, TypeVar

from affray import error_log
from affray_rules.errors import Refusal

T = TypeVar("T")


class Background(Generic[T]):
    """Runs a generator in a thread, and keeps its `latest` result or else its `failure`."""

    def __init__(self, work: Callable[[], Generator[T]]) -> None:
        self.latest: T | None = None
        self.failure = ""
        self._cancelled = Event()
        if sys.platform != "win32":
            # This helper of the workers needs the real standard error, which Textual has replaced.
            with redirect_stderr(sys.__stderr__):
                resource_tracker.ensure_running()
        self.thread = Thread(target=self._collect, args=(work,))
        self.thread.start()

    def _collect(self, work: Callable[[], Generator[T]]) -> None:
        try:
            with closing(work()) as results:
                for result in results:
                    self.latest = result
                    if self._cancelled.is_set():
                        return
        except Refusal as refusal:
            self.failure = str(refusal)
        except Exception as error:
            self.failure = error_log.log_error(error)

    def cancel(self) -> None:
        """Ask the work to stop at its next result. This does not wait for it."""
        self._cancelled.set()
