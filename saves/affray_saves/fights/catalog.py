"""The list of saved fights. It reads each file's two ends, unless the file has been edited."""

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

LONGEST_HEADER = 1 << 19
"""In bytes. A header can hold the whole of a game file."""
POINTER = ".path"
"""A fight that is kept elsewhere is listed through a small file that holds its path."""


class Listed(NamedTuple):
    path: Path
    header: Header | None
    summary: SaveSummary | None
    problem: str = ""

    @property
    def title(self) -> str:
        return self.header.title if self.header else decoding.storable(self.path.stem)

    @property
    def when(self) -> datetime:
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
        header, summary = self.header, self.summary
        return (
            self.title,
            game_files.title_of(header.rules) if header else "",
            f"{self.when:%Y-%m-%d %H:%M}",
            str(summary.rounds) if summary else "",
            summary.outcome if summary else "damaged",
            ", ".join(summary.combatants) if summary else self.problem,
        )


HEADINGS = ("title", "game", "date", "rounds", "outcome", "who fought")


class Pointer(NamedTuple):
    party: str
    created: str
    path: Path
    file: Path  # The pointer itself.


def register(path: Path, header: Header, party: str) -> None:
    """Never worth failing for: the fight itself is saved."""
    real = path.resolve()
    if not places.is_in_fights(real) and not is_demo(real):
        followed = "" if header.forked_from else file_names.slug(party) if party else ""
        data = f"{followed}\n{header.created.isoformat()}\n".encode() + os.fsencode(real)
        with suppress(FileProblem):
            disk.create(
                places.fights() / f"{file_names.slug(real.stem)}-{crc32(data):08x}{POINTER}", data
            )


def is_demo(path: Path) -> bool:
    return path.resolve().parent == places.demos().resolve()


def pointers() -> list[Pointer]:
    found = []
    for file in places.files_in(places.fights(), POINTER):
        with suppress(FileProblem, ValueError):
            party, created, path = os.fsdecode(disk.read(file, disk.MEGABYTE)).split("\n", 2)
            found.append(Pointer(party, created, Path(path), file))
    return found


def paths() -> list[Path]:
    elsewhere = [pointer.path for pointer in pointers() if places.is_file(pointer.path)]
    return list(dict.fromkeys([*places.files_in(places.fights()), *elsewhere]))


def _header_of(path: Path, data: bytes) -> Header | None:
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
    """Return the save that a path or a bare name means. Another's file is never taken for it."""
    path = file_names.locate(given, places.fights())
    if path.stem != given and path.stem == file_names.slug(given) and places.is_file(path):
        title = header.title if (header := read_header(path)) else given
        is_as_typed = title != path.stem and file_names.slug(title) == path.stem
        if is_as_typed and not file_names.is_same_name(title, given):
            raise FileProblem(path, f"is the fight {quoted(title)}, and not {quoted(given)}.")
    return path


def describe(path: Path) -> Listed:
    header = None
    try:
        data = disk.read(path, save_format.MOST_BYTES)
        header = _header_of(path, data)
        if header and header.format <= save_format.FORMAT and save_format.untouched(data):
            ending = toml_reader.parse(
                path, data.rpartition(save_format.SUMMARY.encode())[2].decode()
            )
            del ending["checksum"]
            return Listed(path, header, SaveSummary.model_validate(ending))
        saved = loading.load_bytes(path, data)
        return Listed(path, saved.header, SaveSummary.of(saved.history.now, saved.party))
    except FileProblem as problem:
        return Listed(path, header, None, problem.problems[0])


def saved_fights() -> list[Listed]:
    """Newest first."""
    return sorted(map(describe, paths()), key=lambda fight: fight.when, reverse=True)


def played_last(fights: list[Listed]) -> Listed | None:
    return max(fights, key=lambda fight: fight.last_played, default=None)


def usual_rules() -> str:
    """The game of the party or the fight that was written last, to open a screen on."""
    written = [
        *places.files_in(places.parties(), places.RECORD),
        *places.fights().glob(f"*{places.SUFFIX}"),
    ]
    newest = played_last([Listed(path, None, None) for path in written])
    header = newest and describe(newest.path).header
    with suppress(Refusal):
        return game_files.game_named(header.rules if header else "").name
    return next(iter(TITLES))


def matching(fights: list[Listed], typed: str) -> list[Listed]:
    return [
        fight for fight in fights if not typed or holds_every_word(" ".join(fight.cells()), typed)
    ]
