"""Reading a model back from a save. Only its shape is checked, never a rule.

A rule judges a sheet once, when it is entered. If the rule is corrected later, what was stored is
still what happened.
"""

from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Literal, TypeVar, Union, cast, get_args, get_origin

from affray_rules.engine.model import Model, Raw

M = TypeVar("M", bound=Model)
Reader = Callable[[object], object]


def from_save(model: type[M], raw: Raw) -> M:
    """Raises ValueError if a key is unknown or missing, or a value is of the wrong type."""
    raw, values = model.upgraded(raw), Raw()
    fields = _fields(model)
    if unknown := raw.keys() - fields.keys():
        raise ValueError(f"{min(unknown)} is not a known key")
    for key, (name, reader, optional) in fields.items():
        if key in raw:
            try:
                values[name] = reader(raw[key])
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from None
        elif optional:
            values[name] = None  # TOML has no null, so an empty field is left out.
        elif model.model_fields[name].is_required():
            raise ValueError(f"{key} is missing")
    return model.model_construct(**values)


def fits(model: type[Model], key: str, value: object) -> bool:
    """Whether the model has such a field, of this value's shape."""
    try:
        _fields(model)[key][1](value)
    except (KeyError, ValueError):
        return False
    return True


@cache
def _fields(model: type[Model]) -> dict[str, tuple[str, Reader, bool]]:
    return {
        info.alias or name: (name, _reader(info.annotation), NoneType in get_args(info.annotation))
        for name, info in model.model_fields.items()
    }


def _reader(annotation: object) -> Reader:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _reader(args[0])
    if origin in (Union, UnionType):
        real = [arg for arg in args if arg is not NoneType]
        return _reader(real[0]) if len(real) == 1 else lambda value: _of_type(value, *real)
    if origin is Literal:
        return lambda value: _one_of(value, args)
    if origin is tuple:
        item = _reader(args[0])
        return lambda value: tuple(map(item, _of_type(value, list)))
    if origin is dict:
        item = _reader(args[1])
        return lambda value: {key: item(each) for key, each in _of_type(value, dict).items()}
    kind = cast("type", annotation)
    if issubclass(kind, Model):
        return lambda value: from_save(kind, _of_type(value, dict))
    return lambda value: value if type(value) is kind else _of_type(value, kind)


T = TypeVar("T")


def _of_type(value: object, *kinds: type[T]) -> T:
    if type(value) not in kinds:
        raise ValueError(f"should be {kinds[0].__name__}, not {type(value).__name__}")
    return cast("T", value)


def _one_of(value: object, words: tuple[str, ...]) -> object:
    if value not in words:
        raise ValueError(f"should be one of {', '.join(words)}")
    return value
