"""Sharing tasks among processes, any of which may be killed.

The standard pool waits for ever for a killed worker's task, and the standard executor cannot stop
a task that has begun. Here each worker has a pipe of its own, which closes when it dies.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from typing import TypeVar

from affray_rules.errors import Refusal

Task = TypeVar("Task")
Result = TypeVar("Result")


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # The keys come first.
    parent = multiprocessing.parent_process()
    assert parent
    with suppress(EOFError, OSError):
        work = pipe.recv()
        # A forked worker holds both ends of its pipe, so that cannot tell it of its parent's end.
        while parent.sentinel not in wait([pipe, parent.sentinel]):
            task = pipe.recv()
            try:
                result = work(task)
            except Exception as error:
                result = error
            pipe.send(result)


def _start(method: str | None, stopping: ExitStack) -> Connection:
    context = multiprocessing.get_context(method)
    ours, theirs = context.Pipe()
    stopping.enter_context(ours)
    with theirs:
        worker = context.Process(target=_serve, args=(theirs,), daemon=True)  # type: ignore[attr-defined]
        worker.start()
    stopping.callback(worker.join)
    stopping.callback(worker.kill)
    return ours


def share_out(
    work: Callable[[Task], Result], tasks: Iterable[Task], count: int, method: str | None
) -> Generator[list[Result]]:
    """The new results, at least every tenth of a second. Closing it stops the workers.

    A dead worker's task goes to another.
    """
    left, busy = deque(tasks), dict[Connection, Task]()
    with ExitStack() as stopping:
        idle = [_start(method, stopping) for _ in range(min(count, len(left)))]
        for pipe in idle:
            with suppress(OSError):  # A dead worker is noticed when its answer is due.
                pipe.send(work)
        while left or busy:
            while left and idle:
                busy[pipe := idle.pop()] = left.popleft()
                with suppress(OSError):
                    pipe.send(busy[pipe])
            if not busy:
                raise Refusal("This cannot finish, because something stopped its worker processes.")
            results, ready = [], wait(busy, timeout=0.1)
            for pipe in [pipe for pipe in busy if pipe in ready]:
                task = busy.pop(pipe)
                try:
                    result = pipe.recv()
                except (EOFError, OSError):
                    left.append(task)
                    continue
                if isinstance(result, Exception):
                    raise result
                results.append(result)
                idle.append(pipe)
            yield results
