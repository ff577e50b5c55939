"""What each field of a model holds, in the terms that files, forms and `set` need."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from affray_rules.engine.model import Model
from affray_rules.language.words import folded

Kind = Literal["flag", "number", "amount", "text", "choice", "model", "list", "table"]
_PLAIN: dict[object, Kind] = {bool: "flag", int: "number", str: "text"}


class Shape(NamedTuple):
    kind: Kind
    choices: tuple[str, ...] = ()
    model: Any = None
    item: Any = None  # The shape of a list's items or a table's values.
    about: str = ""


@cache
def shapes(model: type[Model]) -> dict[str, Shape]:
    """By the key that people write."""
    return {
        info.alias or name: _shape(info.annotation)._replace(about=info.description or "")
        for name, info in model.model_fields.items()
    }


def _shape(annotation: Any) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(args[0])
    if origin in (Union, UnionType):
        real = [arg for arg in args if arg is not NoneType]
        return _shape(real[0]) if len(real) == 1 else Shape("amount")
    if origin is Literal:
        return Shape("choice", choices=args)
    if origin is tuple:
        return Shape("list", item=_shape(args[0]))
    if origin is dict:
        keys = _shape(args[0]).choices
        return Shape("table", choices=keys, item=_shape(args[1]))
    return Shape(_PLAIN[annotation]) if annotation in _PLAIN else Shape("model", model=annotation)


def plain_key(written: object) -> str:
    return folded(str(written).replace("_", " ").replace("-", " ")).replace(" ", "_")


def key_for(model: type[Model], written: object) -> str:
    """The key as the model spells it, whatever its case, spacing or synonym."""
    key = plain_key(written).replace("armour", "armor")
    return model.SYNONYMS.get(key, key)
