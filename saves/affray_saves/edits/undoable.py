"""Changing and deleting the user's files so that it can be undone, even after a restart."""

import json
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal
from zlib import crc32

from pydantic import Field

from affray_rules.engine.model import Model
from affray_rules.errors import Refusal
from affray_saves.fights import catalog, now_playing, save_format
from affray_saves.files import decoding, disk, locks, places
from affray_saves.files.disk import FileProblem

Kind = Literal["fights", "parties", "library", "encounters", "settings"]
"""Each kind of thing has an undo of its own."""
KEPT = 200
LIST = "change.json"


class _Change(Model):
    words: str
    files: list[tuple[str, int | None]]  # Each path, and the checksum of what was put there.
    kept: tuple[int, ...] = ()  # The places in that list of the files that were there before.
    moved: tuple[str, str] | None = None
    links: dict[str, str] = Field(default={})  # Those deleted, and where each one led.


class _HalfDone(Refusal):
    pass


def modified(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None


def backdate(path: Path, when: int | None) -> None:
    """A save's date says when it was last played, which tidying up must not change."""
    if when is not None:
        with suppress(OSError):
            os.utime(path, ns=(when, when))


def _held(path: Path) -> bytes | None:
    return disk.read(path, save_format.MOST_BYTES) if os.path.lexists(path) else None


def _checksum(data: bytes | None) -> int | None:
    return None if data is None else crc32(data)


def _put(path: Path, data: bytes | None) -> None:
    if data is None and os.path.lexists(path):
        with disk.reporting(path, "deleted"):
            disk.patiently(lambda: path.unlink(missing_ok=True), disk.PATIENCE)
    elif data is not None:
        (disk.replace if os.path.lexists(path) else disk.create)(path, data)


def _put_all(files: Mapping[Path, bytes | None]) -> None:
    """All or none. Deletions come last, so that a kill leaves a moved file twice, not nowhere."""
    before = {path: _held(path) for path in files}
    try:
        for path in sorted(files, key=lambda path: files[path] is None):
            _put(path, files[path])
    except Refusal as refusal:
        try:
            for path in sorted(before, key=lambda path: before[path] is None):
                if _held(path) != before[path]:
                    _put(path, before[path])
        except Refusal:
            raise _HalfDone(f"{refusal} The change is half made. Undo takes it back.") from None
        raise


def _folders(kind: Kind) -> list[Path]:
    """Oldest first."""
    return sorted(found.parent for found in (places.trash() / kind).glob(f"{'[0-9]' * 20}/{LIST}"))


def make(
    kind: Kind, words: str, files: Mapping[Path, bytes | None], moved: tuple[str, str] | None = None
) -> None:
    """Write these files, or delete those given as None. `words` are such as "delete Troll".

    `moved` is a save's real path before and after, for any players' view to follow.
    """
    earlier = _folders(kind)
    number = max([time.time_ns(), *(int(each.name) + 1 for each in earlier[-1:])])
    folder = places.trash() / kind / f"{number:020}"
    listed = [(str(path.absolute()), _checksum(data)) for path, data in files.items()]
    kept = []
    try:
        for place, path in enumerate(files):
            if (data := _held(path)) is not None:
                disk.create(folder / str(place), data)
                backdate(folder / str(place), modified(path))
                kept.append(place)
        gone = (path for path, data in files.items() if data is None and path.is_symlink())
        links = {str(path.absolute()): str(path.readlink()) for path in gone}
        note = {"words": words, "files": listed, "kept": kept, "moved": moved, "links": links}
        disk.create(folder / LIST, json.dumps(note).encode())
        _put_all(files)
    except _HalfDone:
        raise
    except Refusal:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if moved:
        now_playing.note_move(*moved)
    for old in earlier[: 1 - KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def undo(kind: Kind, within: Path | None = None) -> str:
    """Take back the last change of this kind, and say so. Later work is never written over.

    With `within`, the change must be an edit of that file alone.
    """
    if not (folders := _folders(kind)):
        raise Refusal("There is nothing to undo.")
    folder = folders[-1]
    try:
        change = _Change.model_validate(json.loads(disk.read(folder / LIST, disk.MEGABYTE)))
    except ValueError:
        disk.remove(folder / LIST)
        raise Refusal(
            f"The note of the last change is damaged. Its files are in {folder}"
        ) from None
    if within and not (change.kept and [*dict(change.files)] == [str(within.absolute())]):
        raise Refusal(
            f"There is nothing to undo here. In the list, undo takes back: {change.words}."
        )
    with ExitStack() as held:
        for path, _ in change.files:
            if kind == "fights" and not path.endswith(catalog.POINTER):
                held.enter_context(locks.holding(Path(path)))
        _take_back(change, folder)
    return f"Undid: {decoding.storable(change.words)}"


def _take_back(change: _Change, folder: Path) -> None:
    if missing := [place for place in change.kept if not places.is_file(folder / str(place))]:
        disk.remove(folder / LIST)
        raise FileProblem(folder / str(missing[0]), f"is gone, so this stays: {change.words}.")
    files = {Path(path): _held(folder / str(n)) for n, (path, _) in enumerate(change.files)}
    for (path, old), (_, left) in zip(files.items(), change.files, strict=True):
        if _checksum(now := _held(path)) != left and now != old:
            disk.remove(folder / LIST)
            raise Refusal(
                f"Not undone: {change.words}. {path} has changed since. "
                f"The earlier files are in {folder}"
            )
    for link, target in change.links.items():
        with suppress(OSError):  # Where no link can be made, a copy takes its place.
            if places.is_file(Path(link).parent / target):
                Path(link).symlink_to(target)
    linked = [Path(link) for link in change.links if Path(link).is_symlink()]
    copies = {path: data for path, data in files.items() if path not in linked}
    _put_all(copies)
    for place, path in enumerate(files):
        if path in copies:
            backdate(path, modified(folder / str(place)))
    if change.moved:
        now_playing.note_move(change.moved[1], change.moved[0])
    shutil.rmtree(folder, ignore_errors=True)
