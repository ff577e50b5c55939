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
"""The errors with which a file system says that it has no hard links."""
SECONDS_BETWEEN_TRIES = 0.005
USUAL_MODE = 0o666
PRIVATE_MODE = 0o600

T = TypeVar("T")


class FileProblem(Refusal):
    """A refusal that names a file, with a line for each thing that is wrong with it."""

    def __init__(self, path: Path | str, *problems: object) -> None:
        self.path = path
        self.problems = [str(problem) for problem in problems]
        super().__init__("\n".join(f"{path}: {problem}" for problem in self.problems))


class AlreadyThere(FileProblem):
    """A new file was not made, because its name is taken."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "already exists, and is left as it is. Choose another name.")


@contextmanager
def reporting_errors(path: Path, doing: str) -> Iterator[None]:
    """Turn a system error into a `FileProblem`. `doing` is a word such as "read" or "saved"."""
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        if isinstance(error, FileNotFoundError):
            reason = os.strerror(errno.ENOENT)  # Windows has several wordings of its own.
        raise FileProblem(path, f"cannot be {doing}: {reason.lower()}.") from None


def shell_quoted(path: Path | str) -> str:
    """Return the path as one word of a command, for the user to paste into their shell."""
    text = str(path)
    if not WINDOWS:
        return shlex.quote(text)
    if re.search("[$`]", text):  # PowerShell would expand these between double quotes.
        return "'" + text.replace("'", "''") + "'"
    is_one_plain_word = re.fullmatch(r"[\w.:/\\-]+", text)
    return text if is_one_plain_word else f'"{text}"'


def retry_while_denied(act: Callable[[], T], seconds: float) -> T:
    """Call `act`, and try again for up to so many seconds while access is denied.

    Windows renames no file that a program has open.
    """
    deadline = time.monotonic() + seconds
    while True:
        try:
            return act()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EBUSY) or time.monotonic() >= deadline:
                raise
        time.sleep(SECONDS_BETWEEN_TRIES)


def retry_if_being_replaced(act: Callable[[], T]) -> T:
    """Call `act`, which reads a file. On Windows, try again briefly if access is denied.

    Windows opens no file in the moment that it is being replaced.
    """
    return retry_while_denied(act, PATIENCE / 4 if WINDOWS else 0)


def remove(path: Path) -> None:
    """Delete a file if that can be done. Tidying up is never worth failing for."""
    with suppress(OSError):
        retry_if_being_replaced(path.unlink)


def read(path: Path, most_bytes: int) -> bytes:
    """Return the bytes of an ordinary file, or refuse one that is larger than the limit."""
    with reporting_errors(path, "read"):
        status = retry_if_being_replaced(path.stat)
        if not stat.S_ISREG(status.st_mode):
            raise FileProblem(path, "is not an ordinary file.")
        if status.st_size > most_bytes:
            raise FileProblem(path, f"is too large; the limit is {_size_in_words(most_bytes)}.")
        return retry_if_being_replaced(path.read_bytes)


def read_start(path: Path, size: int) -> bytes:
    """Return no more than this many bytes, from the start of an ordinary file."""
    with reporting_errors(path, "read"):
        if not path.is_file():
            read(path, 0)  # This says why it cannot be read.
        with retry_if_being_replaced(lambda: path.open("rb")) as file:
            return file.read(size)


def check_writable(path: Path) -> None:
    """Refuse a file that is marked read-only, though a rename could replace it."""
    with reporting_errors(path, "read"):
        if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise FileProblem(path, "is read-only.")


def _size_in_words(size: int) -> str:
    return f"{size // MEGABYTE} MB" if size >= MEGABYTE else f"{size // 1024} KB"


class Temporary:
    """A file being written beside the one that it is meant to become."""

    def __init__(self, path: Path, mode: int) -> None:
        self.path = path
        self.size = 0  # The bytes that have been written and synced.
        path.unlink(missing_ok=True)
        self._file = open(path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115

    def write(self, *parts: bytes | bytearray) -> None:
        """Add these bytes to the file, and sync it."""
        self._file.writelines(parts)
        self._file.flush()
        os.fsync(self._file.fileno())
        self.size += sum(map(len, parts))

    def is_intact(self) -> bool:
        """Say whether the path still leads to this very file, at the size that was written."""
        with suppress(OSError):
            found = self.path.stat()
            return (
                os.path.samestat(found, os.fstat(self._file.fileno()))
                and found.st_size == self.size
            )
        return False

    def finish(self, *parts: bytes | bytearray) -> None:
        """Write the last bytes and close the file, which is then ready to be moved into place."""
        self.write(*parts)
        self._file.close()

    def close(self) -> None:
        """Close the file, and delete it if it has not been moved into place."""
        with suppress(OSError):
            self._file.close()
        remove(self.path)


def random_temporary_path(beside: Path) -> Path:
    return beside.with_name(f".{os.urandom(6).hex()}.tmp")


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
    """Write a new file. It appears whole or not at all, and never over another."""
    with reporting_errors(path, "written"):
        if os.path.lexists(path):
            raise AlreadyThere(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary = random_temporary_path(path)
        with closing(Temporary(temporary, USUAL_MODE)) as new_file:
            new_file.finish(data)
            try:
                os.link(temporary, path)  # Unlike a rename, this never replaces a file.
            except OSError as error:
                if os.path.lexists(path):
                    raise AlreadyThere(path) from None
                if error.errno not in NO_LINKS:
                    raise
                retry_while_denied(lambda: temporary.rename(path), PATIENCE)
        try:
            sync_folder(path.parent)
        except OSError:
            remove(path)  # Left there, it would block the next try.
            raise
        flush_drive(path.parent)


def replace(path: Path, data: bytes) -> None:
    """Give a file new contents, so that it is always either the old one or the new one.

    Its permissions stay, and so does a symbolic link to it.
    """
    with reporting_errors(path, "written"):
        real = path.resolve()
        with closing(Temporary(random_temporary_path(real), PRIVATE_MODE)) as new_file:
            new_file.finish(data)
            new_file.path.chmod(stat.S_IMODE(real.stat().st_mode))
            retry_while_denied(lambda: new_file.path.replace(real), PATIENCE)
        sync_folder(real.parent)
        flush_drive(real.parent)


def create_first_free(paths: Iterable[Path], data: bytes) -> Path:
    """Write a new file at the first of these paths that is not taken, and return that path."""
    for path in paths:
        with suppress(AlreadyThere):
            create(path, data)
            return path
    raise AlreadyThere(path)


def stamp_of(path: Path) -> tuple[object, ...]:
    """Return a value that changes whenever the file does. It is empty if there is no file."""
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
    """Give a file back the date that `date_of` gave.

    A save's date says when it was last played, and renaming it is not playing it.
    """
    if date is not None:
        with suppress(OSError):
            os.utime(path, ns=(date, date))
