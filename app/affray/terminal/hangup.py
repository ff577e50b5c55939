"""Leaving when the terminal closes, even if no signal says so."""

import os
import time
from threading import Thread

STDIN = 0
POLL_SECONDS = 0.25
HUNG_UP = 129  # What a shell reports for a process that SIGHUP has ended.


def leave_with_the_terminal() -> None:
    """Start a thread that exits when the terminal closes.

    Without it, if SIGHUP is ignored, Textual would go on reading the closed terminal for ever.
    """
    if os.name == "posix" and os.isatty(STDIN):
        Thread(target=_exit_on_hangup, daemon=True).start()


def _exit_on_hangup() -> None:
    """Wait until the terminal has gone, then kill any worker processes and exit at once."""
    while os.isatty(STDIN):
        time.sleep(POLL_SECONDS)

    from multiprocessing import active_children

    try:
        for worker in active_children():
            worker.kill()
    finally:
        # An orderly exit would wait to write to the terminal. A save is whole at any moment.
        os._exit(HUNG_UP)
