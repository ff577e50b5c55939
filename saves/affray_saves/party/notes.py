"""Notes of what fights have done to members, on their way to a party's record.

A step leaves a small note and never waits for the record, which another Affray may have open. The
note is written just before the step is saved and confirmed just after, so a kill loses neither.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from pydantic import ValidationError

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.fight import Status
from affray_rules.engine.model import Model, Raw
from affray_rules.errors import Refusal
from affray_saves.fights import save_format
from affray_saves.files import disk, places

CONFIRMED, UNCONFIRMED = ".json", ".unconfirmed"
SECONDS_TO_SAVE = 60
"""An unconfirmed note that is older than this, and not borne out by its fight, never will be."""
Stored = tuple[Raw, Status] | None


class Note(Model):
    fight: str
    title: str
    path: str
    size: int  # Of the fight's history with this step in it,
    checksum: int  # and its checksum.
    members: dict[str, tuple[Stored, Stored]]  # Before and after.
    settings: Raw
    mode: DiceMode | None


class Waiting(NamedTuple):
    file: Path
    note: Note

    @property
    def sitting(self) -> str:
        """The same for all the notes from one opening of one fight."""
        return self.file.stem.rpartition("-")[0]


def _folder(party_id: str) -> Path:
    return places.returns() / f"{crc32(party_id.encode()):08x}"


def write(party_id: str, name: str, note: Note) -> Path:
    path = _folder(party_id) / f"{name}{UNCONFIRMED}"
    with disk.reporting(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(note.model_dump_json(), encoding="utf-8")
    return path


def confirm(path: Path) -> None:
    with suppress(OSError):  # Left as it is, its fight will bear it out.
        path.replace(path.with_suffix(CONFIRMED))


def waiting(party_id: str) -> list[Waiting]:
    """Oldest first. Notes of steps that were never saved are thrown away."""
    found = []
    for file in places.files_in(_folder(party_id), CONFIRMED, UNCONFIRMED):
        try:
            note = Note.model_validate_json(disk.read(file, save_format.MOST_BYTES))
        except (Refusal, ValidationError):
            note = None  # It is being written or taken in, or a kill has cut it off.
        if note and (file.suffix == CONFIRMED or _was_saved(note)):
            found.append(Waiting(file, note))
        elif file.suffix == UNCONFIRMED and _age(file) > SECONDS_TO_SAVE:
            disk.remove(file)
    return found


def _was_saved(note: Note) -> bool:
    """With its fight gone, nothing says that it was not."""
    try:
        return (
            crc32(disk.read(Path(note.path), save_format.MOST_BYTES)[: note.size]) == note.checksum
        )
    except Refusal:
        return not os.path.lexists(note.path)


def _age(file: Path) -> float:
    with suppress(OSError):
        return time.time() - file.stat().st_mtime
    return 0
