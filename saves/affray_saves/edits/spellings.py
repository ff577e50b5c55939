"""Setting a key of a user's table under the spelling that they gave it, such as `Armour`."""

from affray_rules.engine.model import Model, Raw
from affray_rules.language.shapes import key_for


def spelling_of(table: Raw, key: str, model: type[Model] = Model) -> str:
    """Return the key as this table spells it, or unchanged if the table lacks it."""
    return next((written for written in table if key_for(model, written) == key), key)


def with_key(table: Raw, key: str, value: object, model: type[Model] = Model) -> Raw:
    """Return a copy of the table with this key set, or without the key if the value is None."""
    key = spelling_of(table, key, model)
    if value is None:
        return {other: kept for other, kept in table.items() if other != key}
    return table | {key: value}
