"""Changing and deleting the user's files so that it can be undone, even after a restart.

Each change gets a folder in the trash. It holds the files as they were, and a note of the change.
"""

import json
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal, get_args
from zlib import crc32

from pydantic import Field

from affray_rules.engine.model import Model
from affray_rules.errors import Refusal
from affray_saves.fights import catalog, now_playing, save_format
from affray_saves.files import decoding, disk, locks, places
from affray_saves.files.disk import FileProblem

Kind = Literal["fights", "parties", "library", "encounters", "settings"]
"""Each kind of thing has an undo of its own."""
Files = Mapping[Path, bytes | None]
"""What some files are to hold. None is a file that is to be deleted."""
KEPT = 200
"""So many changes of each kind can be undone."""
NOTE = "change.json"


class _Note(Model):
    """The note of one change. Paths in the home are relative to it, so that it can be moved."""

    words: str
    files: list[tuple[str, int | None]]  # Each path, and the checksum of what was put there.
    kept: tuple[int, ...] = ()  # The places in that list of the files that were there before.
    moved: tuple[str, str] | None = None  # A save's path before and after.
    links: dict[str, str] = Field(default={})  # The links that were deleted, and where each led.
    format: int = 2  # Before format 3, every path was absolute.


class _HalfDone(Refusal):
    """Some files were changed, and could not be put back."""


def make(kind: Kind, words: str, files: Files, moved: tuple[str, str] | None = None) -> None:
    """Write and delete these files, as one change. `words` name it, as in "delete Troll".

    `moved` is a save's real path before and after, for any players' view to follow.
    """
    earlier = _folders(kind)
    next_number = int(earlier[-1].name) + 1 if earlier else 0
    number = max(time.time_ns(), next_number)  # The clock may have been put back.
    folder = places.trash() / kind / f"{number:020}"
    try:
        _keep_for_undo(folder, words, files, moved)
        _put_all(files)
    except _HalfDone:
        raise
    except Refusal:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if moved:
        now_playing.note_move(*moved)
    for old in earlier[: 1 - KEPT]:  # The new change is one of those that are kept.
        shutil.rmtree(old, ignore_errors=True)


def has_a_change(kind: Kind) -> bool:
    """Say whether there is a change of this kind to undo."""
    return bool(_folders(kind))


def last_change(kind: Kind) -> str:
    """Return the words that name the change which undo would take back, if there is one."""
    folders = _folders(kind)
    return _read_note(folders[-1]).words if folders else ""


def undo(kind: Kind, within: Path | None = None) -> str:
    """Take back the last change of this kind, and say so. Later work is never written over.

    With `within`, the change must be an edit of that file alone.
    """
    if not (folders := _folders(kind)):
        raise Refusal("There is nothing to undo.")
    folder = folders[-1]
    note = _read_note(folder)
    paths = [Path(path) for path, _ in note.files]
    if within and not (note.kept and paths == [within.absolute()]):
        raise Refusal(f"There is nothing to undo here. In the list, undo takes back: {note.words}.")
    with ExitStack() as held:
        for path in paths:
            if kind == "fights" and path.suffix != catalog.POINTER:
                held.enter_context(locks.holding_lock(path))
        _take_back(note, folder)
    return f"Undid: {decoding.storable(note.words)}"


def _folders(kind: Kind) -> list[Path]:
    """Return the folder of each change of this kind, oldest first."""
    return sorted(note.parent for note in (places.trash() / kind).glob(f"{'[0-9]' * 20}/{NOTE}"))


# The note.


def _keep_for_undo(folder: Path, words: str, files: Files, moved: tuple[str, str] | None) -> None:
    """Copy the files as they are now into the change's folder, and then write its note."""
    kept = []
    links = {}
    for place, (path, new) in enumerate(files.items()):
        if (old := _contents(path)) is not None:
            disk.create(folder / str(place), old)
            disk.set_date(folder / str(place), disk.date_of(path))
            kept.append(place)
        if new is None and path.is_symlink():
            links[_from_the_home(path)] = str(path.readlink())
    note = {
        "format": 3,
        "words": words,
        "files": [(_from_the_home(path), _checksum(data)) for path, data in files.items()],
        "kept": kept,
        "moved": [_from_the_home(Path(path)) for path in moved] if moved else None,
        "links": links,
    }
    disk.create(folder / NOTE, json.dumps(note).encode())


