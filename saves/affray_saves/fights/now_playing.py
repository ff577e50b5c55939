"""Where the GM is playing, noted for the players' view to follow.

The notes are only hints. One that cannot be written or read never stops anything.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from affray_saves.files import places

T = TypeVar("T")
SECONDS_BETWEEN_ASKING = 2
"""A request for dice is noted again this often. If Affray is killed, the note soon goes stale."""
SECONDS_AN_ASKING_LASTS = 5


class Playing(NamedTuple):
    """The fight that the GM is playing, by the real path of its save."""

    path: str
    undecided: bool  # While it is being fought, no line-up or finished fight takes its place.


class Asking(NamedTuple):
    """The dice that the GM is waiting for, to take the step after `step` in the save at `path`."""

    path: str
    step: int
    who: str  # The tag of whoever rolls.
    purpose: str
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
    """Return the dice that the GM is waiting for, if any have been noted in the last moments."""
    path = places.asking_note()
    with suppress(OSError):
        if time.time() - path.stat().st_mtime < SECONDS_AN_ASKING_LASTS:
            return _read(path, Asking, str, int, str, str, str)
    return None


def note_asking(now: Asking | None) -> None:
    """Note the dice that the GM is waiting for, or keep that note fresh. None clears it."""
    noted, shown = asking(), playing()
    if now and noted and shown and now.path != noted.path == shown.path:
        return  # Two fights are waiting, and the one that the players follow comes first.
    if now != noted:
        _write(places.asking_note(), now or ())
    elif now:
        with suppress(OSError):
            places.asking_note().touch()


def party_in_hand() -> Path | None:
    """Return the record of the party that the GM has turned to since a fight's last step."""
    return _read(places.party_note(), Path, str)


def turn_to_party(record: Path | None) -> None:
    """Have the players' page show the party of this record. None says that there is none."""
    if record != party_in_hand():
        _write(places.party_note(), (str(record),) if record else ())


def note_party(record: Path) -> None:
    """Note that the GM is working on a party, unless a fight is undecided."""
    fight = playing()
    if not (fight and fight.undecided and places.is_file(Path(fight.path))):
        turn_to_party(record)


def turn_to(now: Playing) -> None:
    """Have the players' view follow this fight, whatever it was following."""
    _write(places.playing_note(), now)
    turn_to_party(None)


def note_play(now: Playing, has_started: bool, has_ended: bool) -> None:
    """Note that a step was taken in a fight, if the players' view is to move there.

    It does not move to a line-up, nor from an undecided fight to one that has ended. It writes
    only when a note changes, so most steps pay for just two small reads.
    """
    before = playing()
    is_another = before is not None and before.path != now.path
    if before and is_another and (not has_started or (has_ended and before.undecided)):
        return
    if has_started:
        turn_to_party(None)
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
