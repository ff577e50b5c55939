"""Leaving when the terminal closes, even if no signal says so."""

import os
import time
from threading import Thread

HUNG_UP = 129  # What a shell reports for a process that SIGHUP has ended.


def leave_with_the_terminal() -> None:
    """Exit when the terminal closes. If SIGHUP is ignored, Textual would read it for ever."""
    if os.name == "posix" and os.isatty(0):
        Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while os.isatty(0):
        time.sleep(0.25)

    from multiprocessing import active_children

    try:
        for worker in active_children():
            worker.kill()
    finally:
        # An orderly exit would wait to write to the terminal. A save is whole at any moment.
        os._exit(HUNG_UP)
