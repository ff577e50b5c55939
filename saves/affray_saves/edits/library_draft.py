"""Changes to library files, encounters and parties, tried out before any is written."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.text import listed
from affray_saves.content.libraries import UserLibrary, problems_of
from affray_saves.edits import mentions, undoable
from affray_saves.files import decoding, disk, places, toml_reader
from affray_saves.files.toml_writer import format_document

MOST_NAMED = 20
"""So many files or entries are named in one message."""


def list_files(paths: Iterable[Path]) -> str:
    """Return some files as a list in words, each with the name of its folder."""
    return listed([f"{path.parent.name}/{path.name}" for path in paths], "and", most=MOST_NAMED)


class FileContents(NamedTuple):
    """What a file is to hold, and warnings of any comments that it loses."""

    data: bytes | None  # None if the file is to be deleted.
    warnings: list[str]


class LibraryDraft:
    """One change to the library, gathered file by file. Nothing is written until `write`."""

    def __init__(self, library: UserLibrary) -> None:
        self.library = library
        self.files: dict[Path, Raw | None] = {}  # What each is to say, or None to delete it.
        self.moves: dict[Path, Path] = {}  # The new path of each file that is to be renamed.
        self._contents: dict[Path, FileContents] = {}

    @cached_property
    def encounters_and_parties(self) -> list[tuple[Path, Raw | None]]:
        """The encounters and parties that may use the library, each with what it says."""
        return list(mentions.encounters_and_parties(self.library))

    def put(self, path: Path, document: Raw | None) -> None:
        """Set what a file is to say. None deletes the file."""
        self.files[path] = document
        self._contents.pop(path, None)

    def library_after(self) -> UserLibrary:
        """Return the library as it would be after the change."""
        folder = places.library()
        pending = {path: new for path, new in self.files.items() if path.is_relative_to(folder)}
        return UserLibrary(self.library.game, {**self.library.documents, **pending})

    def check_library(self, refused: str) -> UserLibrary:
        """Return the library as it would be, or refuse if an entry that is good would go bad.

        `refused` begins the refusal, as in "Orc cannot be deleted".
        """
        after = self.library_after()
        good = self.library.good_files
        skipped = [path for path in after.files if path in good and path not in after.good_files]
        entries = (entry for path in skipped for entry in after.files[path])
        broken = [entry.name for entry in entries if problems_of([entry], after.as_written)]
        if skipped:
            names = listed(broken, "and", most=MOST_NAMED) if broken else list_files(skipped)
            raise Refusal(f"{refused}: that would break {names} in the library.")
        return after

    def files_that_would_break(self, after: UserLibrary) -> list[Path]:
        """Return the encounters and parties that open now, and would not after the change."""
        return [
            path
            for path, document in self.encounters_and_parties
            if document is not None
            and not mentions.opens(path, self.files.get(path) or document, after)
            and mentions.opens(path, document, self.library)
        ]

    def files_naming(self, entry: mentions.Renaming) -> list[Path]:
        """Return the encounters and parties that name the entry."""
        paths = []
        for path, document in self.encounters_and_parties:
            if document is None:
                names_it = entry.is_named_in_unparsed(path)
            else:
                names_it = entry.in_encounter(document) != document
            if names_it:
                paths.append(path)
        return paths

    def contents_of(self, path: Path) -> FileContents:
        """Return what a changed file is to hold, or refuse if it cannot be edited."""
        if path not in self._contents:
            self._contents[path] = _format_file(path, self.files[path])
        return self._contents[path]

    def has_comments(self, path: Path) -> bool:
        from affray_saves.files.toml_editor import comments_in

        return bool(comments_in(decoding.decode(path, disk.read(path, toml_reader.MOST_BYTES))))

    def write(self, words: str, messages: list[str]) -> list[str]:
        """Write it all as one change, which `words` name. Return `messages` and any warnings."""
        files: dict[Path, bytes | None] = {}
        for path in self.files:
            data, warnings = self.contents_of(path)
            files[path] = None  # This stands only if the file moves.
            files[self.moves.get(path, path)] = data
            messages = messages + warnings
        undoable.make("library", words, files)
        return messages


def _format_file(path: Path, document: Raw | None) -> FileContents:
    """Return the contents that make a file say this. One that exists keeps its layout."""
    from affray_saves.files.toml_editor import edit_file  # tomlkit is slow to import.

    if document is None:
        return FileContents(None, [])
    if path.exists():
        disk.check_writable(path)
        edited = edit_file(path, lambda _: document)
        return FileContents(edited.data if edited.data.strip() else None, edited.warnings)
    shelves = [key for key in document if key != "rules"]
    tables = [(shelf, raw) for shelf in shelves for raw in document[shelf]]
    return FileContents(format_document({"rules": document["rules"]}, tables).encode(), [])
