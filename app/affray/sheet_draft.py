"""A sheet while it is being filled in. It holds what was typed, right or wrong."""

from copy import deepcopy
from typing import Any, Generic

import tomli
from typing_extensions import TypeVar

from affray.draw.cells import harmless
from affray_rules.engine.effect import TimedCondition
from affray_rules.engine.model import LibraryEntry, Model, Raw, Sheet
from affray_rules.errors import Refusal
from affray_rules.language.editing import keeping_what_is_left, new_value
from affray_rules.language.library import Library
from affray_rules.language.reading import Place, Problems
from affray_rules.language.shapes import Shape
from affray_saves.files.toml_writer import format_value

E = TypeVar("E", bound=LibraryEntry, default=Any)


def as_text(shape: Shape, value: object) -> str:
    """A field's value on one line, in the words that `write` reads back."""
    if (
        isinstance(value, dict)
        and shape.kind == "model"
        and issubclass(shape.model, TimedCondition)
    ):
        value = shape.model.model_construct(**value)
    elif isinstance(value, dict):
        plain = all(isinstance(item, int) for item in value.values())
        value = ", ".join(f"{k} {v}" for k, v in value.items()) if plain else format_value(value)
    elif isinstance(value, list):
        value = ", ".join(map(str, value))
    return harmless("" if value is None else str(value))


class SheetDraft(Generic[E]):
    """Of a combatant, or of any other library entry."""

    def __init__(self, library: Library, model: type[E], raw: Raw, before: E | None) -> None:
        self.library, self.model, self.raw, self._before = library, model, raw, before
        self._original = deepcopy(raw)
        self._first_values: dict[tuple[int, str | int], object] = {}
        self._made_here: list[Raw] = []
        self.last_valid: E | None = None
        self._check()

    @staticmethod
    def of(library: Library, sheet: LibraryEntry) -> "SheetDraft":
        return SheetDraft(library, type(sheet), sheet.to_dict(), sheet)

    @staticmethod
    def new(library: Library, fields: Raw, model: type[LibraryEntry] | None = None) -> "SheetDraft":
        """Every field starts at its default, but for these."""
        model = model or library.game.sheet
        if issubclass(model, Sheet):
            raw = library.read(model, fields | {"name": "?"}).to_dict()
            del raw["name"]
        else:  # With only a name, it would be looked for in the library.
            raw = model.model_construct().model_dump(mode="json", by_alias=True, exclude_none=True)
        named = {key: value for key, value in fields.items() if key == "name"}
        return SheetDraft(library, model, raw | named, None)

    def _check(self) -> None:
        model, original = self.model, self._original
        changes = {key: value for key, value in self.raw.items() if original.get(key) != value}
        kept = {key: value for key, value in original.items() if key in self.raw}
        self.sheet: E | None = None
        self.problems: dict[Place, str] = {}
        try:
            self.sheet = self.last_valid = self.library.read(
                model, model.overlay(kept, changes), self._before
            )
        except Problems as found:
            self.problems = dict(found.problems)
        self._written = self.sheet.to_dict() if self.sheet else {}

    @property
    def is_changed(self) -> bool:
        return self.raw != self._original

    def as_it_will_be(self) -> E | None:
        """The last valid sheet, with what a lowered maximum leaves."""
        sheet = self.last_valid
        return keeping_what_is_left(self._before, sheet) if sheet and self._before else sheet

    def follows(self, key: str) -> object:
        """The value of a field that was left alone, since another may have changed it."""
        untouched = self.raw.get(key) == self._original.get(key)
        return self._written.get(key) if untouched else None

    def value(self, place: Place) -> Any:
        value: Any = self.raw
        for part in place:
            value = value[part] if isinstance(part, int) else value.get(part)
        return value

    def problem(self, place: Place) -> str:
        """What is wrong at a place, or anywhere inside it."""
        for found, message in self.problems.items():
            if found[: len(place)] == place:
                return " ".join([*map(str, found[len(place) :]), message])
        return ""

    def write(self, place: Place, owner: type[Model], shape: Shape, given: str | bool) -> None:
        """Put what was typed in a field. Nothing is its default, and `+2` adds to what it held."""
        table, key = self.value(place[:-1]), str(place[-1])
        first = self._first_values.setdefault((id(table), key), table.get(key))
        value = _meant(key, shape, first, given) if isinstance(given, str) else given
        if place[1:] and not any(table is made for made in self._made_here):
            table |= owner.overlay(table, {key: value})
        table[key] = value
        if isinstance(given, str) and not given.strip():
            del table[key]
        self._check()

    def add(self, place: Place, shelf: str, name: str) -> tuple[Raw, bool]:
        """Add to a list: from the library if it has the name, or else a new one. Says which."""
        is_new = name not in self.library.names(shelf)
        item = {"name": name} if is_new else self.library.entry(shelf, name).to_dict()
        self.value(place[:-1]).setdefault(place[-1], []).append(item)
        self._made_here += [item] if is_new else []
        self._check()
        return item, is_new

    def remove(self, place: Place) -> None:
        del self.value(place[:-1])[place[-1]]
        self._check()


def _meant(key: str, shape: Shape, first: object, text: str) -> object:
    if text == as_text(shape, first):
        return first  # Typed and taken back, which must not count as a change.
    try:
        if text.lstrip().startswith("{") and shape.kind in ("table", "model"):
            return tomli.loads(f"v = {text}")["v"]
        return (
            text.replace("↵", "\n")
            if shape.kind == "text" or first is None
            else new_value(key, shape, first, text)
        )
    except (ValueError, RecursionError, Refusal):
        return text  # Reading the sheet will say what is wrong with it.
