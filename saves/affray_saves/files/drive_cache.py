"""Emptying the drive's own cache, which a sync leaves alone on macOS."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Timer

fcntl = import_module("fcntl") if sys.platform == "darwin" else None
DELAY = 1.0


def flush_drive(folder: Path) -> None:
    """Some file systems refuse, and then the sync that came before is all that can be had."""
    if fcntl:
        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
            finally:
                os.close(handle)


class Flusher:
    """A flush is too slow for a key to wait for, so one follows shortly after each save."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._timer: Timer | None = None
        self._owed = False

    def soon(self) -> None:
        if fcntl and not self._owed:
            self._owed = True
            self._timer = Timer(DELAY, self._flush)
            self._timer.start()

    def finish(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._owed:
            self._flush()

    def _flush(self) -> None:
        self._owed = False  # First, so that a save made meanwhile asks for another.
        flush_drive(self._folder)
