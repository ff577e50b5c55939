"""Replacing a file that grows at its end, safely and with a short wait.

The whole file is written at each save, and compared with what it should hold, so the work grows
with the file. A head start only shortens the wait, by doing most of the writing between saves.
"""

import errno
import os
import stat
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Thread

from affray_saves.files import disk
from affray_saves.files.disk import PRIVATE_MODE, Temporary
from affray_saves.files.locks import LONGEST_NAME

LARGE = 256 * 1024
"""From this many bytes on, the next version of a file is given a head start."""
HELD_OPEN = (5, 32)  # What Windows answers a rename with: access denied, or a sharing violation.


class Replacer:
    """Writes each version of one file whole to a temporary file, syncs it, and renames it.

    For a large file, what is already known of the next version is written in the pause between
    steps. That is only ever a head start: every save still finishes before it returns.
    """

    def __init__(self, real: Path, check: Callable[[], None]) -> None:
        """Take the file's real path, and a `check` that can raise to stop each try at a rename."""
        self._real = real
        self._check = check
        # Only the lock's holder writes here, so a killed one's leftover is simply replaced.
        self._temporary = real.with_name(f".{real.name[:LONGEST_NAME]}.tmp")
        self._own_temporary = disk.random_temporary_path(real)
        self._head_start: Temporary | None = None
        self._head_start_thread: Thread | None = None
        self._gave_up = False  # Whether the last rename failed.

    def use_own_temporary_file(self) -> None:
        """Write to a file that no other process uses. With no lock, writers must not share one."""
        self._temporary = self._own_temporary

    def replace(self, body: bytearray, ending: bytes) -> None:
        """Make the file hold `body` and then `ending`.

        `body` must begin with the last call's body, unless `drop_head_start` has been called since.
        """
        mode = stat.S_IMODE(disk.retry_if_being_replaced(self._real.stat).st_mode)
        if not os.access(self._real, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        is_large = len(body) >= LARGE
        with ExitStack() as old_version:
            if is_large and os.name == "posix":
                # While it is open, the old version's blocks are not freed, which takes a while.
                old_version.enter_context(self._real.open("rb"))
            new_file = self._take_head_start() or Temporary(self._temporary, PRIVATE_MODE)
            with closing(new_file):
                new_file.finish(body[new_file.size :], ending)
                new_file.path.chmod(mode)
                self._move_into_place(new_file.path)
            if is_large:
                self._head_start_thread = Thread(
                    target=self._write_head_start, args=(body, old_version.pop_all())
                )

    def _move_into_place(self, new_file: Path) -> None:
        """Rename the new file over the real one, waiting a while if a program has that open."""

        def rename() -> None:
            self._check()  # Every time, since whoever held the file may have been writing to it.
            new_file.replace(self._real)

        # A file that stays held must not make every key wait.
        patience = disk.PATIENCE / 20 if self._gave_up else disk.PATIENCE
        self._gave_up = True  # Until the rename is known to have worked.
        try:
            disk.retry_while_denied(rename, patience)
        except OSError as error:
            if getattr(error, "winerror", None) in HELD_OPEN:
                raise OSError(errno.EBUSY, "Another program has it open") from None
            raise
        self._gave_up = False

    def begin_head_start(self) -> None:
        """Start writing the next version of a large file, in the background.

        Call this last, so that its writing does not hold up the save's own syncs.
        """
        if self._head_start_thread and not self._head_start_thread.ident:
            self._head_start_thread.start()

    def _write_head_start(self, body: bytearray, old_version: ExitStack) -> None:
        """Write the body to the temporary file, and then let go of the old version."""
        with old_version, suppress(OSError):
            self._head_start = Temporary(self._temporary, PRIVATE_MODE)
            self._head_start.write(bytes(body))

    def _take_head_start(self) -> Temporary | None:
        """Wait for the head start, and return its file if there is one that is fit to use."""
        if self._head_start_thread:
            self.begin_head_start()
            self._head_start_thread.join()
        new_file = self._head_start
        self._head_start = None
        self._head_start_thread = None
        if new_file and not (new_file.size and new_file.is_intact()):
            new_file.close()
            return None
        return new_file

    def drop_head_start(self) -> None:
        """Throw away any head start, because no version that begins with it will follow."""
        if new_file := self._take_head_start():
            new_file.close()
