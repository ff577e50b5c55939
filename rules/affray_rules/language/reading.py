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
from affray_rules.errors import LONGEST_QUOTE, Refusal, hint, quoted
from affray_rules.language.shapes import Shape, key_for, plain_key, shapes
from affray_rules.text import listed
from affray_rules.words import folded, is_signed, whole_number

M = TypeVar("M", bound=Model)
Place = tuple[str | int, ...]
"""The keys, and the indexes in lists, that lead to a value."""
Lookup = Callable[[type[LibraryEntry], str], Raw]
"""A function that finds a library entry by its name, or refuses."""

FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "on", "x", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}
# `climb: 30%`, or `attack +1d4`
NAME_AND_NUMBER = re.compile(r"(.+?)(?:\s*[=:]\s*|\s+)([-+−]?(?:[0-9.]+\s*%?|[0-9]*d[0-9]+))")
FAR_TOO_LARGE = 10**15
UNREADABLE: Any = object()
"""This stands in for a value whose problem has been noted, so that the reading can go on."""


class Problem(NamedTuple):
    """One thing that is wrong with what someone wrote, and where it is."""

    place: Place
    message: str

    def __str__(self) -> str:
        path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in self.place)
        return f"{path}: {self.message}" if path else self.message


class Problems(Refusal):
    """A refusal that lists everything that is wrong, one problem a line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


class NotInLibrary(Refusal):
    """A refusal of a name that is not on its shelf."""

    def __init__(self, shelf: str, name: str, names: Sequence[str] = ()) -> None:
        super().__init__(f"The library has no {shelf} {quoted(name)}. {hint(name, names)}")
        # Whether the name is so near another that it was probably meant for that one.
        self.misspelt = bool(get_close_matches(folded(name), map(folded, names), cutoff=0.85))


def no_library(model: type[LibraryEntry], name: str) -> Raw:
    """Refuse every name. This is the `Lookup` for places where no library applies."""
    raise NotInLibrary(model.SHELF, name)


def read(
    model: type[M],
    raw: object,
    lookup: Lookup = no_library,
    before: Model | None = None,
    context: object = None,
) -> M:
    """Read what someone wrote as a model, or refuse with all its problems.

    If it is an edit of `before`, it is not refused for a problem that `before` already had.
    """
    reader = _Reader(lookup)
    tidy = reader.read_model(model, raw, ())
    if tidy is UNREADABLE:
        raise Problems(reader.problems)
    try:
        result = model.model_validate(tidy, context=context)
    except ValidationError as error:
        reader.note_validation_errors(error.errors())
    if not reader.problems:
        return result
    inherited = _problems_under_current_rules(before) if before else []
    new_problems = [problem for problem in reader.problems if problem not in inherited]
    if new_problems:
        raise Problems(new_problems)
    return from_save(model, tidy)


def _problems_under_current_rules(stored: Model) -> list[Problem]:
    """List what today's rules have against a model that older ones allowed."""
    try:
        type(stored).model_validate(stored.to_dict())
    except ValidationError as error:
        return [Problem(fault["loc"], _explain_error(fault)) for fault in error.errors()]
    return []


def with_model_keys(model: type[Model], raw: Mapping[str, Any]) -> Raw:
    """Return the same table with its keys spelt as the model spells them."""
    tidy: Raw = {}
    for spelling, value in raw.items():
        key = key_for(model, spelling)
        if key in tidy:
            raise Problems([Problem((key,), f"is given twice, once as {quoted(spelling)}.")])
        tidy[key] = value
    return tidy


def read_flag(value: object) -> bool:
    if (flag := FLAGS.get(folded(str(value)))) is None:
        raise Refusal(f"should be yes or no (true or false), not {quoted(value)}.")
    return flag


def read_number(value: object) -> int:
    if (number := whole_number(value)) is None:
        raise Refusal(f"should be a whole number in plain digits, not {quoted(value)}.")
    if abs(number) >= FAR_TOO_LARGE:
        raise Refusal("is far too large.")
    return number


def read_text(value: object) -> str:
    """Return a value as trimmed text. A number will do, but not a table, a list or a flag."""
    if isinstance(value, dict | list | bool):
        raise Refusal(f"should be text in quotes, not {quoted(value)}.")
    return str(value).replace("\r\n", "\n").strip()


def _read_amount(shape: Shape, value: object) -> int | str:
    """Read a number or dice. Where a field has dice for a bonus, `+2` is added to those."""
    if whole_number(value) is None:
        return read_text(value)
    number = read_number(value)
    if shape.bonus and shape.bonus.dice and isinstance(value, str) and is_signed(value):
        return str(parse_dice(f"{shape.bonus.dice}{number:+}"))
    return number


def items_in(text: str) -> list[str]:
    """Split a list that is written in one cell or on one line: `Broadsword, Crossbow`."""
    return [item.strip() for item in re.split("[,;|\n]", text) if item.strip()]


