"""Changing one field of a sheet as typed, and saying what an edit changed."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from affray_rules.dice.expression import is_dice, parse_dice
from affray_rules.engine.draft import Draft
from affray_rules.engine.model import Model, Raw, Sheet
from affray_rules.errors import Refusal, hint, quoted, shorten
from affray_rules.language.reading import read_number
from affray_rules.language.shapes import Shape, key_for, shapes
from affray_rules.words import folded, pick, plain_signs, whole_number

M = TypeVar("M", bound=Model)
T = TypeVar("T")
SIGNED = re.compile(r"(?P<sign>[-+])\s*(?P<equals>=?)\s*(?P<amount>.+)")  # `+2`, `-=1d6`
HEALTH = Shape("number", can_be_negative=True)
COUNT = Shape("number")
WORDS_FOR_FULL_HEALTH = ("max", "max_health", "health_max")
OF_AN_ITEM = ": "
"""This stands between the name of an item and that of its figure, as in `Mail: hp`."""


class DiceGiven(Refusal):
    """Dice were typed for a field that holds a plain number. Whoever can roll them tries again."""

    def __init__(self, key: str, sign: str, dice: str) -> None:
        super().__init__(f"{key}: should be a whole number in plain digits, not {quoted(dice)}.")
        self.key = key
        self.sign = sign  # Empty if the dice are the new value, and not a change to the old one.
        self.dice = dice


def read_rolling_dice(draft: Draft, typed: str, read: Callable[[str], T]) -> T:
    """Read what was typed. If that is dice where a number goes, roll them and read the total."""
    try:
        return read(typed)
    except DiceGiven as given:
        total = draft.amount(None, given.key.replace("_", " "), given.dice)
        if not given.sign:
            return read(str(max(0, total)))
        lowers = total >= 0 if given.sign == "-" else total < 0
        return read(f"-={abs(total)}" if lowers else f"+={abs(total)}")


def change_meant(shape: Shape, typed: str) -> int | None:
    """Return by how much `+=2`, `-=2` or `+2` changes a field, or None if it is a new value."""
    signed = SIGNED.fullmatch(plain_signs(typed))
    if not signed or shape.kind not in ("number", "amount"):
        return None
    sign, equals, amount = signed.groups()
    if not equals and (_sign_is_part_of_value(shape, sign) or whole_number(amount) is None):
        return None
    return read_number(sign + amount)


def _sign_is_part_of_value(shape: Shape, sign: str) -> bool:
    """Say whether a number with this sign is a value that the field can hold, as a bonus of +2."""
    if sign == "+":
        return shape.bonus is not None
    modifies_dice = shape.bonus is not None and bool(shape.bonus.dice)
    return shape.can_be_negative or modifies_dice


def new_value(key: str, shape: Shape, old: object, typed: str) -> int | str:
    """Return what a field becomes when this is typed for it."""
    _refuse_dice_for_a_number(key, shape, typed)
    try:
        change = change_meant(shape, typed)
    except Refusal as refusal:
        raise Refusal(f"{key}: {refusal}") from None
    if change is None:
        return typed
    if isinstance(old, int):
        return old + change
    if isinstance(old, str):
        return parse_dice(old).plus(change).format_with_labels()
    raise Refusal(f"{key} is empty, so there is nothing to change by {change:+}.")


def _refuse_dice_for_a_number(key: str, shape: Shape, typed: str) -> None:
    """Raise `DiceGiven` if dice were typed where only their total will do."""
    signed = SIGNED.fullmatch(plain_signs(typed))
    sign, equals, amount = signed.groups() if signed else ("", "", typed)
    needs_a_number = shape.kind == "number" or (shape.kind == "amount" and equals)
    if needs_a_number and whole_number(amount) is None and is_dice(amount):
        if sign == "-" and not equals and re.search("[-+]", amount):
            raise Refusal(f"{key}: to take all of {amount} away, write -={amount}.")
        raise DiceGiven(key, sign, amount)


def changes_to(sheet: Sheet, field: str, typed: str) -> Raw:
    """Return the fields that change when this is typed for a field, or for a path to one."""
    model = type(sheet)
    raw = sheet.to_dict()
    key = key_for(model, field)
    health = sheet.health_field
    if key in ("health", health):
        full = sheet.health_max
        return _changes_to_what_is_left(health, "hurt", full, full - sheet.hurt, HEALTH, typed)
    if key in WORDS_FOR_FULL_HEALTH:
        return {health: new_value(key, COUNT, sheet.health_max, typed)}
    if key not in shapes(model):
        # A skill, or an attribute of the sheet's own, needs no path.
        for name, table in raw.items():
            if isinstance(table, dict) and folded(field) in map(folded, table):
                return _changes_at_path(model, raw, [name, field], typed)
    return _changes_at_path(model, raw, field.split("."), typed)


def _changes_to_what_is_left(
    key: str, spent_key: str, full: int, left: int, shape: Shape, typed: str
) -> Raw:
    """Set what is left of something that gets used up. More than the full value raises that."""
    value = new_value(key, shape, left, typed)
    try:
        number = read_number(value)
    except Refusal as refusal:
        raise Refusal(f"{key}: {refusal}") from None
    if number > full:
        return {key: number, spent_key: 0}
    return {spent_key: full - number}


def _changes_at_path(model: type[Model], raw: Raw, path: list[str], typed: str) -> Raw:
    """Follow a path such as `armor.Mail.hp`, and return the outermost field with the change."""
    first, *deeper = path
    key = key_for(model, first)
    field = key.removeprefix("max_")  # `max_hp` means the full `hp`, and not what is left of it.
    shape = shapes(model).get(field)
    if shape is None:
        raise Refusal(f"There is no field {quoted(first)}. {hint(key, shapes(model))}")
    if not deeper:
        spent_key = model.SPENT.get(key)
        if spent_key and (raw[spent_key] or key not in model.LASTING):
            left = raw[key] - raw[spent_key]
            return _changes_to_what_is_left(key, spent_key, raw[key], left, shape, typed)
        return {field: new_value(key, shape, raw.get(field), typed)}
    if shape.kind == "table" and len(deeper) == 1:
        table = raw.get(field, {})
        spellings = {folded(name): name for name in table}
        name = spellings.get(folded(deeper[0]), deeper[0])
        return {field: table | {name: new_value(name, shape.item, table.get(name, 0), typed)}}
    if shape.kind != "list" or shape.item.kind != "model" or len(deeper) < 2:
        raise Refusal(f"{quoted('.'.join(path))} is no field. Try a path like armor.Mail.hp.")
    items = list(raw.get(field, ()))
    item_model = shape.item.model
    place = _place_of_item(items, deeper[0], noun=field.removesuffix("s"))
    changes = _changes_at_path(item_model, items[place], deeper[1:], typed)
    items[place] = item_model.overlay(items[place], changes)
    return {field: items}


def _place_of_item(items: list[Raw], word: str, noun: str) -> int:
    """Return the index of the item that a word means, by its number from 1 or by its name."""
    names: list[str] = [item["name"] for item in items]
    number = whole_number(word)
    if number is not None and 1 <= number <= len(items):
        return number - 1
    return names.index(pick(word, names, noun))


def keep_what_is_left(before: M, after: M) -> M:
    """Return the edited model, so that lowering a full value takes only what is over the new one.

    Someone with 6 of 10 health whose maximum is cut to 8 has 6 of 8, and not 4.
    """
    changes: Raw = {}
    old_keys = {spent_key: key for key, spent_key in _spent_keys(before).items()}
    for key, spent_key in _spent_keys(after).items():
        old_full = _value_at(before, old_keys[spent_key])
        new_full = _value_at(after, key)
        spent = getattr(after, spent_key)
        spent_was_not_edited = spent == getattr(before, spent_key)
        if isinstance(old_full, int) and isinstance(new_full, int) and spent_was_not_edited:
            lowered_by = max(0, old_full - new_full)
            changes[spent_key] = max(0, spent - lowered_by)
    for key, shape in shapes(type(after)).items():
        if shape.kind == "list" and shape.item.kind == "model" and shape.item.model.SPENT:
            changes[key] = _keep_what_is_left_of_items(getattr(before, key), getattr(after, key))
    return after.replace(**changes)


def _keep_what_is_left_of_items(before: Sequence[M], after: Sequence[M]) -> tuple[M, ...]:
    """Apply `keeping_what_is_left` to each edited item of a list, against its old namesake."""
    unpaired = list(before)
    edited_places = []
    # Unchanged items are paired first, so that removing one of two alike spares the other.
    for place, item in enumerate(after):
        if item in unpaired:
            unpaired.remove(item)
        else:
            edited_places.append(place)
    items = list(after)
    for place in edited_places:
        for old in unpaired:
            if _value_at(old, "name") == _value_at(items[place], "name"):
                unpaired.remove(old)
                items[place] = keep_what_is_left(old, items[place])
                break
    return tuple(items)


def describe_differences(before: Model, after: Model) -> str:
    """List each figure that an edit changed, old and new: `ws 6 → 7, max 20 → 10`."""
    old, new = dict(_named_figures(before)), dict(_named_figures(after))
    changes = []
    for name in old | new:
        was, now = old.get(name), new.get(name)
        came_with_its_item = OF_AN_ITEM in name and not (name in old and name in new)
        # A full value is not listed if what is left of it changed in just the same way.
        without_max = re.sub(r"\bmax ", "", name)
        rest_changed_alike = (old.get(without_max), new.get(without_max)) == (was, now)
        is_repeat = without_max != name and rest_changed_alike
        if was != now and not came_with_its_item and not is_repeat:
            label = name.replace(OF_AN_ITEM, " ")
            changes.append(f"{label} {format_value(was)} → {format_value(now)}")
    return ", ".join(changes)


def format_value(value: object) -> str:
    """Write a field's value briefly, as the log shows it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
    if value is None or not text:
        return "none"
    return shorten(text)


