"""Replacing a file that only grows, at a cost that does not grow with it."""

import errno
import os
import stat
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Thread

from affray_saves.files import disk
from affray_saves.files.disk import Temporary

LARGE = 256 * 1024
HELD_OPEN = (5, 32)  # What Windows answers a rename with: access denied, or a sharing violation.


class Replacer:
    """Each version is written whole to a temporary file, synced, and renamed into place.

    For a large file, what is already known of the next version is written in the pause between
    steps. That is only ever a head start: every save still finishes before it returns.
    """

    def __init__(self, real: Path, check: Callable[[], None]) -> None:
        """`check` runs just before each try at a rename, and raises to prevent it."""
        self._real, self._check = real, check
        # Only the lock's holder writes here, so a killed one's leftover is simply replaced.
        self._temporary = real.with_name(f".{real.name[:200]}.tmp")
        self._token = os.urandom(6).hex()
        self._head_start: Temporary | None = None
        self._preparing: Thread | None = None
        self._gave_up = False

    def use_own_temporary_file(self) -> None:
        """With no lock, two writers must not share a temporary file."""
        self._temporary = self._real.with_name(f".{self._token}.tmp")

    def replace(self, body: bytearray, ending: bytes) -> None:
        """`body` begins with the last call's body, unless `forget` has been called since."""
        mode = stat.S_IMODE(disk.between_renames(self._real.stat).st_mode)
        if not os.access(self._real, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        large = len(body) >= LARGE
        with ExitStack() as later:
            if large and os.name == "posix":
                # While it is open, the old version's blocks are not freed, which takes a while.
                later.enter_context(self._real.open("rb"))
            with closing(self._take_head_start() or Temporary(self._temporary, 0o600)) as new_file:
                new_file.finish(body[new_file.size :], ending)
                new_file.path.chmod(mode)
                self._move_into_place(new_file.path)
            if large:
                self._preparing = Thread(target=self._prepare, args=(body, later.pop_all()))

    def _move_into_place(self, new_file: Path) -> None:
        def rename() -> None:
            self._check()  # Every time, since whoever held the file may have been writing to it.
            new_file.replace(self._real)

        # A file that stays held must not make every key wait.
        patience, self._gave_up = disk.PATIENCE / (20 if self._gave_up else 1), True
        try:
            disk.patiently(rename, patience)
        except OSError as error:
            if getattr(error, "winerror", None) in HELD_OPEN:
                raise OSError(errno.EBUSY, "Another program has it open") from None
            raise
        self._gave_up = False

    def get_ready(self) -> None:
        """Called last, so that its writing does not hold up the save's own syncs."""
        if self._preparing and not self._preparing.ident:
            self._preparing.start()

    def _prepare(self, body: bytearray, old_version: ExitStack) -> None:
        with old_version, suppress(OSError):
            self._head_start = Temporary(self._temporary, 0o600)
            self._head_start.write(bytes(body))

    def _take_head_start(self) -> Temporary | None:
        if self._preparing:
            self.get_ready()
            self._preparing.join()
        new_file, self._head_start, self._preparing = self._head_start, None, None
        if new_file and not (new_file.size and new_file.is_intact()):
            new_file.close()
            return None
        return new_file

    def forget(self) -> None:
        if new_file := self._take_head_start():
            new_file.close()
