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
"""What a field holds. An `amount` is a number or dice."""
_KIND_OF_TYPE: dict[object, Kind] = {bool: "flag", int: "number", str: "text"}


class Shape(NamedTuple):
    """A description of one field: what kind of value it holds, and how a form presents it."""

    kind: Kind
    choices: tuple[str, ...] = ()  # The words of a choice, or the keys that a table allows.
    model: Any = None  # The class of a model.
    item: Any = None  # The shape of a list's items or a table's values.
    label: str = ""
    about: str = ""
    default: object = None
    optional: bool = False  # It can be left empty, which is not the same as any value.
    can_be_negative: bool = False
    bonus: IsBonus | None = None


@cache
def shapes(model: type[Model]) -> dict[str, Shape]:
    """Return the shape of each of a model's fields, by the key that people write."""
    return {
        info.alias or name: _shape_of_field(name, info) for name, info in model.model_fields.items()
    }


def _shape_of_field(name: str, info: FieldInfo) -> Shape:
    has_no_default_to_show = info.is_required() or info.default in ((), {})
    return _apply_marks(_shape_of_type(info.annotation), [info])._replace(
        label=info.title or name.replace("_", " ").capitalize(),
        about=info.description or "",
        default=None if has_no_default_to_show else info.default,
        optional=info.default is None,
    )


class Group(NamedTuple):
    """Some fields that a form shows under one title, which may start folded away."""

    title: str
    keys: tuple[str, ...]
    folded: bool


def groups(model: type[Model], raw: Raw) -> list[Group]:
    """Return a model's fields in the groups that a form shows. Any left ungrouped come last."""
    given = model.groups(raw)
    if not given:
        given = {"Details": " ".join(shapes(model))}
    found = [
        Group(title.removesuffix("…"), tuple(keys.split()), folded=title.endswith("…"))
        for title, keys in given.items()
    ]
    placed = model.BOOKKEEPING.union(*(group.keys for group in found))
    ungrouped = tuple(key for key in shapes(model) if key not in placed)
    # A last group with no keys of its own is there to take the others.
    catch_all = Group("More", (), folded=True) if found[-1].keys else found.pop()
    if ungrouped:
        found.append(catch_all._replace(keys=ungrouped))
    return found


def _shape_of_type(annotation: object) -> Shape:
    origin, args = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _apply_marks(_shape_of_type(args[0]), args[1:])
    if origin in (Union, UnionType):
        members = [arg for arg in args if arg is not NoneType]
        return _shape_of_type(members[0]) if len(members) == 1 else Shape("amount")
    if origin is Literal:
        return Shape("choice", choices=args)
    if origin is tuple:
        return Shape("list", item=_shape_of_type(args[0]))
    if origin is dict:
        keys = _shape_of_type(args[0]).choices
        return Shape("table", choices=keys, item=_shape_of_type(args[1]))
    if annotation in _KIND_OF_TYPE:
        return Shape(_KIND_OF_TYPE[annotation])
    return Shape("model", model=annotation)


def _apply_marks(shape: Shape, marks: Iterable[object]) -> Shape:
    """Add what a field's annotations say: whether it can be negative, or is a bonus."""
    for mark in marks:
        match mark:
            case FieldInfo():
                shape = _apply_marks(shape, mark.metadata)
            case Ge(ge=int(least)):
                shape = shape._replace(can_be_negative=least < 0)
            case IsBonus():
                shape = shape._replace(bonus=mark)
    return shape


def key_for(model: type[Model], written: object) -> str:
    """Return a key as the model spells it, whatever its case, spacing or synonym."""
    key = plain_key(written).replace("armour", "armor")
    return model.SYNONYMS.get(key, key)
