"""Sharing tasks among processes, any of which may be killed.

The standard pool waits for ever for a killed worker's task, and the standard executor cannot stop
a task that has begun. Here each worker has a pipe of its own, which closes when it dies.
"""

import multiprocessing
import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from affray_rules.errors import Refusal

Task = TypeVar("Task")
Result = TypeVar("Result")
READY = "ready"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # The keys come first.
    parent = multiprocessing.parent_process()
    assert parent
    with suppress(EOFError, OSError):
        # A forked worker holds both ends of its pipe, so that cannot tell it of its parent's end.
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

    def __init__(self, method: str | None = None, count: int = 0) -> None:
        super().__init__()
        self._context, self._count = multiprocessing.get_context(method), count or cores()
        self._pipes: list[Connection] = []
        self._unready = Counter[Connection]()  # How many works each has yet to say it has taken in.

    def _start(self) -> Connection:
        ours, theirs = self._context.Pipe()
        self.enter_context(ours)
        with theirs:
            worker = self._context.Process(target=_serve, args=(theirs,), daemon=True)  # type: ignore[attr-defined]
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
        while left or busy:
            while left and idle:
                busy[pipe := idle.pop()] = left.popleft()
                with suppress(OSError):
                    pipe.send(busy[pipe])
            if not self._pipes:
                raise Refusal("This cannot finish, because something stopped its worker processes.")
            results = [] if busy else [work(left.popleft())]
            ready = wait(self._pipes, timeout=0.1 if busy else 0)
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