class _Reader:
    """Tidies loosely written values into what pydantic expects, and notes each problem."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.problems: list[Problem] = []

    def read_model(self, model: type[Model], raw: object, place: Place) -> Any:
        """Return the tidy table for a model, without any field that could not be read."""
        try:
            table = self._expand(model, raw)
        except Problems as inner:
            for problem in inner.problems:
                self.problems.append(Problem(place + problem.place, problem.message))
            return UNREADABLE
        except Refusal as refusal:
            self.problems.append(Problem(place, str(refusal)))
            return UNREADABLE
        fields = shapes(model)
        tidy: Raw = {}
        for key, value in table.items():
            if key not in fields:
                message = f"is not a known key. {hint(key, fields)}"
                self.problems.append(Problem((*place, key[:LONGEST_QUOTE]), message))
                continue
            tidy_value = self._read_value(model, fields[key], value, (*place, key))
            if tidy_value is not UNREADABLE:
                tidy[key] = tidy_value
        return model.completed(tidy)

    def _expand(self, model: type[Model], raw: object) -> Raw:
        """Return the full table that is meant by a bare value, a name, or a table with `from`."""
        if model.SHORTHAND and not isinstance(raw, dict):
            return {model.SHORTHAND: raw}
        if isinstance(raw, str) and "name" in shapes(model):
            if issubclass(model, LibraryEntry):
                return self.lookup(model, raw)
            return model.from_text(raw)
        if not isinstance(raw, dict):
            raise Refusal(f"should be a table, not {quoted(raw)}.")
        table = with_model_keys(model, raw)
        if not issubclass(model, LibraryEntry):
            return table
        if "from" in table:
            return model.derived(self.lookup(model, read_text(table.pop("from"))), table)
        only_personal_keys = table.keys() <= {"name", *model.PERSONAL}
        if model.PERSONAL and "name" in table and only_personal_keys:
            try:
                return model.overlay(self.lookup(model, read_text(table["name"])), table)
            except Refusal as refusal:
                if isinstance(refusal, NotInLibrary) and refusal.misspelt:
                    raise  # Otherwise it is the sheet's own, and validation says what it lacks.
        return table

    def _read_value(self, owner: type[Model], shape: Shape, value: Any, place: Place) -> Any:
        """Return one tidy value, or note its problem and return `UNREADABLE`."""
        try:
            match shape.kind:
                case "flag":
                    return read_flag(value)
                case "number":
                    return read_number(value)
                case "amount":
                    return _read_amount(shape, value)
                case "text":
                    return read_text(value)
                case "choice":
                    return _read_choice(owner, shape.choices, value)
                case "model":
                    return self.read_model(shape.model, value, place)
                case "list":
                    return self._read_list(owner, shape, value, place)
                case "table":
                    return self._read_table(owner, shape, value, place)
        except Refusal as refusal:
            self.problems.append(Problem(place, str(refusal)))
            return UNREADABLE

    def _read_list(self, owner: type[Model], shape: Shape, value: Any, place: Place) -> list[Any]:
        if isinstance(value, str):
            value = items_in(value)
        items = _check_length(value if isinstance(value, list) else [value])
        return [
            self._read_value(owner, shape.item, item, (*place, n)) for n, item in enumerate(items)
        ]

    def _read_table(self, owner: type[Model], shape: Shape, value: Any, place: Place) -> Raw:
        table: Raw = {}
        for name, item in _check_length(_read_pairs(value)):
            key = _read_choice(owner, shape.choices, name) if shape.choices else name.strip()
            if folded(key) in map(folded, table):
                raise Refusal(f"has {quoted(key)} twice.")
            table[key] = self._read_value(owner, shape.item, item, (*place, key))
        return table

    def note_validation_errors(self, errors: list[ErrorDetails]) -> None:
        """Add pydantic's errors, except any at or inside a place that already has a problem."""
        known = [problem.place for problem in self.problems]
        for error in errors:
            place = tuple(part for part in error["loc"] if part != "[key]")
            if not any(place[: len(other)] == other for other in known):
                self.problems.append(Problem(place, _explain_error(error)))


def _check_length(items: list[Any]) -> list[Any]:
    """Return the items, or refuse if there are too many."""
    if len(items) > limits.LIST:
        raise Refusal(f"has {len(items):,} entries; the limit is {limits.LIST}.")
    return items


def _read_pairs(value: object) -> list[tuple[str, Any]]:
    """Return the names and values of a table, or of text such as `climb 30, swim 20`."""
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, str):
        found = [NAME_AND_NUMBER.fullmatch(item[: limits.NAME]) for item in items_in(value)]
        if all(found):
            return [(pair[1], pair[2]) for pair in found if pair]
    raise Refusal(f'should be names with numbers, like "climb 30, swim 20", not {quoted(value)}.')


def _read_choice(owner: type[Model], choices: tuple[str, ...], value: object) -> str:
    """Return the choice that a value means, whatever its case, spacing or synonym."""
    wanted = key_for(owner, value).replace("_", "")
    for choice in choices:
        if plain_key(choice).replace("_", "") in (wanted, plain_key(value)):
            return choice
    near = hint(str(value), choices)
    guess = f" {near}" if near.startswith("Did you mean") else ""
    raise Refusal(f"should be {listed(choices, 'or', most=14)}, not {quoted(value)}.{guess}")


def _explain_error(error: ErrorDetails) -> str:
    """Put one of pydantic's errors in plain words, to follow the name of its field."""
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
    """Describe the first of pydantic's errors, with its place."""
    first = error.errors()[0]
    return str(Problem(first["loc"], _explain_error(first)))
