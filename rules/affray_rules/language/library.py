"""A game's combatants, gear and spells: the built-in ones, overlaid by the user's."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import tomli

from affray_rules import limits
from affray_rules.engine.game import Game
from affray_rules.engine.model import Entry, Model, Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import NotInLibrary, read
from affray_rules.language.shapes import key_for, plain_key
from affray_rules.words import squashed

M = TypeVar("M", bound=Model)


class Listing(NamedTuple):
    """An entry as written. It is read when it is first used."""

    shelf: str
    name: str
    raw: Raw


def listings(game: Game, document: Mapping[str, Any]) -> list[Listing]:
    found = []
    for written, entries in document.items():
        shelf = key_for(Entry, written).removesuffix("s")
        if shelf not in game.shelves:
            raise Refusal(f"{quoted(written)} is not a known key. {hint(shelf, game.shelves)}")
        for number, raw in enumerate(entries if isinstance(entries, list) else [entries], 1):
            table = raw if isinstance(raw, dict) else {}
            names = [str(value).strip() for key, value in table.items() if plain_key(key) == "name"]
            if not any(names):
                raise Refusal(f"{shelf} {number} needs a name.")
            found.append(Listing(shelf, names[0], table))
    return found


class Library:
    def __init__(self, game: Game, own: Callable[[], Iterable[Listing]] = tuple) -> None:
        self.game, self._own = game, own
        self.warnings: list[str] = []
        self._entries: dict[int, Entry] = {}
        self._reading: list[Listing] = []

    @cached_property
    def _shelves(self) -> dict[str, dict[str, list[Listing]]]:
        """Entries of one name are stacked, so that the user's can be made `from` the built-in."""
        shelves: dict[str, dict[str, list[Listing]]] = {shelf: {} for shelf in self.game.shelves}
        built_in = listings(self.game, tomli.loads(self.game.data("library.toml")))
        for listing in (*built_in, *self._own()):
            shelves[listing.shelf].setdefault(squashed(listing.name), []).append(listing)
        return shelves

    def names(self, shelf: str) -> list[str]:
        return [stack[-1].name for stack in self._shelves.get(shelf, {}).values()]

    def entry(self, shelf: str, name: str) -> Entry:
        stack = self._shelves.get(shelf, {}).get(squashed(name), [])
        if not stack:
            raise NotInLibrary(shelf, name, self.names(shelf))
        for listing in reversed(stack):
            if not any(listing is other for other in self._reading):
                return self.check(listing)
        circle = " → ".join(listing.name for listing in (*self._reading, stack[-1]))
        raise Refusal(f"Templates name each other in a circle: {circle}.")

    def check(self, listing: Listing) -> Entry:
        if id(listing) not in self._entries:
            if len(self._reading) >= limits.NESTING:
                raise Refusal(f"Templates are nested more than {limits.NESTING} deep.")
            self._reading.append(listing)
            try:
                self._entries[id(listing)] = self.read(
                    self.game.shelves[listing.shelf], listing.raw
                )
            finally:
                self._reading.pop()
        return self._entries[id(listing)]

    def read(self, model: type[M], raw: object, before: M | None = None) -> M:
        """Read what someone wrote, taking bare names and `from` out of this library."""
        return read(model, raw, lambda kind, name: self.entry(kind.SHELF, name).brief(), before)