def _from_the_home(path: Path) -> str:
    """Return a path relative to the home, or an absolute one for a file that is kept elsewhere."""
    for home in (places.home(), places.home().resolve()):
        if path.absolute().is_relative_to(home):
            return path.absolute().relative_to(home).as_posix()
    return str(path.absolute())


def _read_note(folder: Path) -> _Note:
    """Return the note of a change, with each path absolute and in the home that it is now in."""
    try:
        note = _Note.model_validate(json.loads(disk.read(folder / NOTE, disk.MEGABYTE)))
    except ValueError:
        disk.remove(folder / NOTE)
        raise Refusal(
            f"The note of the last change is damaged. Its files are in {folder}"
        ) from None

    def in_this_home(path: str) -> str:
        if note.format >= 3:
            return str(places.home() / path)
        return str(places.home() / _from_its_old_home(path, folder))

    return note.replace(
        files=[(in_this_home(path), checksum) for path, checksum in note.files],
        moved=tuple(os.path.realpath(in_this_home(path)) for path in note.moved)
        if note.moved
        else None,
        links={in_this_home(link): target for link, target in note.links.items()},
    )


def _from_its_old_home(absolute: str, folder: Path) -> Path:
    """Make an older note's path relative, if it lies in a home that this one was made from."""
    path = Path(absolute)
    same_change = folder.relative_to(places.home())
    for home in path.parents:
        inside = path.relative_to(home)
        is_where_a_home_has_files = inside.parts[0] in (*get_args(Kind), places.config().name)
        was_copied_or_moved = (home / same_change).exists() or not home.exists()
        if is_where_a_home_has_files and was_copied_or_moved:
            return inside
    return path


# The files.


def _contents(path: Path) -> bytes | None:
    return disk.read(path, save_format.MOST_BYTES) if os.path.lexists(path) else None


def _checksum(data: bytes | None) -> int | None:
    return None if data is None else crc32(data)


def _put(path: Path, data: bytes | None) -> None:
    """Make a file hold these bytes, or delete it if they are None."""
    if data is not None and os.path.lexists(path):
        disk.replace(path, data)
    elif data is not None:
        disk.create(path, data)
    elif os.path.lexists(path):
        with disk.reporting_errors(path, "deleted"):
            disk.retry_while_denied(lambda: path.unlink(missing_ok=True), disk.PATIENCE)


def _deletions_last(files: Files) -> list[Path]:
    """Order the files so that a kill leaves one that is being moved in both places, not neither."""
    return sorted(files, key=lambda path: files[path] is None)


def _put_all(files: Files) -> None:
    """Write and delete all these files. If one fails, put the others back as they were."""
    before = {path: _contents(path) for path in files}
    try:
        for path in _deletions_last(files):
            _put(path, files[path])
    except Refusal as refusal:
        try:
            for path in _deletions_last(before):
                if _contents(path) != before[path]:
                    _put(path, before[path])
        except Refusal:
            raise _HalfDone(f"{refusal} The change is half made. Undo takes it back.") from None
        raise


def _take_back(note: _Note, folder: Path) -> None:
    """Put the files back as they were before a change, unless one has been changed since.

    A change that can never be undone loses its note, so that it does not block earlier ones.
    """
    copies = {Path(path): folder / str(place) for place, (path, _) in enumerate(note.files)}
    for place in note.kept:
        if not places.is_file(folder / str(place)):
            disk.remove(folder / NOTE)
            raise FileProblem(folder / str(place), f"is gone, so this stays: {note.words}.")
    old_files = {path: _contents(copy) for path, copy in copies.items()}
    for name, checksum_left in note.files:
        now = _contents(Path(name))
        if _checksum(now) != checksum_left and now != old_files[Path(name)]:
            disk.remove(folder / NOTE)
            raise Refusal(
                f"Not undone: {note.words}. {name} has changed since. "
                f"The earlier files are in {folder}"
            )
    for link, target in note.links.items():
        with suppress(OSError):  # Where no link can be made, a copy takes its place.
            if places.is_file(Path(link).parent / target):
                Path(link).symlink_to(target)
        if Path(link).is_symlink():
            del old_files[Path(link)]
    _put_all(old_files)
    for path in old_files:
        disk.set_date(path, disk.date_of(copies[path]))
    if note.moved:
        now_playing.note_move(note.moved[1], note.moved[0])
    shutil.rmtree(folder, ignore_errors=True)
