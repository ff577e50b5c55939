"""Sharing tasks among processes, any of which may be killed.

The standard pool waits for ever for a killed worker's task, and the standard executor cannot stop
a task that has begun. Here each worker has a pipe of its own, which closes when it dies.
"""

import gc
import multiprocessing
import os
import signal
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import TypeVar

from affray_rules.errors import Refusal

Task = TypeVar("Task")
Result = TypeVar("Result")
READY = "ready"
QUICKEST_START = "fork" if sys.platform == "linux" else "spawn"
SECONDS_TO_FORK = 0.05


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _let_go_of_the_parent(kept: set[int]) -> None:
    """A fork has the parent's signal handlers, its terminal, and its lock on the save."""
    signal.set_wakeup_fd(-1)
    for each in signal.valid_signals():
        if callable(signal.getsignal(each)):
            signal.signal(each, signal.SIG_DFL)
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in {int(each.name) for each in Path("/proc/self/fd").iterdir()} - kept:
        if Path(f"/proc/self/fd/{number}").is_symlink():
            os.dup2(nothing, number)


def _tune_for_fights() -> None:
    gc.freeze()
    gc.set_threshold(50_000)  # Fights make many objects, and next to no cycles.


def _serve(pipe: Connection, is_forked: bool) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    if is_forked:
        _let_go_of_the_parent({pipe.fileno(), parent.sentinel})
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _tune_for_fights()
    if hasattr(os, "nice"):
        os.nice(10)  # The keys come first.
    with suppress(EOFError, OSError):
        while parent.sentinel not in wait([pipe, parent.sentinel]):
            given = pipe.recv()
            if callable(given):
                work = given
                pipe.send(READY)
                continue
            try:
                result = work(given)
            except Exception as error:
                result = error
            pipe.send(result)


class Workers(ExitStack):
    """Processes that are started when there is first work for them, and stopped as this closes."""

    def __init__(self, count: int = 0, method: str = QUICKEST_START) -> None:
        super().__init__()
        self._context, self._count = multiprocessing.get_context(method), count or cores()
        self._pipes: list[Connection] = []
        self._unready = Counter[Connection]()  # How many works each has yet to say it has taken in.

    def _start(self) -> Connection:
        ours, theirs = self._context.Pipe()
        self.enter_context(ours)
        given = theirs, self._context.get_start_method() == "fork"
        with theirs:
            worker = self._context.Process(target=_serve, args=given, daemon=True)  # type: ignore[attr-defined]
            worker.start()
        self.callback(worker.join)
        self.callback(worker.kill)
        return ours

    def share_out(
        self, work: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[list[Result]]:
        """The new results, as they come. It must be read to its end before it is called again.

        Until a worker is ready, tasks are done here. A dead worker's task goes to another.
        """
        left, busy, idle = deque(tasks), dict[Connection, Task](), list[Connection]()
        self._pipes += [
            self._start() for _ in range(min(self._count, len(left)) - len(self._pipes))
        ]
        self._unready.update(self._pipes)
        for pipe in self._pipes:
            with suppress(OSError):  # A dead worker is noticed when its answer is due.
                pipe.send(work)
        patience = SECONDS_TO_FORK
        while left or busy:
            while left and idle:
                busy[pipe := idle.pop()] = left.popleft()
                with suppress(OSError):
                    pipe.send(busy[pipe])
            if not self._pipes:
                raise Refusal("This cannot finish, because something stopped its worker processes.")
            ready = wait(self._pipes, timeout=0.1 if busy else patience)
            results, patience = [] if busy or ready else [work(left.popleft())], 0
            for pipe in [pipe for pipe in self._pipes if pipe in ready]:
                try:
                    answer = pipe.recv()
                except (EOFError, OSError):
                    self._pipes.remove(pipe)
                    idle = [other for other in idle if other is not pipe]
                    left += [busy.pop(pipe)] if pipe in busy else []
                    continue
                if isinstance(answer, Exception):
                    raise answer
                if pipe in busy:
                    del busy[pipe]
                    results.append(answer)
                else:
                    self._unready[pipe] -= 1
                idle += [pipe] * (not self._unready[pipe])
            yield results
