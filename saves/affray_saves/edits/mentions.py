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


@dataclass(frozen=True)
class Renaming:
    """Each method gives a copy of what was written, with the new name for the old."""

    game: Game
    shelf: str
    old: str
    new: str = "\0"  # No entry has this name, so every mention shows as a difference.

    def is_old(self, name: object) -> bool:
        return isinstance(name, str | int) and squashed(str(name).strip()) == squashed(self.old)

    def in_entry(self, model: type[Model], raw: object) -> Any:
        shelved = issubclass(model, LibraryEntry) and self.shelf == model.SHELF
        if not isinstance(raw, dict):
            return self.new if shelved and self.is_old(raw) else raw
        keys, fields = {key_for(model, key): key for key in raw}, shapes(model)
        new = raw | {
            written: self._in_value(fields[key], raw[written])
            for key, written in keys.items()
            if key in fields
        }
        if shelved and issubclass(model, LibraryEntry):
            by_name = model.PERSONAL and keys.keys() <= {"name", *model.PERSONAL}
            naming = [keys[key] for key in ("from", "name") if key in keys]
            if naming and ("from" in keys or by_name) and self.is_old(raw[naming[0]]):
                new |= {key: self.new for key in naming if self.is_old(raw[key])}
        return new

    def _in_value(self, shape: Shape, value: Any) -> Any:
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
        if (items := self._in_value(shape, items_in(value))) == items_in(value):
            return value
        return items if re.search("[,;|\n]", self.new) else ", ".join(items)

    def in_encounter(self, document: Raw, keep_names: bool = False) -> Raw:
        """With `keep_names`, a combatant made from the entry goes on being called as it was."""

        def renamed(raw: object) -> Any:
            new = self.in_entry(self.game.sheet, raw)
            if not keep_names or new == raw or self.shelf != self.game.sheet.SHELF:
                return new
            if not isinstance(raw, dict):
                return {"from": new, "name": self.old}
            names = {key: raw[key] for key in raw if plain_key(key) == "name"}
            return new | (names or {"name": self.old})

        return document | {
            key: [*map(renamed, value)] if isinstance(value, list) else renamed(value)
            for key, value in document.items()
            if plain_key(key) in ("combatant", "combatants")
        }

    def in_unreadable(self, path: Path) -> bool:
        """Whether a spreadsheet names the entry, or a damaged file of this game seems to."""
        with suppress(Refusal):
            if encounters.is_spreadsheet(path):
                rows = rosters.read_rows(path, self.game.sheet).rows
                return any(self.in_entry(self.game.sheet, row) != row for _, row in rows)
        with suppress(Refusal):
            text = decoding.decode_loosely(disk.read(path, toml_reader.MOST_BYTES))
            rules = re.search(r"""(?im)^\s*rules\s*=\s*["'](.+?)["']""", text)
            ours = not rules or is_called(self.game, rules[1])
            return ours and any(map(self.is_old, re.split("""["“”,;|\t\n]""", text)))
        return False


def opens(path: Path, document: Raw, library: Library) -> bool:
    try:
        encounters.from_document(path, document, library.game, library)
    except Refusal:
        return False
    return True


def says_its_rules(document: Raw) -> bool:
    return "rules" in map(plain_key, document)


def suits_another_game(path: Path, document: Raw, game: Game) -> bool:
    others = (game_named(name) for name in TITLES if name != game.name)
    return not says_its_rules(document) and any(
        opens(path, document, UserLibrary(other)) for other in others
    )


def encounters_and_parties(library: Library) -> Iterator[tuple[Path, Raw | None]]:
    """Those of this game. Spreadsheets and damaged files, of any game, come with None."""
    for folder in (places.encounters(), places.parties()):
        for path in places.files_in(folder, places.SUFFIX, *encounters.SPREADSHEETS):
            try:
                document = toml_reader.read_document(path)
            except Refusal:
                yield path, None
                continue
            if says_its_rules(document):
                if (game := encounters.rules_of(path)) and game.name == library.game.name:
                    yield path, document
            elif opens(path, document, library):
                yield path, document
