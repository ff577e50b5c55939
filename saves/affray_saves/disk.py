"""Reading with a limit, and writing so that a file is always the old one or the new one."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from affray_rules.errors import Refusal

MEGABYTE = 2**20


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
        raise FileProblem(path, f"cannot be {doing}: {reason.lower()}.") from None


def read(path: Path, most: int) -> bytes:
    with reporting(path, "read"):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileProblem(path, "is not an ordinary file.")
        if status.st_size > most:
            raise FileProblem(path, f"is too large; the limit is {most // MEGABYTE} MB.")
        return path.read_bytes()


class Temporary:
    """A file being written beside the one that it is meant to become."""

    def __init__(self, path: Path, mode: int) -> None:
        self.path, self.size = path, 0
        path.unlink(missing_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        self._file = os.fdopen(os.open(path, flags, mode), "wb")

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
        with suppress(OSError):
            self.path.unlink(missing_ok=True)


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
        temporary = path.with_name(f".{token_hex(6)}.tmp")
        with closing(Temporary(temporary, 0o666)) as draft:
            draft.finish(data)
            try:
                os.link(temporary, path)
            except OSError as error:
                if os.path.lexists(path):
                    raise AlreadyThere(path) from None
                if error.errno not in (errno.EPERM, errno.ENOTSUP, errno.EINVAL, errno.ENOSYS):
                    raise
                temporary.rename(path)  # This file system has no links.
        sync_folder(path.parent)


def create_first_free(paths: Iterable[Path], data: bytes) -> Path:
    for path in paths:
        with suppress(AlreadyThere):
            create(path, data)
            return path
    raise AlreadyThere(path)
