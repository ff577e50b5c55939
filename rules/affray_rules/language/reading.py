"""Reading models as people really write them, and saying all that is wrong at once."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from affray_rules import limits
from affray_rules.dice.expression import parse_dice
from affray_rules.engine.model import LibraryEntry, Model, Raw
from affray_rules.engine.stored import from_save
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.shapes import Shape, key_for, plain_key, shapes
from affray_rules.text import listed
from affray_rules.words import folded, is_signed, whole_number

M = TypeVar("M", bound=Model)
Place = tuple[str | int, ...]
Lookup = Callable[[type[LibraryEntry], str], Raw]
"""Finds a library entry, or refuses."""

FLAGS = dict.fromkeys(("true", "yes", "y", "on", "x", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
PAIR = re.compile(r"(.+?)(?:\s*[=:]\s*|\s+)([-+−]?[0-9.]+\s*%?)")
UNREADABLE: Any = object()


class Problem(NamedTuple):
    place: Place
    message: str

    def __str__(self) -> str:
        path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in self.place)
        return f"{path}: {self.message}" if path else self.message


class Problems(Refusal):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


class NotInLibrary(Refusal):
    def __init__(self, shelf: str, name: str, names: Sequence[str] = ()) -> None:
        super().__init__(f"The library has no {shelf} {quoted(name)}. {hint(name, names)}")
        self.misspelt = bool(get_close_matches(folded(name), map(folded, names), cutoff=0.85))


def no_library(model: type[LibraryEntry], name: str) -> Raw:
    raise NotInLibrary(model.SHELF, name)


def read(
    model: type[M],
    raw: object,
    lookup: Lookup = no_library,
    before: Model | None = None,
    context: object = None,
) -> M:
    """Read what someone wrote. An edit of `before` is not refused for a fault that it had."""
    reader = _Reader(lookup)
    tidy = reader.model(model, raw, ())
    if tidy is UNREADABLE:
        raise Problems(reader.problems)
    try:
        result = model.model_validate(tidy, context=context)
    except ValidationError as error:
        reader.add_unless_known(error.errors())
    if not reader.problems:
        return result
    inherited = _problems_of(before) if before else []
    if new := [problem for problem in reader.problems if problem not in inherited]:
        raise Problems(new)
    return from_save(model, tidy)


def _problems_of(stored: Model) -> list[Problem]:
    """What today's rules have against something that older ones allowed."""
    try:
        type(stored).model_validate(stored.to_dict())
    except ValidationError as error:
        return [Problem(each["loc"], in_plain_words(each)) for each in error.errors()]
    return []


def keyed(model: type[Model], raw: Mapping[str, Any]) -> Raw:
    """The same table, under the model's own keys."""
    tidy: Raw = {}
    for written, value in raw.items():
        if (key := key_for(model, written)) in tidy:
            raise Problems([Problem((key,), f"is given twice, once as {quoted(written)}.")])
        tidy[key] = value
    return tidy


def read_flag(value: object) -> bool:
    if (flag := FLAGS.get(folded(str(value)))) is None:
        raise Refusal(f"should be yes or no (true or false), not {quoted(value)}.")
    return flag


def read_number(value: object) -> int:
    if (number := whole_number(value)) is None:
        raise Refusal(f"should be a whole number in plain digits, not {quoted(value)}.")
    if abs(number) >= 10**15:
        raise Refusal("is far too large.")
    return number


def read_text(value: object) -> str:
    if isinstance(value, dict | list | bool):
        raise Refusal(f"should be text in quotes, not {quoted(value)}.")
    return str(value).replace("\r\n", "\n").strip()


def _amount(shape: Shape, value: object) -> int | str:
    if whole_number(value) is None:
        return read_text(value)
    number = read_number(value)
    if shape.bonus and shape.bonus.dice and isinstance(value, str) and is_signed(value):
        return str(parse_dice(f"{shape.bonus.dice}{number:+}"))
    return number


def items_in(text: str) -> list[str]:
    """A list in one cell or on one line: `Broadsword, Crossbow`."""
    return [item.strip() for item in re.split("[,;|\n]", text) if item.strip()]


