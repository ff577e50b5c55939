"""The list of saved fights.

Only the header and the summary of a save are parsed, unless it has been edited.
"""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from pydantic import ValidationError

from affray_rules.errors import Refusal, quoted
from affray_rules.games import TITLES
from affray_rules.words import holds_every_word
from affray_saves.fights import game_files, loading, save_format
from affray_saves.fights.save_format import Header, SaveSummary
from affray_saves.files import decoding, disk, file_names, places, toml_reader
from affray_saves.files.disk import FileProblem

LONGEST_HEADER = 512 * 1024
"""In bytes. A header can hold the whole of a game file."""
POINTER = ".path"
"""A fight that is kept elsewhere is listed through a small file that holds its path."""


class ListedFight(NamedTuple):
    """One save in the list. A damaged one has a `problem` in place of its summary."""

    path: Path
    header: Header | None
    summary: SaveSummary | None
    problem: str = ""

    @property
    def title(self) -> str:
        return self.header.title if self.header else decoding.storable(self.path.stem)

    @property
    def when(self) -> datetime:
        """When the fight was made, or when its file was written if the header is damaged."""
        return self.header.local_time if self.header else self.last_played

    @property
    def last_played(self) -> datetime:
        with suppress(OSError):
            return datetime.fromtimestamp(self.path.stat().st_mtime, UTC).astimezone()
        return datetime.fromtimestamp(0, UTC)

    @property
    def name(self) -> str:
        """What to call it on the command line."""
        return self.path.stem if self.path.parent == places.fights() else str(self.path)

    def cells(self) -> tuple[str, ...]:
        """Return the fight's row in the list, with a cell for each of `HEADINGS`."""
        game = game_files.title_of(self.header.rules) if self.header else ""
        date = f"{self.when:%Y-%m-%d %H:%M}"
        summary = self.summary
        if not summary:
            return self.title, game, date, "", "damaged", self.problem
        who_fought = ", ".join(summary.combatants)
        return self.title, game, date, str(summary.rounds), summary.outcome, who_fought


HEADINGS = ("title", "game", "date", "rounds", "outcome", "who fought")


class Pointer(NamedTuple):
    """What a pointer file says of a save that is kept outside the fights folder."""

    party: str  # The slug of the fight's party. It is empty for a fork.
    created: str
    path: Path  # The save.
    file: Path  # The pointer itself.


def register(path: Path, header: Header, party: str) -> None:
    """Write a pointer to a save that is kept elsewhere, so that the list finds it.

    A failure is ignored, since the fight itself is saved.
    """
    real = path.resolve()
    if places.is_in_fights(real) or is_demo(real):
        return
    party_slug = file_names.slug(party) if party and not header.forked_from else ""
    data = f"{party_slug}\n{header.created.isoformat()}\n".encode() + os.fsencode(real)
    name = f"{file_names.slug(real.stem)}-{crc32(data):08x}{POINTER}"
    with suppress(FileProblem):
        disk.create(places.fights() / name, data)


def is_demo(path: Path) -> bool:
    return path.resolve().parent == places.demos().resolve()


def pointers() -> list[Pointer]:
    """Return every pointer that can be read, whether or not its save is still there."""
    found = []
    for file in places.files_in(places.fights(), POINTER):
        with suppress(FileProblem, ValueError):
            party, created, path = os.fsdecode(disk.read(file, disk.MEGABYTE)).split("\n", 2)
            found.append(Pointer(party, created, Path(path), file))
    return found


def save_paths() -> list[Path]:
    """Return the path of every save: those in the fights folder, and then those kept elsewhere."""
    elsewhere = [pointer.path for pointer in pointers() if places.is_file(pointer.path)]
    return list(dict.fromkeys([*places.files_in(places.fights()), *elsewhere]))


def _header_of(path: Path, data: bytes) -> Header | None:
    """Return the header at the start of these bytes, or None if it is damaged."""
    head = data[:LONGEST_HEADER].partition(b"[[history]]\n")[0].partition(b"[[history]]\r")[0]
    with suppress(Refusal, ValidationError):
        return Header.model_validate(toml_reader.parse(path, decoding.decode(path, head)))
    return None


def read_header(path: Path) -> Header | None:
    """Return the header of a save, or None if that much of it cannot be read."""
    with suppress(FileProblem):
        return _header_of(path, disk.read_start(path, LONGEST_HEADER))
    return None


def locate(given: str) -> Path:
    """Return the save that a path or a bare name means.

    A name is refused if it only shares its file name with a fight of another title.
    """
    path = file_names.locate(given, places.fights())
    if path.stem != given and path.stem == file_names.slug(given) and places.is_file(path):
        header = read_header(path)
        title = header.title if header else given
        is_named_after_its_title = title != path.stem and file_names.slug(title) == path.stem
        if is_named_after_its_title and not file_names.is_same_name(title, given):
            raise FileProblem(path, f"is the fight {quoted(title)}, and not {quoted(given)}.")
    return path


def describe(path: Path) -> ListedFight:
    """Return a save as the list shows it. Any problem is put in the result, and not raised."""
    header = None
    try:
        data = disk.read(path, save_format.MOST_BYTES)
        header = _header_of(path, data)
        if header and header.format <= save_format.FORMAT and save_format.is_untouched(data):
            _, _, after_the_heading = data.rpartition(save_format.SUMMARY.encode())
            ending = toml_reader.parse(path, after_the_heading.decode())
            del ending["checksum"]
            return ListedFight(path, header, SaveSummary.model_validate(ending))
        saved = loading.load_bytes(path, data)
        return ListedFight(path, saved.header, SaveSummary.of(saved.history.now, saved.party))
    except FileProblem as problem:
        return ListedFight(path, header, None, problem.problems[0])


def saved_fights() -> list[ListedFight]:
    """Return every saved fight, newest first."""
    return sorted(map(describe, save_paths()), key=lambda fight: fight.when, reverse=True)


def played_last(fights: list[ListedFight]) -> ListedFight | None:
    return max(fights, key=lambda fight: fight.last_played, default=None)


def usual_rules() -> str:
    """Return the game of the party or the fight that was written last, to open a screen on."""
    saves = [
        *places.files_in(places.parties(), places.RECORD),
        *places.fights().glob(f"*{places.SUFFIX}"),
    ]
    newest = played_last([ListedFight(path, None, None) for path in saves])
    header = describe(newest.path).header if newest else None
    with suppress(Refusal):
        return game_files.game_named(header.rules if header else "").name
    return next(iter(TITLES))


def matching(fights: list[ListedFight], typed: str) -> list[ListedFight]:
    """Return the fights whose rows hold every word that was typed."""
    if not typed:
        return list(fights)
    return [fight for fight in fights if holds_every_word(" ".join(fight.cells()), typed)]
