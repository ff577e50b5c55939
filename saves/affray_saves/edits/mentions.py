"""Finding where the user's files name a library entry, and naming another there."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from affray_rules.engine.game import Game
from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.errors import Refusal
from affray_rules.games import TITLES, game_named
from affray_rules.language.library import Library
from affray_rules.language.reading import items_in
from affray_rules.language.shapes import Shape, key_for, plain_key, shapes
from affray_rules.words import squashed
from affray_saves.content import encounters, rosters
from affray_saves.content.libraries import UserLibrary
from affray_saves.fights.game_files import is_called
from affray_saves.files import decoding, disk, places, toml_reader

RULES_LINE = re.compile(r"""(?im)^\s*rules\s*=\s*["'](.+?)["']""")
"""The line that says which game a file is for, with the game captured."""
AROUND_A_NAME = re.compile("""["“”,;|\t\n]""")
"""The quotes and delimiters between which a name may stand, in a file that cannot be parsed."""
ITEM_SEPARATOR = re.compile("[,;|\n]")
"""What parts the items of a list that is written as one string."""


@dataclass(frozen=True)
class Renaming:
    """A new name for a library entry, to be put wherever a file has the old one.

    Its methods return changed copies. With no new name, it serves to find the mentions.
    """

    game: Game
    shelf: str
    old: str
    new: str = "\0"  # No entry has this name, so every mention shows as a difference.

    def is_old(self, name: object) -> bool:
        """Say whether a value is the old name, in any spelling."""
        return isinstance(name, str | int) and squashed(str(name).strip()) == squashed(self.old)

    def in_entry(self, model: type[Model], raw: object) -> Any:
        """Return a table or a bare name of this model, with each mention renamed."""
        is_on_the_shelf = issubclass(model, LibraryEntry) and self.shelf == model.SHELF
        if not isinstance(raw, dict):
            return self.new if is_on_the_shelf and self.is_old(raw) else raw
        keys = {key_for(model, key): key for key in raw}  # Each as the table spells it.
        fields = shapes(model)
        new = raw | {
            written: self._in_value(fields[key], raw[written])
            for key, written in keys.items()
            if key in fields
        }
        if is_on_the_shelf and issubclass(model, LibraryEntry):
            # A table names an entry with `from`, or with a name and only personal fields.
            by_name = bool(model.PERSONAL) and keys.keys() <= {"name", *model.PERSONAL}
            name_keys = [keys[key] for key in ("from", "name") if key in keys]
            if name_keys and ("from" in keys or by_name) and self.is_old(raw[name_keys[0]]):
                new |= {key: self.new for key in name_keys if self.is_old(raw[key])}
        return new

    def _in_value(self, shape: Shape, value: Any) -> Any:
        """Return the value of a field of this shape, with each mention renamed."""
        if shape.kind == "model":
            return self.in_entry(shape.model, value)
        if shape.kind == "table" and isinstance(value, dict):
            return {key: self._in_value(shape.item, item) for key, item in value.items()}
        if shape.kind != "list":
            return value
        if isinstance(value, list):
            return [self._in_value(shape.item, item) for item in value]
        if not isinstance(value, str):
            return self._in_value(shape.item, value)
        # It is a list in one string, and stays so unless the new name would be split in two.
        old_items = items_in(value)
        new_items = self._in_value(shape, old_items)
        if new_items == old_items:
            return value
        return new_items if ITEM_SEPARATOR.search(self.new) else ", ".join(new_items)

    def in_encounter(self, document: Raw, keep_names: bool = False) -> Raw:
        """Return an encounter or a party, with each mention in its combatants renamed.

        With `keep_names`, a combatant made from the entry goes on being called as it was.
        """

        def renamed(raw: object) -> Any:
            new = self.in_entry(self.game.sheet, raw)
            if not keep_names or new == raw or self.shelf != self.game.sheet.SHELF:
                return new
            if not isinstance(raw, dict):
                return {"from": new, "name": self.old}
            names = {key: raw[key] for key in raw if plain_key(key) == "name"}
            return new | (names or {"name": self.old})

        return document | {
            key: [renamed(row) for row in value] if isinstance(value, list) else renamed(value)
            for key, value in document.items()
            if plain_key(key) in ("combatant", "combatants")
        }

    def is_named_in_unparsed(self, path: Path) -> bool:
        """Say whether a spreadsheet names the entry, or a damaged file of this game seems to."""
        with suppress(Refusal):
            if encounters.is_spreadsheet(path):
                rows = rosters.read_rows(path, self.game.sheet).rows
                return any(self.in_entry(self.game.sheet, row) != row for _, row in rows)
        with suppress(Refusal):
            text = decoding.decode_loosely(disk.read(path, toml_reader.MOST_BYTES))
            rules = RULES_LINE.search(text)
            is_for_this_game = not rules or is_called(self.game, rules[1])
            return is_for_this_game and any(map(self.is_old, AROUND_A_NAME.split(text)))
        return False


def opens(path: Path, document: Raw, library: Library) -> bool:
    """Say whether an encounter or a party that says this would open with this library."""
    try:
        encounters.from_document(path, document, library.game, library)
    except Refusal:
        return False
    return True


def says_its_rules(document: Raw) -> bool:
    return "rules" in map(plain_key, document)


def suits_another_game(path: Path, document: Raw, game: Game) -> bool:
    """Say whether a file names no game, and would open in a shipped game other than this one."""
    others = (game_named(name) for name in TITLES if name != game.name)
    return not says_its_rules(document) and any(
        opens(path, document, UserLibrary(other)) for other in others
    )


def encounters_and_parties(library: Library) -> Iterator[tuple[Path, Raw | None]]:
    """Yield the path and the document of each encounter and party of the library's game.

    Spreadsheets and damaged files, of any game, come with None for a document.
    """
    for folder in (places.encounters(), places.parties()):
        for path in places.files_in(folder, places.SUFFIX, *encounters.SPREADSHEETS):
            try:
                document = toml_reader.read_document(path)
            except Refusal:
                yield path, None
                continue
            if says_its_rules(document):
                game = encounters.rules_of(path)
                if game and game.name == library.game.name:
                    yield path, document
            elif opens(path, document, library):
                yield path, document
