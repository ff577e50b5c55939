"""Emptying the drive's own cache, which a sync leaves alone on macOS."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Timer

fcntl = import_module("fcntl") if sys.platform == "darwin" else None
DELAY = 1.0
"""The seconds from a save to the flush that follows it."""


def flush_drive(folder: Path) -> None:
    """On macOS, have the drive that holds this folder write out its cache.

    Some file systems refuse, and then the sync that came before is all that can be had.
    """
    if fcntl:
        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            finally:
                os.close(handle)


class Flusher:
    """Flushes the drive shortly after each save, since a key cannot wait for so slow a thing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._timer: Timer | None = None
        self._is_flush_due = False

    def flush_soon(self) -> None:
        """Start the timer for a flush, unless one is already due."""
        if fcntl and not self._is_flush_due:
            self._is_flush_due = True
            self._timer = Timer(DELAY, self._flush)
            self._timer.start()

    def finish(self) -> None:
        """Stop the timer, and make any flush that is due at once."""
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._is_flush_due:
            self._flush()

    def _flush(self) -> None:
        self._is_flush_due = False  # First, so that a save made meanwhile asks for another.
        flush_drive(self._folder)
