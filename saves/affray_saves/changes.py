"""Changing and deleting the user's files so that it can be undone, even after a restart."""

import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Literal
from zlib import crc32

from pydantic import ValidationError

from affray_rules.engine.model import Model
from affray_rules.errors import Refusal
from affray_saves import disk, layout, places

Kind = Literal["fights", "parties", "library", "encounters", "settings"]
"""Each kind of thing has an undo of its own."""
KEPT = 200
LIST = "change.json"


class _Change(Model):
    words: str
    files: list[tuple[str, int | None]]  # Each path, and the checksum of what was put there.


def _held(path: Path) -> bytes | None:
    return disk.read(path, layout.MOST_BYTES) if os.path.lexists(path) else None


def _checksum(data: bytes | None) -> int | None:
    return None if data is None else crc32(data)


def _put(path: Path, data: bytes | None) -> None:
    if data is None:
        with disk.reporting(path, "deleted"):
            disk.patiently(lambda: path.unlink(missing_ok=True), disk.PATIENCE)
    else:
        (disk.replace if os.path.lexists(path) else disk.create)(path, data)


def _put_all(files: Mapping[Path, bytes | None]) -> None:
    """All or none. Deletions come last, so that a kill leaves a moved file twice, not nowhere."""
    before = {path: _held(path) for path in files}
    try:
        for path in sorted(files, key=lambda path: files[path] is None):
            _put(path, files[path])
    except Refusal:
        for path, data in before.items():
            if _held(path) != data:
                _put(path, data)
        raise


def _folders(kind: Kind) -> list[Path]:
    """Oldest first."""
    return sorted(found.parent for found in (places.trash() / kind).glob(f"*/{LIST}"))


def make(kind: Kind, words: str, files: Mapping[Path, bytes | None]) -> None:
    """Write these files, or delete those given as None. `words` are such as "delete Troll"."""
    earlier = _folders(kind)
    number = max([time.time_ns(), *(int(each.name) + 1 for each in earlier[-1:])])
    folder = places.trash() / kind / f"{number:020}"
    listed = [(str(path.absolute()), _checksum(data)) for path, data in files.items()]
    try:
        for place, path in enumerate(files):
            if (data := _held(path)) is not None:
                disk.create(folder / str(place), data)
        disk.create(folder / LIST, _Change(words=words, files=listed).model_dump_json().encode())
        _put_all(files)
    except Refusal:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    for old in earlier[: 1 - KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def undo(kind: Kind) -> str:
    """Take back the last change of this kind, and say so. Later work is never written over."""
    if not (folders := _folders(kind)):
        raise Refusal("There is nothing to undo.")
    folder = folders[-1]
    try:
        change = _Change.model_validate_json(disk.read(folder / LIST, disk.MEGABYTE))
    except ValidationError:
        disk.remove(folder / LIST)
        raise Refusal(
            f"The note of the last change is damaged. Its files are in {folder}"
        ) from None
    files = {Path(path): _held(folder / str(n)) for n, (path, _) in enumerate(change.files)}
    for (path, old), (_, left) in zip(files.items(), change.files, strict=True):
        if _checksum(now := _held(path)) != left and now != old:
            disk.remove(folder / LIST)
            raise Refusal(
                f"Not undone: {change.words}. {path} has changed since. "
                f"The earlier files are in {folder}"
            )
    _put_all(files)
    shutil.rmtree(folder, ignore_errors=True)
    return f"Undid: {change.words}"
