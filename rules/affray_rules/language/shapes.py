"""What each field of a model holds, in the terms that files, forms and `set` need."""

from collections.abc import Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from annotated_types import Ge
from pydantic.fields import FieldInfo

from affray_rules.engine.model import IsBonus, Model, Raw
from affray_rules.words import plain_key as plain_key

Kind = Literal["flag", "number", "amount", "text", "choice", "model", "list", "table"]
_PLAIN: dict[object, Kind] = {bool: "flag", int: "number", str: "text"}


class Shape(NamedTuple):
    kind: Kind
    choices: tuple[str, ...] = ()
    model: Any = None
    item: Any = None  # The shape of a list's items or a table's values.
    label: str = ""
    about: str = ""
    default: object = None
    optional: bool = False  # It can be left empty, which is not the same as any value.
    can_be_negative: bool = False
    bonus: IsBonus | None = None


@cache
def shapes(model: type[Model]) -> dict[str, Shape]:
    """By the key that people write."""
    return {
        info.alias or name: _marked(_shape(info.annotation), [info])._replace(
            label=info.title or name.replace("_", " ").capitalize(),
            about=info.description or "",
            default=None if info.is_required() or info.default in ((), {}) else info.default,
            optional=info.default is None,
        )
        for name, info in model.model_fields.items()
    }


class Group(NamedTuple):
    title: str
    keys: tuple[str, ...]
    folded: bool


def groups(model: type[Model], raw: Raw) -> list[Group]:
    """A model's fields as a form shows them. Any that it leaves out of its groups come last."""
    given = model.groups(raw) or {"Details": " ".join(shapes(model))}
    found = [
        Group(title.removesuffix("…"), tuple(keys.split()), title.endswith("…"))
        for title, keys in given.items()
    ]
    rest = tuple(key for key in shapes(model) if not any(key in group.keys for group in found))
    last = found.pop() if not found[-1].keys else Group("More", (), folded=True)
    return [*found, last._replace(keys=rest)] if rest else found


def _shape(annotation: object) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _marked(_shape(args[0]), args[1:])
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


def _marked(shape: Shape, marks: Iterable[object]) -> Shape:
    for mark in marks:
        match mark:
            case FieldInfo():
                shape = _marked(shape, mark.metadata)
            case Ge(ge=int(least)):
                shape = shape._replace(can_be_negative=least < 0)
            case IsBonus():
                shape = shape._replace(bonus=mark)
    return shape


def key_for(model: type[Model], written: object) -> str:
    """The key as the model spells it, whatever its case, spacing or synonym."""
    key = plain_key(written).replace("armour", "armor")
    return model.SYNONYMS.get(key, key)
