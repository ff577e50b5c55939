"""A sheet as rows of text, generated from its model."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, Literal, NamedTuple

import tomli

from affray_rules.engine.model import Model, Raw, Sheet
from affray_rules.language.library import Library
from affray_rules.language.reading import Place, Problems
from affray_rules.language.shapes import Shape, shapes
from affray_rules.words import matches
from affray_saves.layout import inline

LAST = ("player", "side", "hidden", "notes", "hurt")
"""Every sheet starts with these fields, but they are the least often changed."""


class FormRow(NamedTuple):
    sort: Literal["field", "item", "add"]
    place: Place
    shape: Shape
    label: str

    @property
    def depth(self) -> int:
        return sum(isinstance(part, int) for part in self.place) - (self.sort == "item")

    @property
    def choices(self) -> tuple[str, ...]:
        return (
            ("yes", "no")
            if self.shape.kind == "flag"
            else (self.shape.choices if self.shape.kind == "choice" else ())
        )


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, dict):
        plain = all(isinstance(item, int) for item in value.values())
        return ", ".join(f"{k} {v}" for k, v in value.items()) if plain else inline(value)
    return "" if value is None else str(value)


class SheetDraft:
    """A sheet being edited. It holds what was typed, right or wrong."""

    def __init__(self, library: Library, raw: Raw, before: Sheet | None) -> None:
        self.library, self.raw, self._before = library, raw, before
        self.opened: set[Place] = set()
        self._original = deepcopy(raw)
        self.last_valid: Sheet | None = None
        self._check()

    def _check(self) -> None:
        model, original = self.library.game.sheet, self._original
        changes = {key: value for key, value in self.raw.items() if original.get(key) != value}
        kept = {key: value for key, value in original.items() if key in self.raw}
        self.sheet: Sheet | None = None
        self.problems: dict[Place, str] = {}
        try:
            self.sheet = self.last_valid = self.library.read(
                model, model.overlay(kept, changes), self._before
            )
        except Problems as found:
            self.problems = dict(found.problems)

    def rows(self) -> list[FormRow]:
        return list(self._rows(self.library.game.sheet, ()))

    def _rows(self, model: type[Model], place: Place) -> Iterator[FormRow]:
        for key, shape in sorted(shapes(model).items(), key=lambda field: field[0] in LAST):
            here = (*place, key)
            if shape.kind != "list" or shape.item.kind != "model":
                yield FormRow("field", here, shape, key)
                continue
            for number in range(len(self.value(here) or ())):
                yield FormRow("item", (*here, number), shape.item, key)
                if (*here, number) in self.opened:
                    yield from self._rows(shape.item.model, (*here, number))
            yield FormRow("add", here, shape.item, key)

    def value(self, place: Place) -> Any:
        value: Any = self.raw
        for part in place:
            value = value[part] if isinstance(part, int) else value.get(part)
        return value

    def problem(self, row: FormRow) -> str:
        """A folded item answers for the fields inside it."""
        for place, message in self.problems.items():
            inside = place[: len(row.place)] == row.place
            if place == row.place or (
                inside and row.sort != "add" and row.place not in self.opened
            ):
                return " ".join([*map(str, place[len(row.place) :]), message])
        return ""

    def write(self, row: FormRow, text: str) -> None:
        """An empty field takes its default."""
        begun = matches(text, row.choices)
        table, value = self.value(row.place[:-1]), begun[0] if len(begun) == 1 else text
        if text.lstrip().startswith("{") and row.shape.kind in ("table", "model"):
            try:
                value = tomli.loads(f"v = {text}")["v"]
            except (ValueError, RecursionError):
                value = text
        table[row.place[-1]] = value
        if not text.strip():
            del table[row.place[-1]]
        self._check()

    def add(self, row: FormRow, name: str) -> Place:
        """From the library if it has the name; otherwise a new one, opened to be filled in."""
        shelf = row.shape.model.SHELF
        items = self.value(row.place[:-1]).setdefault(row.place[-1], [])
        place = (*row.place, len(items))
        if name in self.library.names(shelf):
            items.append(self.library.entry(shelf, name).written())
        else:
            items.append({"name": name})
            self.opened.add(place)
        self._check()
        return place

    def remove(self, row: FormRow) -> None:
        del self.value(row.place[:-1])[row.place[-1]]
        self.opened = {place for place in self.opened if len(place) < len(row.place)}
        self._check()