def _named_figures(model: Model, prefix: str = "") -> Iterator[tuple[str, object]]:
    """Yield everything on a sheet, each under the words that `set` knows it by."""
    spent_keys = _spent_keys(model)
    names_in_use = {*shapes(type(model)), "health", "max"}
    for key, shape in shapes(type(model)).items():
        value = _value_at(model, key)
        if key in spent_keys and isinstance(value, int):
            is_health = spent_keys[key] == "hurt"
            left = value - getattr(model, spent_keys[key])
            yield prefix + ("health" if is_health else key), left
            yield prefix + ("max" if is_health else f"max {key}"), value
        elif isinstance(value, dict):
            for name, item in value.items():
                # Experience points are kept under the names of the figures that they raise.
                is_ambiguous = name in names_in_use or key == "points"
                yield prefix + (f"{name} {key}" if is_ambiguous else name), item
            names_in_use |= value.keys()
        elif isinstance(value, tuple) and shape.item.kind == "model":
            names = [item.name for item in value]
            yield prefix + key, tuple(names)
            for place, item in enumerate(value):
                number = f" {place + 1}" if item.name in names[:place] else ""
                yield from _named_figures(item, f"{prefix}{item.name}{number}{OF_AN_ITEM}")
        elif key not in spent_keys.values():
            yield prefix + key, value


def _value_at(model: Model, key: str) -> object:
    """Return a field's value by the key that people write, which may be its alias."""
    fields = type(model).model_fields
    attribute = next(name for name, info in fields.items() if key == (info.alias or name))
    return getattr(model, attribute)


def _spent_keys(model: Model) -> dict[str, str]:
    """Return, for each full value, the key of the field that counts how much of it is gone."""
    keys = dict(model.SPENT)
    if isinstance(model, Sheet):
        keys[model.health_field] = "hurt"
    return keys
