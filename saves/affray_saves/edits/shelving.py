"""Adding new files of entries to the user's library."""

import os
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from affray_rules.engine.game import Game
from affray_rules.engine.model import LibraryEntry
from affray_rules.words import squashed
from affray_saves.content.libraries import UserLibrary, layer_of, library_files
from affray_saves.edits import undoable
from affray_saves.files import disk, file_names, places, toml_reader
from affray_saves.files.toml_writer import format_document

EntryKey = tuple[str, str]
"""An entry's shelf and its squashed name. Of two entries with one key, only one is used."""


def _split_into_files(game: Game, entries: Sequence[LibraryEntry]) -> list[bytes]:
    """Return the entries as the bytes of one library file, or of several if they are many.

    Each file is well under the size limit, so that it can still be edited and grow.
    """
    top = format_document({"rules": game.name}, ()).encode()
    files = [bytearray(top)]
    for entry in entries:
        table = format_document({}, [(entry.SHELF, entry.to_short_dict())]).encode()
        if files[-1] != top and len(files[-1]) + len(table) > toml_reader.MOST_BYTES // 4:
            files.append(bytearray(top))
        files[-1] += table
    return list(map(bytes, files))


def shelve(
    library: UserLibrary, entries: Sequence[LibraryEntry], title: str, change: str = ""
) -> list[Path]:
    """Write new files, whose entries win over all that the library has by those names.

    With `change`, such as "import swamp", it is one that the library's undo takes back.
    """
    game, sources = library.game, _sources(library)
    if any(_key_of(entry) in sources for entry in entries):
        paths = _paths_in_new_layers(game, title)
    else:
        paths = file_names.names_in(places.library() / game.name, title)
    contents = _split_into_files(game, entries)
    if not change:
        return [disk.create_first_free(paths, data) for data in contents]
    free = (path for path in paths if not os.path.lexists(path))
    files = {next(free): data for data in contents}
    undoable.make("library", change, files)
    return list(files)


def _sources(library: UserLibrary) -> dict[EntryKey, Path]:
    """Return the file of each entry that the user already has."""
    return {
        (written_entry.shelf, squashed(written_entry.name)): path
        for path, found in library.good_files.items()
        for written_entry in found
    }


def _key_of(entry: LibraryEntry) -> EntryKey:
    return entry.SHELF, squashed(entry.name)


def describe_replacements(library: UserLibrary, entries: Sequence[LibraryEntry]) -> dict[str, str]:
    """Return a sentence for each entry that would take the place of another, by its name."""
    sources = _sources(library)
    seen = set()
    sentences = {}
    for entry in entries:
        key = _key_of(entry)
        if key in seen:
            sentences[entry.name] = f"{entry.name} is given more than once, and the last is used."
        elif key in sources:
            sentences[entry.name] = f"{entry.name} replaces the one in {sources[key]}."
        elif library.has(entry.SHELF, entry.name):
            sentences[entry.name] = f"{entry.name} replaces the built-in one."
        seen.add(key)
    return sentences


def _paths_in_new_layers(game: Game, title: str) -> Iterator[Path]:
    """Return endless paths such as `swamp@2.toml`, which lie over every file that there is."""
    folder = places.library() / game.name
    top_layer = max(map(layer_of, library_files(game)), default=0)
    slug = file_names.slug(title)
    return (folder / f"{slug}@{layer}{places.SUFFIX}" for layer in count(top_layer + 1))
