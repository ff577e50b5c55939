"""Sharing tasks among processes, any of which may be killed.

The standard pool waits for ever for a killed worker's task, and the standard executor cannot stop
a task that has begun. Here each worker has a pipe of its own, which closes when it dies.
"""

import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import cache
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from tempfile import gettempdir
from time import monotonic
from typing import Any, TypeVar

from affray_rules.errors import Refusal

Task = TypeVar("Task")
Result = TypeVar("Result")

LONGEST_FOLDER_FOR_A_SOCKET = 70
CAN_SERVE_FORKS = sys.platform == "linux" and len(gettempdir()) <= LONGEST_FOLDER_FOR_A_SOCKET
USUAL_START = "forkserver" if CAN_SERVE_FORKS else "spawn"
"""Neither copies this process, with its threads, its terminal and its lock on a save."""
PRELOADED = ["affray.cli", __name__, "affray_rules.tactics.forecast", "affray_rules.decide"]
"""The fork server imports these once, so that each later forecast's workers start at once."""
SECONDS_TO_PRELOAD = 0.45
SECONDS_A_WAIT = 0.1
"""Results are yielded at least this often, even if there are none, so the caller can stop."""


def count_cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _start_the_fork_server() -> float:
    """Start the process that workers are forked from, and return about when it will be ready."""
    from multiprocessing import forkserver  # Windows cannot import it.

    forkserver.set_forkserver_preload(PRELOADED)
    forkserver.ensure_running()
    return monotonic() + SECONDS_TO_PRELOAD


def _serve(pipe: Connection) -> None:
    """Be a worker: take a function, then answer each task with it, until the parent has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops its own workers.
    gc.freeze()
    gc.set_threshold(50_000)  # Fights make many objects, and next to no cycles.
    if hasattr(os, "nice"):
        os.nice(10)  # The GM's keys come first.
    with suppress(EOFError, OSError):
        while True:
            received = pipe.recv()
            if callable(received):
                work = received
                continue
            try:
                result = work(received)
            except Exception as error:
                result = error
            pipe.send(result)


class Workers(ExitStack):
    """Processes that are started when there is first work for them, and stopped as this closes."""

    def __init__(self, count: int = 0, method: str = USUAL_START) -> None:
        """With no `count`, there is one worker for each core."""
        super().__init__()
        self._context, self._count = multiprocessing.get_context(method), count or count_cores()
        self._pipes: dict[Connection, BaseProcess] = {}  # Each with the worker at its other end.
        self.ready_at = _start_the_fork_server() if method == "forkserver" else 0.0
        """By about this time, on the monotonic clock, workers can start without a wait."""

    def _start_one(self) -> None:
        our_end, their_end = self._context.Pipe()
        self.enter_context(our_end)
        with their_end:
            worker = self._context.Process(target=_serve, args=(their_end,), daemon=True)  # type: ignore[attr-defined]
            worker.start()
        self.callback(worker.join)
        self.callback(worker.kill)
        self._pipes[our_end] = worker

    def share_out(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[list[Result]]:
        """Have `work` done for each task, and yield the new results as they come.

        A dead worker's task goes to another. Read this to its end before calling it again.
        """
        left = deque(tasks)
        while len(self._pipes) < min(self._count, len(left)):
            self._start_one()
        for pipe in self._pipes:
            _send(pipe, work)
        busy: dict[Connection, Task] = {}
        while left or busy:
            if not self._pipes:
                raise Refusal("This cannot finish, because something stopped its worker processes.")
            for pipe in self._pipes:
                if left and pipe not in busy:
                    busy[pipe] = left.popleft()
                    _send(pipe, busy[pipe])
            answered = wait(list(busy), timeout=SECONDS_A_WAIT)
            results = []
            for pipe in [pipe for pipe in busy if pipe in answered]:
                task = busy.pop(pipe)
                try:
                    results.append(_receive(pipe))
                except (EOFError, OSError):
                    del self._pipes[pipe]
                    left.append(task)
            # On Windows, the pipe of a worker that dies while it is starting never closes.
            for pipe in [pipe for pipe in busy if not self._pipes[pipe].is_alive()]:
                del self._pipes[pipe]
                left.append(busy.pop(pipe))
            yield results


def _send(pipe: Connection, message: object) -> None:
    with suppress(OSError):  # A dead worker is noticed when its answer is due.
        pipe.send(message)


def _receive(pipe: Connection) -> Any:
    """Return a worker's answer, or raise here the error that its task met."""
    answer = pipe.recv()
    if isinstance(answer, Exception):
        raise answer
    return answer
