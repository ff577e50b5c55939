"""Letting only one Affray write to a save at a time.

The lock is the system's own, on a hidden file beside the save. It ends with its process, so it is
never stale.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from affray_saves.files import disk
from affray_saves.files.disk import FileProblem

LONGEST_NAME = 200
"""So much of a save's name goes into the name of a hidden file beside it, which must fit too."""


class InUse(FileProblem):
    """Another Affray holds the lock on this save."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            path, "is open in another Affray. Close that one first, or use show, review or watch."
        )


class Lock:
    """The lock on one save. Give it the real path, so that a link shares its target's lock."""

    def __init__(self, save: Path) -> None:
        self.path = save.with_name(f".{save.name[:LONGEST_NAME]}.lock")
        self._handle: int | None = None

    @property
    def held(self) -> bool:
        return self._handle is not None

    def take(self) -> bool:
        """Take the lock, and return False if another process holds it.

        Where no lock can be made, as on some network drives, this returns True but is not `held`.
        """
        import filelock  # It is slow to import, and commands that only read need no lock.

        if self.held:
            return True
        try:
            handle = os.open(self.path, os.O_RDWR | os.O_CREAT, disk.USUAL_MODE)
        except OSError:
            return True
        try:
            if filelock.lock_descriptor(handle, blocking=False):
                self._handle = handle
            return self.held
        except OSError:
            return True
        finally:
            if not self.held:
                os.close(handle)

    def release(self) -> None:
        import filelock

        handle, self._handle = self._handle, None
        if handle is not None:
            with suppress(OSError):
                filelock.unlock_descriptor(handle)
            os.close(handle)


@contextmanager
def holding_lock(path: Path) -> Iterator[None]:
    """Hold a save's lock while it is moved or deleted, and leave no lock file behind."""
    with disk.reporting_errors(path, "opened"):
        real = Path(os.path.realpath(path))
    lock = Lock(real)
    if not lock.take():
        raise InUse(path)
    try:
        yield
    finally:
        if lock.held and not disk.WINDOWS:
            disk.remove(lock.path)  # Before letting go, so that it is never another's lock.
        lock.release()
        if disk.WINDOWS:
            disk.remove(lock.path)  # There, no file that is open can be deleted.