class _Reader:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.problems: list[Problem] = []

    def model(self, model: type[Model], raw: object, place: Place) -> Any:
        try:
            table = self._from_library(model, raw)
        except Problems as twice:
            self.problems += [Problem(place + p.place, p.message) for p in twice.problems]
            return UNREADABLE
        except Refusal as refusal:
            self.problems.append(Problem(place, str(refusal)))
            return UNREADABLE
        fields, tidy = shapes(model), {}
        for key, value in table.items():
            if key not in fields:
                message = f"is not a known key. {hint(key, fields)}"
                self.problems.append(Problem((*place, key[:60]), message))
            elif (read := self.value(model, fields[key], value, (*place, key))) is not UNREADABLE:
                tidy[key] = read
        return model.completed(tidy)

    def _from_library(self, model: type[Model], raw: object) -> Raw:
        if model.SHORTHAND and not isinstance(raw, dict):
            return {model.SHORTHAND: raw}
        if isinstance(raw, str) and "name" in shapes(model):
            return (
                self.lookup(model, raw) if issubclass(model, LibraryEntry) else model.from_text(raw)
            )
        if not isinstance(raw, dict):
            raise Refusal(f"should be a table, not {quoted(raw)}.")
        table = keyed(model, raw)
        if not issubclass(model, LibraryEntry):
            return table
        if "from" in table:
            return model.overlay(self.lookup(model, read_text(table.pop("from"))), table)
        if model.PERSONAL and "name" in table and table.keys() <= {"name", *model.PERSONAL}:
            try:
                return model.overlay(self.lookup(model, read_text(table["name"])), table)
            except Refusal as refusal:
                if isinstance(refusal, NotInLibrary) and refusal.misspelt:
                    raise  # Otherwise it is the sheet's own, and validation says what it lacks.
        return table

    def value(self, owner: type[Model], shape: Shape, value: Any, place: Place) -> Any:
        try:
            match shape.kind:
                case "flag":
                    return read_flag(value)
                case "number":
                    return read_number(value)
                case "amount":
                    return _amount(shape, value)
                case "text":
                    return read_text(value)
                case "choice":
                    return _choice(owner, shape.choices, value)
                case "model":
                    return self.model(shape.model, value, place)
                case "list":
                    return self._list(owner, shape, value, place)
                case "table":
                    return self._table(owner, shape, value, place)
        except Refusal as refusal:
            self.problems.append(Problem(place, str(refusal)))
            return UNREADABLE

    def _list(self, owner: type[Model], shape: Shape, value: Any, place: Place) -> list[Any]:
        if isinstance(value, str):
            value = items_in(value)
        items = _not_too_many(value if isinstance(value, list) else [value])
        return [self.value(owner, shape.item, item, (*place, n)) for n, item in enumerate(items)]

    def _table(self, owner: type[Model], shape: Shape, value: Any, place: Place) -> Raw:
        table: Raw = {}
        for written, item in _not_too_many(_pairs(value)):
            key = _choice(owner, shape.choices, written) if shape.choices else written.strip()
            if folded(key) in map(folded, table):
                raise Refusal(f"has {quoted(key)} twice.")
            table[key] = self.value(owner, shape.item, item, (*place, key))
        return table

    def add_unless_known(self, errors: list[ErrorDetails]) -> None:
        known = [problem.place for problem in self.problems]
        for error in errors:
            place = tuple(part for part in error["loc"] if part != "[key]")
            if not any(place[: len(other)] == other for other in known):
                self.problems.append(Problem(place, in_plain_words(error)))


def _not_too_many(items: list[Any]) -> list[Any]:
    if len(items) > limits.LIST:
        raise Refusal(f"has {len(items):,} entries; the limit is {limits.LIST}.")
    return items


def _pairs(value: object) -> list[tuple[str, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, str):
        found = [PAIR.fullmatch(item[: limits.NAME]) for item in items_in(value)]
        if all(found):
            return [(pair[1], pair[2]) for pair in found if pair]
    raise Refusal(f'should be names with numbers, like "climb 30, swim 20", not {quoted(value)}.')


def _choice(owner: type[Model], choices: tuple[str, ...], value: object) -> str:
    wanted = key_for(owner, value).replace("_", "")
    for choice in choices:
        if plain_key(choice).replace("_", "") in (wanted, plain_key(value)):
            return choice
    near = hint(str(value), choices)
    guess = f" {near}" if near.startswith("Did") else ""
    raise Refusal(f"should be {listed(choices, 'or', most=14)}, not {quoted(value)}.{guess}")


def in_plain_words(error: ErrorDetails) -> str:
    context, given = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "missing" | "string_too_short":
            return "is missing."
        case "greater_than_equal":
            return f"should be at least {context['ge']:,}, not {given}."
        case "less_than_equal":
            return f"should be at most {context['le']:,}, not {given}."
        case "string_too_long":
            return f"is too long; the limit is {context['max_length']:,} characters."
        case "value_error":
            return str(context["error"])
        case _:
            return f"{error['msg']}."


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return str(Problem(first["loc"], in_plain_words(first)))
