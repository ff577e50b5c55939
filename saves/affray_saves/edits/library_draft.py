"""Changes to library files, encounters and parties, tried out before any is written."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.text import listed
from affray_saves.content.libraries import UserLibrary, problems_of
from affray_saves.edits import mentions, undoable
from affray_saves.files import decoding, disk, places, toml_reader
from affray_saves.files.toml_writer import format_document


def list_files(paths: Iterable[Path]) -> str:
    return listed([f"{path.parent.name}/{path.name}" for path in paths], "and", most=20)


class LibraryDraft:
    def __init__(self, library: UserLibrary) -> None:
        self.library = library
        self.files: dict[Path, Raw | None] = {}
        self.moves: dict[Path, Path] = {}
        self._texts: dict[Path, tuple[bytes | None, list[str]]] = {}

    @cached_property
    def users(self) -> list[tuple[Path, Raw | None]]:
        return list(mentions.encounters_and_parties(self.library))

    def put(self, path: Path, document: Raw | None) -> None:
        self.files[path] = document
        self._texts.pop(path, None)

    def after(self) -> UserLibrary:
        folder = places.library()
        pending = {path: new for path, new in self.files.items() if path.is_relative_to(folder)}
        return UserLibrary(self.library.game, {**self.library.documents, **pending})

    def checked(self, refused: str) -> UserLibrary:
        """The library as it will be. Refuses if an entry that is good now would be bad then."""
        after, good = self.after(), self.library.good_files
        skipped = [path for path in after.files if path in good and path not in after.good_files]
        entries = (entry for path in skipped for entry in after.files[path])
        broken = [entry.name for entry in entries if problems_of([entry], after.as_written)]
        if skipped:
            names = listed(broken, "and", most=20) if broken else list_files(skipped)
            raise Refusal(f"{refused}: that would break {names} in the library.")
        return after

    def stops_opening(self, after: UserLibrary) -> list[Path]:
        return [
            path
            for path, document in self.users
            if document is not None
            and not mentions.opens(path, self.files.get(path) or document, after)
            and mentions.opens(path, document, self.library)
        ]

    def naming(self, entry: mentions.Renaming) -> list[Path]:
        """The encounters and parties that name the entry."""
        return [
            path
            for path, raw in self.users
            if (entry.in_unreadable(path) if raw is None else entry.in_encounter(raw) != raw)
        ]

    def text_of(self, path: Path) -> tuple[bytes | None, list[str]]:
        """What the file is to hold, and warnings of any comments that it loses."""
        from affray_saves.files.toml_editor import edit_file  # tomlkit is slow to import.

        if path not in self._texts:
            if (document := self.files[path]) is None:
                self._texts[path] = None, []
            elif path.exists():
                disk.check_writable(path)
                data, _, warnings = edit_file(path, lambda _: document)
                self._texts[path] = data if data.strip() else None, warnings
            else:
                shelves = [key for key in document if key != "rules"]
                tables = [(shelf, raw) for shelf in shelves for raw in document[shelf]]
                self._texts[path] = (
                    format_document({"rules": document["rules"]}, tables).encode(),
                    [],
                )
        return self._texts[path]

    def has_comments(self, path: Path) -> bool:
        from affray_saves.files.toml_editor import comments_in

        return bool(comments_in(decoding.decode(path, disk.read(path, toml_reader.MOST_BYTES))))

    def make(self, words: str, said: list[str]) -> list[str]:
        """Write it all as one change. Returns `said`, and then any warnings."""
        files: dict[Path, bytes | None] = {}
        for path in self.files:
            data, warnings = self.text_of(path)
            files[path] = None
            files[self.moves.get(path, path)] = data
            said = said + warnings
        undoable.make("library", words, files)
        return said
