"""Reading a model back from a save. Only its shape is checked, never a rule.

A rule judges a sheet once, when it is entered. If the rule is corrected later, what was stored is
still what happened.
"""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

from affray_rules.engine.model import Model, Raw

M = TypeVar("M", bound=Model)
Reader = Callable[[object], object]
"""Turns a saved value into a field's value, or raises ValueError if it is of the wrong shape."""


class StoredField(NamedTuple):
    """How one field of a model is read from a save."""

    name: str
    read: Reader
    can_be_none: bool


def from_save(model: type[M], raw: Raw) -> M:
    """Return the model that these saved fields describe.

    Raise ValueError if a key is unknown or missing, or a value is of the wrong type.
    """
    raw = model.upgraded(raw)
    values = Raw()
    fields = _fields(model)
    if unknown := raw.keys() - fields.keys():
        raise ValueError(f"{min(unknown)} is not a known key")
    for key, (name, read, can_be_none) in fields.items():
        if key in raw:
            try:
                values[name] = read(raw[key])
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        elif can_be_none:
            values[name] = None  # TOML has no null, so an empty field is left out.
        elif model.model_fields[name].is_required():
            raise ValueError(f"{key} is missing")
    return model.model_construct(**values)


def has_field_of_shape(model: type[Model], key: str, value: object) -> bool:
    """Say whether the model has a field with this key, and of this value's shape."""
    try:
        _fields(model)[key].read(value)
    except (KeyError, ValueError):
        return False
    return True


@cache
def _fields(model: type[Model]) -> dict[str, StoredField]:
    """Return how to read each of a model's fields, by the key that a save gives it."""
    return {
        info.alias or name: StoredField(
            name, _reader(info.annotation), can_be_none=NoneType in get_args(info.annotation)
        )
        for name, info in model.model_fields.items()
    }


def _reader(annotation: object) -> Reader:
    """Return the function that reads a saved value of this type."""
    origin = get_origin(annotation)
    args = get_args(annotation)
    if origin is Annotated:
        return _reader(args[0])
    if origin in (Union, UnionType):
        kinds = [arg for arg in args if arg is not NoneType]
        if len(kinds) == 1:
            return _reader(kinds[0])
        return lambda value: _check_type(value, *kinds)
    if origin is Literal:
        return lambda value: _check_choice(value, args)
    if origin is tuple:
        read_item = _reader(args[0])
        return lambda value: tuple(map(read_item, _check_type(value, list)))
    if annotation is Any:
        return lambda value: value
    if origin is dict:
        read_item = _reader(args[1])
        return lambda value: {
            key: read_item(item) for key, item in _check_type(value, dict).items()
        }
    kind = cast("type", annotation)
    if issubclass(kind, Model):
        return lambda value: from_save(kind, _check_type(value, dict))
    return lambda value: value if type(value) is kind else _check_type(value, kind)


T = TypeVar("T")


def _check_type(value: object, *kinds: type[T]) -> T:
    """Return the value. Raise ValueError unless it is of exactly one of these types."""
    if type(value) not in kinds:
        raise ValueError(f"should be {kinds[0].__name__}, not {type(value).__name__}")
    return cast("T", value)


def _check_choice(value: object, words: tuple[str, ...]) -> object:
    """Return the value. Raise ValueError unless it is one of these words."""
    if value not in words:
        raise ValueError(f"should be one of {', '.join(words)}")
    return value
