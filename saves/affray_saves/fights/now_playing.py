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
    """The fight that the GM is playing, by the real path of its save."""

    path: str
    undecided: bool  # While it is being fought, no line-up or finished fight takes its place.


class Asking(NamedTuple):
    """The dice that the GM is waiting for, to take the step after `step` in the save at `path`."""

    path: str
    step: int
    who: str  # The tag of whoever rolls.
    label: str
    dice: str


def _read(path: Path, make: Callable[..., T], *kinds: type) -> T | None:
    """Return `make` called with a note's values, or None unless they are of these types."""
    with suppress(OSError, ValueError, TypeError):
        values = json.loads(path.read_bytes())
        if tuple(map(type, values)) == kinds:
            return make(*values)
    return None


def playing() -> Playing | None:
    """Return the fight that the GM is playing, if one is noted."""
    return _read(places.playing_note(), Playing, str, bool)


def asking() -> Asking | None:
    """Return the dice that the GM is waiting for, if any are noted."""
    return _read(places.asking_note(), Asking, str, int, str, str, str)


def note_asking(now: Asking | None) -> None:
    """Note the dice that the GM is waiting for. None says that there are none."""
    if now != asking():
        _write(places.asking_note(), now or ())


def party_in_hand() -> Path | None:
    """Return the record of the party that the GM has turned to since a fight's last step."""
    return _read(places.party_note(), Path, str)


def note_party(record: Path | None) -> None:
    """Note the record of the party that the GM has turned to. None says that there is none."""
    if record != party_in_hand():
        _write(places.party_note(), (str(record),) if record else ())


def turn_to(now: Playing) -> None:
    """Have the players' view follow this fight, whatever it was following."""
    _write(places.playing_note(), now)
    note_party(None)


def note_play(now: Playing, under_way: bool) -> None:
    """Note that a fight was played, unless it is not under way and another is undecided.

    It writes only when a note changes, so most steps pay for just two small reads.
    """
    before = playing()
    another_is_undecided = before is not None and before.undecided and before.path != now.path
    if under_way or not another_is_undecided:
        note_party(None)
        if now != before:
            _write(places.playing_note(), now)


def moves() -> list[tuple[Path, Path]]:
    """Return the old path and the new for each move of a save, oldest first."""
    found = []
    with suppress(OSError):
        for line in places.moves().read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                old, new = json.loads(line)
                found.append((Path(old), Path(new)))
    return found


def note_move(old: str, new: str) -> None:
    """Note that a save has moved from one real path to another."""
    _write(places.moves(), (old, new), mode="a")
    before = playing()
    if before and before.path == old:
        _write(places.playing_note(), before._replace(path=new))


def _write(path: Path, note: tuple[object, ...], mode: str = "w") -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="ascii") as file:
            file.write(f"{json.dumps(note)}\n")
