"""Putting a report in a file."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from affray_saves.fights import loading
from affray_saves.files import disk, places
from affray_saves.files.disk import FileProblem


def expanded(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (an unknown ~user stays as it is)


def write(path: Path, data: bytes) -> None:
    """Whole or not at all. It replaces an earlier report, but never a fight."""
    with disk.reporting(path, "written"):
        real = Path(os.path.realpath(path))
        replacing = os.path.lexists(real)
        if replacing and loading.is_save(path):
            raise FileProblem(path, "is a saved fight, and is left as it is. Choose another name.")
        if real.suffix.lower() == places.SUFFIX:
            raise FileProblem(path, "is a name for a fight or an encounter. Choose another.")
        if replacing and not os.access(real, os.W_OK):
            raise FileProblem(path, "is read-only.")
        with closing(disk.Temporary(real.with_name(f".{os.urandom(6).hex()}.tmp"), 0o666)) as draft:
            draft.finish(data)
            if replacing:
                shutil.copymode(real, draft.path)
            draft.path.replace(real)
        disk.sync_folder(real.parent)
