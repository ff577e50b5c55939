"""The user's own library files, laid over the built-in library."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.games import TITLES
from affray_rules.language.library import Library, WrittenEntry, written_entries
from affray_rules.language.shapes import plain_key
from affray_rules.text import listed
from affray_rules.words import squashed
from affray_saves.fights.game_files import game_named, is_called
from affray_saves.files import places, toml_reader
from affray_saves.files.disk import FileProblem

QUICK_TO_CHECK = 200
"""A library with no more entries than this is checked each time that it is read."""
PendingFiles = Mapping[Path, Raw | None]
"""What some files are to say, or None for those that are to go."""


def layer_of(path: Path) -> int:
    """Return a file's layer, which is the 3 of `fixes@3.toml`, or 0 if it has none.

    A file's entries lie over those of files in lower layers.
    """
    found = re.search(r"@([0-9]{1,9})$", path.stem)
    return int(found[1]) if found else 0


def library_files(game: Game, changed: PendingFiles | None = None) -> list[Path]:
    """Return the files that may hold a game's entries, in order, so that later ones win."""
    folder = places.library()
    found = [*places.files_in(folder), *places.files_in(folder / game.name)]
    if changed:
        found.extend(changed)
    return sorted(dict.fromkeys(found), key=layer_of)


def rules_and_rest(document: Raw) -> tuple[str, Raw]:
    """Return the game that a library file names, if any, and the rest, which is its shelves."""
    rest = dict(document)
    rules = [str(rest.pop(key)) for key in document if plain_key(key) == "rules"]
    return rules[0] if rules else "", rest


def wrong_folder_refusal(game: Game, path: Path) -> Refusal:
    """Return the refusal for a file of this game that is in the folder of another."""
    return Refusal(
        f"rules: it is for {game.name}, but is in the folder {path.parent.name}, where no game "
        f"reads it. Move it to {places.library() / game.name}"
    )


def problems_of(entries: list[WrittenEntry], library: Library) -> list[str]:
    """Check these entries against a library, and return a line for each problem."""
    problems = []
    for entry in entries:
        try:
            library.check(entry)
        except Refusal as refusal:
            name = f"{entry.shelf} {entry.name[:60]}"
            problems += [f"{name}: {problem}" for problem in str(refusal).splitlines()]
    return problems


class UserLibrary(Library):
    """A game's built-in library with the user's files laid over it.

    It is read when it is first needed. A bad file is skipped, and named in `warnings`. With
    `changed`, it is the library as it would be once those files were written.
    """

    def __init__(self, game: Game, changed: PendingFiles | None = None) -> None:
        super().__init__(game, self._good_entries)
        self._changed = changed or {}
        self.documents: dict[Path, Raw] = {}  # What each file says, once it has been read.

    def _good_entries(self) -> list[WrittenEntry]:
        return list(chain.from_iterable(self.good_files.values()))

    @cached_property
    def files(self) -> dict[Path, list[WrittenEntry]]:
        """The entries of each file that can be parsed. None has been checked."""
        folder = places.library()
        files: dict[Path, list[WrittenEntry]] = {}
        for path in library_files(self.game, self._changed):
            try:
                files[path] = self._entries_in(path, is_in_game_folder=path.parent != folder)
            except Refusal as refusal:
                self._skip(path, getattr(refusal, "problems", [str(refusal)]))
        return files

    @cached_property
    def as_written(self) -> Library:
        """The library with no file skipped for a bad entry. Each is checked when asked for."""
        return Library(self.game, lambda: chain.from_iterable(self.files.values()))

    @cached_property
    def good_files(self) -> dict[Path, list[WrittenEntry]]:
        """The entries of each file in which every entry is sound."""
        files = dict(self.files)
        # Checking thousands of entries takes seconds, so a library is checked once as it stands.
        contents = repr((self.game.source, files)).encode(errors="replace")
        checksum = f"{crc32(contents):08x}".encode()
        note = places.checked_libraries() / self.game.name
        is_large = sum(map(len, files.values())) > QUICK_TO_CHECK
        with suppress(OSError):
            if is_large and note.read_bytes() == checksum:
                return files
        # Skipping one file can leave another without something that it is made from.
        while bad := self._problems_by_file(files):
            for path, problems in bad.items():
                self._skip(path, problems)
                del files[path]
        if is_large and len(files) == len(self.files):
            with suppress(OSError):
                note.parent.mkdir(exist_ok=True)
                note.write_bytes(checksum)
        return files

    def _entries_in(self, path: Path, is_in_game_folder: bool) -> list[WrittenEntry]:
        """Return a file's entries, or none if it is for another game or is to be deleted."""
        written = self._changed[path] if path in self._changed else toml_reader.read_document(path)
        if written is None:
            return []
        self.documents[path] = written
        rules, document = rules_and_rest(written)
        if not rules and not is_in_game_folder:
            games = listed(map(quoted, TITLES), "or")
            raise Refusal(f"rules: is missing. It should be {games}.")
        if rules and not is_called(self.game, rules):
            other = game_named(rules)  # A misspelt game is a problem, and another game is not.
            if is_in_game_folder:
                raise wrong_folder_refusal(other, path)
            return []
        return written_entries(self.game, document)

    def _problems_by_file(self, files: dict[Path, list[WrittenEntry]]) -> dict[Path, list[str]]:
        """Return the problems of each file that has any, in a library of just these files."""
        trial = Library(self.game, lambda: list(chain.from_iterable(files.values())))
        bad = {}
        for path, entries in files.items():
            if problems := problems_of(entries, trial):
                bad[path] = problems
        return bad

    def _skip(self, path: Path, problems: Sequence[object]) -> None:
        """Warn that a file is skipped, and say why."""
        self.warnings += str(FileProblem(f"Skipped {path}", *problems)).splitlines()


class Listing(NamedTuple):
    """One name in a library, and where its entry comes from."""

    shelf: str
    name: str
    path: Path | None  # The user's file whose entry wins, or None if it is built-in only.
    overlays: bool  # The user's entry lies over a built-in one.


def listing(library: UserLibrary) -> list[Listing]:
    """Return every name once, shelf by shelf. No entry is checked, so bad ones are listed too."""
    built_in = Library(library.game)
    shelves = {
        shelf: {
            squashed(name): Listing(shelf, name, None, overlays=False)
            for name in built_in.names(shelf)
        }
        for shelf in library.game.shelves
    }
    for path, found in library.files.items():
        for shelf, name, _ in found:
            key = squashed(name)
            under = shelves[shelf].get(key)
            overlays = under is not None and (under.overlays or under.path is None)
            shelves[shelf][key] = Listing(shelf, name, path, overlays)
    return [row for shelf in shelves.values() for row in shelf.values()]
