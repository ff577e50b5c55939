"""The user's own library files, laid over the built-in library."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.game import Game
from affray_rules.engine.model import LibraryEntry
from affray_rules.errors import Refusal, quoted
from affray_rules.games import TITLES, game_named
from affray_rules.language.library import Library, WrittenEntry, written_entries
from affray_rules.language.shapes import plain_key
from affray_rules.text import listed
from affray_rules.words import squashed
from affray_saves import disk, documents, places
from affray_saves.disk import FileProblem
from affray_saves.writing import hand_style


def _layer(path: Path) -> int:
    """The 3 of `fixes@3.toml`. Such a file lies over those with a lower number, or with none."""
    found = re.search(r"@([0-9]{1,9})$", path.stem)
    return int(found[1]) if found else 0


def _files(game: Game) -> list[Path]:
    """Later ones win."""
    folder = places.library()
    return sorted((*places.files_in(folder), *places.files_in(folder / game.name)), key=_layer)


class UserLibrary(Library):
    """It is read when it is first needed. A bad file is skipped, and named in `warnings`."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, self._good_entries)

    def _good_entries(self) -> list[WrittenEntry]:
        return [written_entry for found in self.good_files().values() for written_entry in found]

    def good_files(self) -> dict[Path, list[WrittenEntry]]:
        folder = places.library()
        files: dict[Path, list[WrittenEntry]] = {}
        for path in _files(self.game):
            try:
                files[path] = self._entries_in(path, for_this_game=path.parent != folder)
            except Refusal as refusal:
                self._skip(path, getattr(refusal, "problems", [str(refusal)]))
        # Skipping one file can leave another without something that it is made from.
        while bad := self._bad_among(files):
            for path, problems in bad.items():
                self._skip(path, problems)
                del files[path]
        return files

    def _entries_in(self, path: Path, for_this_game: bool) -> list[WrittenEntry]:
        document = documents.read_document(path)
        rules = [document.pop(key) for key in list(document) if plain_key(key) == "rules"]
        if not rules and not for_this_game:
            games = listed(map(quoted, TITLES), "or")
            raise Refusal(f"rules: is missing. It should be {games}.")
        if rules and game_named(str(rules[0])) is not self.game:
            return []
        return written_entries(self.game, document)

    def _bad_among(self, files: dict[Path, list[WrittenEntry]]) -> dict[Path, list[str]]:
        trial = Library(self.game, lambda: [each for found in files.values() for each in found])
        bad: dict[Path, list[str]] = {}
        for path, found in files.items():
            for written_entry in found:
                try:
                    trial.check(written_entry)
                except Refusal as refusal:
                    bad.setdefault(path, []).extend(
                        f"{written_entry.shelf} {written_entry.name[:60]}: {problem}"
                        for problem in str(refusal).splitlines()
                    )
        return bad

    def _skip(self, path: Path, problems: Sequence[object]) -> None:
        self.warnings += str(FileProblem(f"Skipped {path}", *problems)).splitlines()


class Shelved(NamedTuple):
    """The new file, and a sentence for each entry that it takes the place of."""

    path: Path
    replaced: list[str]


def shelve(game: Game, entries: Sequence[LibraryEntry], title: str) -> Shelved:
    """Write a new file, whose entries win over all that the library has by those names."""
    sources = {
        (written_entry.shelf, squashed(written_entry.name)): path
        for path, found in UserLibrary(game).good_files().items()
        for written_entry in found
    }
    built_in = Library(game)
    keys = [(entry.SHELF, squashed(entry.name)) for entry in entries]
    replaced = []
    for place, (entry, key) in enumerate(zip(entries, keys, strict=True)):
        if key in keys[:place]:
            replaced.append(f"{entry.name} is given more than once, and the last is used.")
        elif key in sources:
            replaced.append(f"{entry.name} replaces the one in {sources[key]}.")
        elif key[1] in map(squashed, built_in.names(entry.SHELF)):
            replaced.append(f"{entry.name} replaces the built-in one.")

    folder = places.library() / game.name
    paths = places.names_in(folder, title)
    if any(key in sources for key in keys):
        layers = count(1 + max(map(_layer, _files(game)), default=0))
        paths = (folder / f"{places.slug(title)}@{layer}{places.SUFFIX}" for layer in layers)
    text = hand_style({"rules": game.name}, [(entry.SHELF, entry.brief()) for entry in entries])
    return Shelved(disk.create_first_free(paths, text.encode()), list(dict.fromkeys(replaced)))
