"""Reading with a limit, and writing so that a file is always the old one or the new one."""

import errno
import os
import re
import shlex
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from affray_rules.errors import Refusal
from affray_saves.files.drive_cache import flush_drive

MEGABYTE = 2**20
WINDOWS = os.name == "nt"
PATIENCE = 2.0
"""The seconds for which a rename waits for another program to let go of the file."""
NO_LINKS = (errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOSYS)

T = TypeVar("T")


class FileProblem(Refusal):
    def __init__(self, path: Path | str, *problems: object) -> None:
        self.path, self.problems = path, [str(problem) for problem in problems]
        super().__init__("\n".join(f"{path}: {problem}" for problem in self.problems))


class AlreadyThere(FileProblem):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "already exists, and is left as it is. Choose another name.")


@contextmanager
def reporting(path: Path, doing: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        if isinstance(error, FileNotFoundError):
            reason = os.strerror(errno.ENOENT)  # Windows has several wordings of its own.
        raise FileProblem(path, f"cannot be {doing}: {reason.lower()}.") from None


def shell_quoted(path: Path | str) -> str:
    """The path as one word of a command, for the user to paste into their shell."""
    text = str(path)
    if not WINDOWS:
        return shlex.quote(text)
    if re.search("[$`]", text):  # PowerShell would expand these between double quotes.
        return "'" + text.replace("'", "''") + "'"
    return text if re.fullmatch(r"[\w.:/\\-]+", text) else f'"{text}"'


def patiently(act: Callable[[], T], seconds: float) -> T:
    """Try again while access is denied: Windows renames no file that a program has open."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return act()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EBUSY) or time.monotonic() >= deadline:
                raise
        time.sleep(0.005)


def between_renames(act: Callable[[], T]) -> T:
    """For reading: Windows also opens no file in the moment that it is being replaced."""
    return patiently(act, PATIENCE / 4 if WINDOWS else 0)


def remove(path: Path) -> None:
    """Delete a file if that can be done. Tidying up is never worth failing for."""
    with suppress(OSError):
        between_renames(path.unlink)


def read(path: Path, most: int) -> bytes:
    with reporting(path, "read"):
        status = between_renames(path.stat)
        if not stat.S_ISREG(status.st_mode):
            raise FileProblem(path, "is not an ordinary file.")
        if status.st_size > most:
            raise FileProblem(path, f"is too large; the limit is {_size_in_words(most)}.")
        return between_renames(path.read_bytes)


def read_start(path: Path, size: int) -> bytes:
    """Return no more than this many bytes, from the start of an ordinary file."""
    with reporting(path, "read"):
        if not path.is_file():
            read(path, 0)  # This says why it cannot be read.
        with between_renames(lambda: path.open("rb")) as file:
            return file.read(size)


def check_writable(path: Path) -> None:
    """Refuse a file that is marked read-only, though a rename could replace it."""
    with reporting(path, "read"):
        if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise FileProblem(path, "is read-only.")


def _size_in_words(size: int) -> str:
    return f"{size // MEGABYTE} MB" if size >= MEGABYTE else f"{size // 1024} KB"


class Temporary:
    """A file being written beside the one that it is meant to become."""

    def __init__(self, path: Path, mode: int) -> None:
        self.path, self.size = path, 0
        path.unlink(missing_ok=True)
        self._file = open(path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115

    def write(self, *parts: bytes | bytearray) -> None:
        self._file.writelines(parts)
        self._file.flush()
        os.fsync(self._file.fileno())
        self.size += sum(map(len, parts))

    def is_intact(self) -> bool:
        with suppress(OSError):
            found = self.path.stat()
            return (
                os.path.samestat(found, os.fstat(self._file.fileno()))
                and found.st_size == self.size
            )
        return False

    def finish(self, *parts: bytes | bytearray) -> None:
        self.write(*parts)
        self._file.close()

    def close(self) -> None:
        """Whatever has not been moved into place is thrown away."""
        with suppress(OSError):
            self._file.close()
        remove(self.path)


def sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut, where the system can."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                raise
        finally:
            os.close(handle)


def create(path: Path, data: bytes) -> None:
    """The file appears whole or not at all, and never over another."""
    with reporting(path, "written"):
        if os.path.lexists(path):
            raise AlreadyThere(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = path.with_name(f".{os.urandom(6).hex()}.tmp")
        with closing(Temporary(temporary, 0o666)) as new_file:
            new_file.finish(data)
            try:
                os.link(temporary, path)
            except OSError as error:
                if os.path.lexists(path):
                    raise AlreadyThere(path) from None
                if error.errno not in NO_LINKS:
                    raise
                patiently(lambda: temporary.rename(path), PATIENCE)
        try:
            sync_folder(path.parent)
        except OSError:
            remove(path)  # Left there, it would block the next try.
            raise
        flush_drive(path.parent)


def replace(path: Path, data: bytes) -> None:
    """The file is always the old one or the new one. A link to it, and its permissions, stay."""
    with reporting(path, "written"):
        real = path.resolve()
        with closing(Temporary(real.with_name(f".{os.urandom(6).hex()}.tmp"), 0o600)) as new_file:
            new_file.finish(data)
            new_file.path.chmod(stat.S_IMODE(real.stat().st_mode))
            patiently(lambda: new_file.path.replace(real), PATIENCE)
        sync_folder(real.parent)
        flush_drive(real.parent)


def create_first_free(paths: Iterable[Path], data: bytes) -> Path:
    for path in paths:
        with suppress(AlreadyThere):
            create(path, data)
            return path
    raise AlreadyThere(path)


def stamp_of(path: Path) -> tuple[object, ...]:
    """It changes whenever the file does. It is empty while there is no such file."""
    with suppress(OSError):
        status = path.stat()
        return path, status.st_ino, status.st_size, status.st_mtime_ns
    return ()


def date_of(path: Path) -> int | None:
    """Return when a file was last written, in nanoseconds, or None if that cannot be told."""
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def set_date(path: Path, date: int | None) -> None:
    """Give a file back its date. A save's says when it was last played, which a rename is not."""
    if date is not None:
        with suppress(OSError):
            os.utime(path, ns=(date, date))
