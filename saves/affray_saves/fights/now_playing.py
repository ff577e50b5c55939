"""Where the GM is playing, noted for the players' view to follow.

The notes are only hints. One that cannot be written or read never stops anything.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from affray_saves.files import places

T = TypeVar("T")


class Playing(NamedTuple):
    path: str
    undecided: bool  # While it is, no line-up or finished fight takes its place.


class Asking(NamedTuple):
    """Dice that the GM is waiting for, to take the step after this one of this save."""

    path: str
    step: int
    who: str
    label: str
    dice: str


def _read(path: Path, make: Callable[..., T], *kinds: type) -> T | None:
    """Make something of the note's values, if they are of these kinds."""
    with suppress(OSError, ValueError, TypeError):
        values = json.loads(path.read_bytes())
        return make(*values) if tuple(map(type, values)) == kinds else None
    return None


def playing() -> Playing | None:
    return _read(places.playing(), Playing, str, bool)


def asking() -> Asking | None:
    return _read(places.asking(), Asking, str, int, str, str, str)


def note_asking(now: Asking | None) -> None:
    if now != asking():
        _write(places.asking(), "w", now or ())


def party_in_hand() -> Path | None:
    """The record of the party that the GM has turned to since the last step of a fight."""
    return _read(places.party_in_hand(), Path, str)


def note_party(record: Path | None) -> None:
    if record != party_in_hand():
        _write(places.party_in_hand(), "w", (str(record),) if record else ())


def turn_to(now: Playing) -> None:
    """Have the players' view follow this fight, whatever it was following."""
    _write(places.playing(), "w", now)
    note_party(None)


def note_play(now: Playing, under_way: bool) -> None:
    """Writes only when a note changes, so most steps pay for two small reads."""
    before = playing()
    if under_way or not before or not before.undecided or before.path == now.path:
        note_party(None)
        if now != before:
            _write(places.playing(), "w", now)


def moves() -> list[tuple[Path, Path]]:
    """Each move of a save, oldest first: the old path and the new."""
    found = []
    with suppress(OSError):
        for line in places.moves().read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                old, new = json.loads(line)
                found.append((Path(old), Path(new)))
    return found


def note_move(old: str, new: str) -> None:
    _write(places.moves(), "a", (old, new))
    if (before := playing()) and before.path == old:
        _write(places.playing(), "w", before._replace(path=new))


def _write(path: Path, mode: str, note: tuple[object, ...]) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="ascii") as file:
            file.write(f"{json.dumps(note)}\n")
