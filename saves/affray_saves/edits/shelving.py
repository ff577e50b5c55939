"""Adding new files of entries to the user's library."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.game import Game
from affray_rules.engine.model import LibraryEntry
from affray_rules.language.library import Library
from affray_rules.words import squashed
from affray_saves.content.libraries import UserLibrary, layer_of, library_files
from affray_saves.edits import undoable
from affray_saves.files import disk, file_names, places, toml_reader
from affray_saves.files.toml_writer import format_document


class Shelved(NamedTuple):
    """The new files, and a sentence for each entry that they take the place of."""

    paths: list[Path]
    replaced: list[str]


def _in_files(game: Game, entries: Sequence[LibraryEntry]) -> list[bytes]:
    """Each file is well under the limit, so that it can still be edited and grow."""
    top = format_document({"rules": game.name}, ()).encode()
    files = [bytearray(top)]
    for entry in entries:
        table = format_document({}, [(entry.SHELF, entry.to_short_dict())]).encode()
        if files[-1] != top and len(files[-1]) + len(table) > toml_reader.MOST_BYTES // 4:
            files.append(bytearray(top))
        files[-1] += table
    return list(map(bytes, files))


def shelve(game: Game, entries: Sequence[LibraryEntry], title: str, change: str = "") -> Shelved:
    """Write new files, whose entries win over all that the library has by those names.

    With `change`, such as "import swamp", it is one that the library's undo takes back.
    """
    sources = {
        (written_entry.shelf, squashed(written_entry.name)): path
        for path, found in UserLibrary(game).good_files.items()
        for written_entry in found
    }
    library = Library(game)
    built_in = {(shelf, squashed(name)) for shelf in game.shelves for name in library.names(shelf)}
    keys, replaced = set(), []
    for entry in entries:
        if (key := (entry.SHELF, squashed(entry.name))) in keys:
            replaced.append(f"{entry.name} is given more than once, and the last is used.")
        elif key in sources:
            replaced.append(f"{entry.name} replaces the one in {sources[key]}.")
        elif key in built_in:
            replaced.append(f"{entry.name} replaces the built-in one.")
        keys.add(key)
    folder = places.library() / game.name
    paths = file_names.names_in(folder, title)
    if keys & sources.keys():
        layers = count(1 + max(map(layer_of, library_files(game)), default=0))
        paths = (folder / f"{file_names.slug(title)}@{layer}{places.SUFFIX}" for layer in layers)
    if change:
        free = (path for path in paths if not os.path.lexists(path))
        files = {next(free): data for data in _in_files(game, entries)}
        undoable.make("library", change, files)
        written = list(files)
    else:
        written = [disk.create_first_free(paths, data) for data in _in_files(game, entries)]
    return Shelved(written, list(dict.fromkeys(replaced)))
