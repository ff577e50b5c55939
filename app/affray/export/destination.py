"""Putting a report in a file."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from affray_saves.fights import loading
from affray_saves.files import disk, places
from affray_saves.files.disk import FileProblem

USUAL_MODE = 0o666
"""The permissions of an ordinary new file, before the umask takes some away."""


def expand_path(typed: str) -> Path:
    """Return the path that was typed, with a leading ~ as the home folder."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (an unknown ~user stays as it is)


def write(path: Path, data: bytes) -> None:
    """Write a file, whole or not at all. It replaces an earlier report, but never a fight."""
    with disk.reporting_errors(path, "written"):
        real = Path(os.path.realpath(path))
        replacing = os.path.lexists(real)
        if replacing and loading.is_save(path):
            raise FileProblem(path, "is a saved fight, and is left as it is. Choose another name.")
        if real.suffix.lower() == places.SUFFIX:
            raise FileProblem(path, "is a name for a fight or an encounter. Choose another.")
        if replacing and not os.access(real, os.W_OK):
            raise FileProblem(path, "is read-only.")
        beside_it = real.with_name(f".{os.urandom(6).hex()}.tmp")
        with closing(disk.Temporary(beside_it, USUAL_MODE)) as temporary:
            temporary.finish(data)
            if replacing:
                shutil.copymode(real, temporary.path)
            temporary.path.replace(real)
        disk.sync_folder(real.parent)
