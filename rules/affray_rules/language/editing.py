"""Changing one field of a sheet as typed, and saying what an edit changed."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from affray_rules.dice.expression import is_dice, parse_dice
from affray_rules.engine.draft import Draft
from affray_rules.engine.model import Model, Raw, Sheet
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import read_number
from affray_rules.language.shapes import Shape, key_for, shapes
from affray_rules.words import folded, pick, plain_signs, whole_number

M = TypeVar("M", bound=Model)
T = TypeVar("T")
CHANGE = re.compile(r"([-+])\s*(=?)\s*(.+)")
HEALTH, COUNT = Shape("number", can_be_negative=True), Shape("number")
MAXIMUM = ("max", "max_health", "health_max")


class DiceGiven(Refusal):
    """Dice were typed for a field that holds a plain number. Whoever can roll them tries again."""

    def __init__(self, key: str, change: str, dice: str) -> None:
        super().__init__(f"{key}: should be a whole number in plain digits, not {quoted(dice)}.")
        self.key, self.change, self.dice = key, change, dice


def with_dice_rolled(draft: Draft, typed: str, read: Callable[[str], T]) -> T:
    """Read what was typed; or if it is dice where a number goes, what the GM rolls on them."""
    try:
        return read(typed)
    except DiceGiven as given:
        total = draft.amount(None, given.key.replace("_", " "), given.dice)
        if given.change:
            return read(f"{'-' if (given.change == '-') != (total < 0) else '+'}={abs(total)}")
        return read(str(max(0, total)))


def change_meant(shape: Shape, typed: str) -> int | None:
    """How much `+=2`, `-=2` or a bare signed number changes a field by. None for a new value."""
    found = CHANGE.fullmatch(plain_signs(typed))
    if not found or shape.kind not in ("number", "amount"):
        return None
    sign, explicit, digits = found.groups()
    if not explicit:
        modifies_dice = shape.bonus and shape.bonus.dice
        is_the_value = shape.bonus if sign == "+" else shape.can_be_negative or modifies_dice
        if is_the_value or whole_number(digits) is None:
            return None
    return read_number(sign + digits)


def new_value(key: str, shape: Shape, old: object, typed: str) -> int | str:
    """What a field becomes when this is typed for it."""
    signed = CHANGE.fullmatch(plain_signs(typed))
    dice = signed[3] if signed else typed
    is_a_number = shape.kind == "number" or (signed and signed[2] and shape.kind == "amount")
    if is_a_number and whole_number(dice) is None and is_dice(dice):
        if signed and signed[1] == "-" and not signed[2] and re.search("[-+]", dice):
            raise Refusal(f"{key}: to take all of {dice} away, write -={dice}.")
        raise DiceGiven(key, signed[1] if signed else "", dice)
    try:
        change = change_meant(shape, typed)
    except Refusal as refusal:
        raise Refusal(f"{key}: {refusal}") from None
    if change is None:
        return typed
    if isinstance(old, int):
        return old + change
    if isinstance(old, str):
        return parse_dice(old).plus(change).in_full()
    raise Refusal(f"{key} is empty, so there is nothing to change by {change:+}.")


def _left(key: str, spent: str, full: int, now: int, shape: Shape, typed: str) -> Raw:
    """Set what is left of something that gets used up. More than the full value raises that."""
    value = new_value(key, shape, now, typed)
    try:
        number = read_number(value)
    except Refusal as refusal:
        raise Refusal(f"{key}: {refusal}") from None
    return {key: number, spent: 0} if number > full else {spent: full - number}


def _changes(model: type[Model], raw: Raw, path: list[str], typed: str) -> Raw:
    key, *deeper = path
    key = key_for(model, key)
    full = key.removeprefix("max_")
    if (shape := shapes(model).get(full)) is None:
        raise Refusal(f"There is no field {quoted(path[0])}. {hint(key, shapes(model))}")
    if not deeper:
        spent = model.SPENT.get(key)
        if spent and (raw[spent] or key not in model.LASTING):
            return _left(key, spent, raw[key], raw[key] - raw[spent], shape, typed)
        return {full: new_value(key, shape, raw.get(full), typed)}
    if shape.kind == "table" and len(deeper) == 1:
        name = {folded(name): name for name in raw[full]}.get(folded(deeper[0]), deeper[0])
        return {
            full: raw[full] | {name: new_value(name, shape.item, raw[full].get(name, 0), typed)}
        }
    if shape.kind != "list" or shape.item.kind != "model" or len(deeper) < 2:
        raise Refusal(f"{quoted('.'.join(path))} is no field. Try a path like armor.Mail.hp.")
    items, item_model = list(raw[full]), shape.item.model
    names, number = [item["name"] for item in items], whole_number(deeper[0])
    place = number - 1 if number and 0 < number <= len(items) else None
    if place is None:
        place = names.index(pick(deeper[0], names, full.removesuffix("s")))
    changes = _changes(item_model, items[place], deeper[1:], typed)
    items[place] = item_model.overlay(items[place], changes)
    return {full: items}


def changes_to(sheet: Sheet, field: str, typed: str) -> Raw:
    """The fields that change when this is typed for a field, or for a path to one."""
    raw, key, health = sheet.to_dict(), key_for(type(sheet), field), sheet.health_field
    if key in ("health", health):
        full = sheet.health_max
        return _left(health, "hurt", full, full - sheet.hurt, HEALTH, typed)
    if key in MAXIMUM:
        return {health: new_value(key, COUNT, sheet.health_max, typed)}
    if key not in shapes(type(sheet)):
        # A skill, or an attribute of the sheet's own, needs no path.
        for name, table in raw.items():
            if isinstance(table, dict) and folded(field) in map(folded, table):
                return _changes(type(sheet), raw, [name, field], typed)
    return _changes(type(sheet), raw, field.split("."), typed)


def _value(model: Model, key: str) -> object:
    fields = type(model).model_fields
    return getattr(model, next(name for name in fields if (fields[name].alias or name) == key))


def _used_up(model: Model) -> dict[str, str]:
    """For each full value, the field that counts how much of it is gone."""
    return {**model.SPENT, **({model.health_field: "hurt"} if isinstance(model, Sheet) else {})}


def keeping_what_is_left(before: M, after: M) -> M:
    """Where a full value was lowered, only what is over the new one goes."""
    changes: Raw = {}
    old_keys = {spent: key for key, spent in _used_up(before).items()}
    for key, spent in _used_up(after).items():
        old, new, gone = _value(before, old_keys[spent]), _value(after, key), getattr(after, spent)
        if isinstance(old, int) and isinstance(new, int) and gone == getattr(before, spent):
            changes[spent] = max(0, gone - max(0, old - new))
    for key, shape in shapes(type(after)).items():
        if shape.kind == "list" and shape.item.kind == "model" and shape.item.model.SPENT:
            olds = list(getattr(before, key))
            # Unchanged items are paired first, so that removing one of two alike spares the other.
            news = list(getattr(after, key))
            same = [item in olds and olds.pop(olds.index(item)) is not None for item in news]
            changes[key] = tuple(
                item if is_same else _against_its_namesake(item, olds)
                for item, is_same in zip(news, same, strict=True)
            )
    return after.replace(**changes)


def _against_its_namesake(item: M, olds: list[M]) -> M:
    for place, old in enumerate(olds):
        if _value(old, "name") == _value(item, "name"):
            return keeping_what_is_left(olds.pop(place), item)
    return item


def _figures(model: Model, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Everything on a sheet, by the words that `set` knows it by."""
    used_up, taken = _used_up(model), {*shapes(type(model)), "health", "max"}
    for key, shape in shapes(type(model)).items():
        value = _value(model, key)
        if key in used_up and isinstance(value, int):
            is_health = used_up[key] == "hurt"
            yield prefix + ("health" if is_health else key), value - getattr(model, used_up[key])
            yield prefix + ("max" if is_health else f"max {key}"), value
        elif isinstance(value, dict):
            # Experience points are kept under the names of the figures that they raise.
            for name, item in value.items():
                yield prefix + (f"{name} {key}" if name in taken or key == "points" else name), item
            taken |= value.keys()
        elif isinstance(value, tuple) and shape.item.kind == "model":
            names = [item.name for item in value]
            yield prefix + key, tuple(names)
            for place, item in enumerate(value):
                twin = f" {place + 1}" if names.index(item.name) < place else ""
                yield from _figures(item, f"{prefix}{item.name}{twin}: ")
        elif key not in used_up.values():
            yield prefix + key, value


def as_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return "none" if value is None or not text else text if len(text) <= 60 else f"{text[:57]}..."


def differences(before: Model, after: Model) -> str:
    """Each figure that an edit changed, old and new: `ws 6 → 7, max 20 → 10`."""
    old, new = dict(_figures(before)), dict(_figures(after))
    said = []
    for name in old | new:
        was, now = old.get(name), new.get(name)
        came_with_its_item = ": " in name and not (name in old and name in new)
        left = re.sub(r"\bmax ", "", name)
        said_already = left != name and (old.get(left), new.get(left)) == (was, now)
        if was != now and not came_with_its_item and not said_already:
            said.append(f"{name.replace(': ', ' ')} {as_words(was)} → {as_words(now)}")
    return ", ".join(said)
