"""The system's lock on a hidden file. It goes with its process, so it is never stale."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

from affray_saves.files.disk import FileProblem

if sys.platform == "win32":
    import ctypes
    import msvcrt

    # Called directly, because under Wine `msvcrt.locking` does not say why it failed.
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)

    def _set(handle: int, locked: bool) -> None:
        call = _kernel.LockFile if locked else _kernel.UnlockFile
        if not call(ctypes.c_void_p(msvcrt.get_osfhandle(handle)), 0, 0, 1, 0):  # The first byte.
            raise ctypes.WinError(ctypes.get_last_error())

else:
    import fcntl

    def _set(handle: int, locked: bool) -> None:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB if locked else fcntl.LOCK_UN)


class Lock:
    def __init__(self, save: Path) -> None:
        """Give the save's real path, so that a link shares its target's lock."""
        self.path = save.with_name(f".{save.name[:200]}.lock")
        self._handle: int | None = None

    @property
    def held(self) -> bool:
        return self._handle is not None

    def take(self) -> bool:
        """False if another holds it. Where no lock can be made, it is free, but never `held`."""
        if self.held:
            return True
        try:
            handle = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError:
            return True
        try:
            _set(handle, True)
        except OSError as error:
            os.close(handle)
            return error.errno not in (errno.EWOULDBLOCK, errno.EACCES)
        self._handle = handle
        return True

    def release(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            with suppress(OSError):
                _set(handle, False)  # Closing is not enough while a forked worker has a copy.
            os.close(handle)


class InUse(FileProblem):
    def __init__(self, path: Path) -> None:
        super().__init__(
            path, "is open in another Affray. Close that one first, or use show, review or watch."
        )
