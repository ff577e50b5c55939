"""A game's combatants, gear and spells: the built-in ones, overlaid by the user's."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from affray_rules import limits
from affray_rules.engine.game import Game, UnparsedEntry
from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import NotInLibrary, read
from affray_rules.language.shapes import key_for, plain_key
from affray_rules.words import squashed

M = TypeVar("M", bound=Model)


class WrittenEntry(NamedTuple):
    """An entry as it stands in its file. It is not read or checked until it is first used."""

    shelf: str
    name: str
    raw: Raw


def written_entries(game: Game, document: Mapping[str, object]) -> list[WrittenEntry]:
    """List the entries of a library file. Only their shelves and their names are checked."""
    found = []
    for heading, entries in document.items():
        shelf = key_for(LibraryEntry, heading).removesuffix("s")
        if shelf not in game.shelves:
            raise Refusal(f"{quoted(heading)} is not a known key. {hint(shelf, game.shelves)}")
        if not isinstance(entries, list):
            entries = [entries]
        for number, raw in enumerate(entries, 1):
            table = raw if isinstance(raw, dict) else {}
            names = [str(value).strip() for key, value in table.items() if plain_key(key) == "name"]
            if not any(names):
                raise Refusal(f"{shelf} {number} needs a name.")
            found.append(WrittenEntry(shelf, names[0], table))
    return found


Entry = WrittenEntry | UnparsedEntry
Shelf = dict[str, list[Entry]]
"""For each squashed name, the entries that have it. The last is the one that is used."""


class Library:
    """The entries that a game can look up by name. Each is read when it is first needed."""

    def __init__(self, game: Game, own: Callable[[], Iterable[WrittenEntry]] = tuple) -> None:
        """Make a game's library. `own` loads the user's entries, and by default there are none."""
        self.game = game
        self.warnings: list[str] = []
        self._own = own
        self._entries_by_id: dict[int, LibraryEntry] = {}  # By the `id` of each as written.
        self._being_read: list[Entry] = []  # Each is waiting for the one after it.

    @cached_property
    def _shelves(self) -> dict[str, Shelf]:
        """Sort all entries onto shelves.

        Those of one name are stacked, so that the user's can be made `from` the built-in one.
        """
        entries: list[Entry] = [*self.game.built_in_unparsed()]
        for document in self.game.built_in():
            entries += written_entries(self.game, document)
        entries += self._own()
        shelves: dict[str, Shelf] = {shelf: {} for shelf in self.game.shelves}
        for entry in entries:
            shelves[entry.shelf].setdefault(squashed(entry.name), []).append(entry)
        return shelves

    def names(self, shelf: str) -> list[str]:
        """Return the names of all that is on a shelf, without reading any of it."""
        return [stack[-1].name for stack in self._shelves.get(shelf, {}).values()]

    def has(self, shelf: str, name: str) -> bool:
        """Say whether there is an entry of this name, without reading it."""
        return squashed(name) in self._shelves.get(shelf, {})

    def entry(self, shelf: str, name: str) -> LibraryEntry:
        """Return the entry of this name, or refuse. One that names itself gets the one below it."""
        stack = self._shelves.get(shelf, {}).get(squashed(name), [])
        if not stack:
            raise NotInLibrary(shelf, name, self.names(shelf))
        for candidate in reversed(stack):
            if not any(candidate is other for other in self._being_read):
                return self.check(candidate)
        circle = " → ".join(entry.name for entry in (*self._being_read, stack[-1]))
        raise Refusal(f"Templates name each other in a circle: {circle}.")

    def fields_of(self, shelf: str, name: str) -> Raw:
        """Return an entry's fields as written, with those of any that it is `from`, unchecked.

        This is far quicker than reading it, for a list that has to look at every entry.
        """
        model, fields = self.game.shelves[shelf], Raw()
        met: list[Entry] = []
        while len(met) < limits.NESTING:
            stack = self._shelves[shelf].get(squashed(name), [])
            entry = next((e for e in reversed(stack) if not any(e is m for m in met)), None)
            if entry is None:
                break
            met.append(entry)
            own = {key_for(model, key): value for key, value in entry.raw.items()}
            name = str(own.pop("from", ""))
            fields = own | fields
        return fields

    def check(self, entry: Entry) -> LibraryEntry:
        """Read an entry as written and keep the result, or refuse with what is wrong with it."""
        if id(entry) not in self._entries_by_id:
            if len(self._being_read) >= limits.NESTING:
                raise Refusal(f"Templates are nested more than {limits.NESTING} deep.")
            self._being_read.append(entry)
            try:
                model = self.game.shelves[entry.shelf]
                self._entries_by_id[id(entry)] = self.read(model, entry.raw)
            finally:
                self._being_read.pop()
        return self._entries_by_id[id(entry)]

    def read(self, model: type[M], raw: object, before: M | None = None) -> M:
        """Read what someone wrote, taking bare names and `from` out of this library."""
        return read(model, raw, self._look_up, before)

    def _look_up(self, model: type[LibraryEntry], name: str) -> Raw:
        return self.entry(model.SHELF, name).to_short_dict()
