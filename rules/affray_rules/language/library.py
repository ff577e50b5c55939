"""A game's combatants, gear and spells: the built-in ones, overlaid by the user's."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from affray_rules import limits
from affray_rules.engine.game import Game
from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import NotInLibrary, read
from affray_rules.language.shapes import key_for, plain_key
from affray_rules.words import squashed

M = TypeVar("M", bound=Model)


class WrittenEntry(NamedTuple):
    """An entry as written. It is read when it is first used."""

    shelf: str
    name: str
    raw: Raw


def written_entries(game: Game, document: Mapping[str, object]) -> list[WrittenEntry]:
    found = []
    for written, entries in document.items():
        shelf = key_for(LibraryEntry, written).removesuffix("s")
        if shelf not in game.shelves:
            raise Refusal(f"{quoted(written)} is not a known key. {hint(shelf, game.shelves)}")
        for number, raw in enumerate(entries if isinstance(entries, list) else [entries], 1):
            table = raw if isinstance(raw, dict) else {}
            names = [str(value).strip() for key, value in table.items() if plain_key(key) == "name"]
            if not any(names):
                raise Refusal(f"{shelf} {number} needs a name.")
            found.append(WrittenEntry(shelf, names[0], table))
    return found


class Library:
    def __init__(self, game: Game, own: Callable[[], Iterable[WrittenEntry]] = tuple) -> None:
        self.game, self._own = game, own
        self.warnings: list[str] = []
        self._entries: dict[int, LibraryEntry] = {}
        self._reading: list[WrittenEntry] = []

    @cached_property
    def _shelves(self) -> dict[str, dict[str, list[WrittenEntry]]]:
        """Entries of one name are stacked, so that the user's can be made `from` the built-in."""
        shelves: dict[str, dict[str, list[WrittenEntry]]] = {
            shelf: {} for shelf in self.game.shelves
        }
        built_in = (e for each in self.game.built_in() for e in written_entries(self.game, each))
        for written_entry in (*built_in, *self._own()):
            shelves[written_entry.shelf].setdefault(squashed(written_entry.name), []).append(
                written_entry
            )
        return shelves

    def names(self, shelf: str) -> list[str]:
        return [stack[-1].name for stack in self._shelves.get(shelf, {}).values()]

    def entry(self, shelf: str, name: str) -> LibraryEntry:
        stack = self._shelves.get(shelf, {}).get(squashed(name), [])
        if not stack:
            raise NotInLibrary(shelf, name, self.names(shelf))
        for written_entry in reversed(stack):
            if not any(written_entry is other for other in self._reading):
                return self.check(written_entry)
        circle = " → ".join(written_entry.name for written_entry in (*self._reading, stack[-1]))
        raise Refusal(f"Templates name each other in a circle: {circle}.")

    def check(self, written_entry: WrittenEntry) -> LibraryEntry:
        if id(written_entry) not in self._entries:
            if len(self._reading) >= limits.NESTING:
                raise Refusal(f"Templates are nested more than {limits.NESTING} deep.")
            self._reading.append(written_entry)
            try:
                self._entries[id(written_entry)] = self.read(
                    self.game.shelves[written_entry.shelf], written_entry.raw
                )
            finally:
                self._reading.pop()
        return self._entries[id(written_entry)]

    def read(self, model: type[M], raw: object, before: M | None = None) -> M:
        """Read what someone wrote, taking bare names and `from` out of this library."""
        return read(
            model, raw, lambda kind, name: self.entry(kind.SHELF, name).to_short_dict(), before
        )
