"""Where the GM is playing, noted for the players' view to follow.

The notes are only hints. One that cannot be written or read never stops anything.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from affray_saves import places


class Playing(NamedTuple):
    path: str
    undecided: bool  # While it is, no line-up or finished fight takes its place.


def playing() -> Playing | None:
    with suppress(OSError, ValueError, TypeError):
        path, undecided = json.loads(places.playing().read_bytes())
        return Playing(str(path), bool(undecided))
    return None


def note_play(now: Playing, under_way: bool) -> None:
    """Writes only when the note changes, so most steps pay for one small read."""
    before = playing()
    if now != before and (
        under_way or not before or not before.undecided or before.path == now.path
    ):
        _write(places.playing(), "w", now)


def moves() -> list[tuple[Path, Path]]:
    """Each `saveas` so far, oldest first: the file left, and the file carried on in."""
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
