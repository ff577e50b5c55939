"""What the adapters share: reaching into tables of any shape, and making a block of one."""

import json
import re
from typing import Any

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.words import whole_number
from affray_saves.importing.block import SECTION_TITLES, Block, Passage, as_text
from affray_saves.importing.written.passages import passages_in_a_cell

# The keys that a program keeps for its own use, which say nothing about the monster.
BOOKKEEPING = {
    *("id", "index", "slug", "url", "route", "version", "path", "updated_at", "last_update_ms"),
    *("image", "image_url", "img_main", "document", "statblock", "layout", "columns", "forms"),
    *("key", "bestiary", "mtime", "dice", "render", "roll_jds", "roll-moral", "illustration"),
}
BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])| ")  # In `HitPoints`, or in `Hit points`.


def unpack_json(value: object) -> object:
    """Parse a string as JSON, and return any other value as it is."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise Refusal(f"has {quoted(value)} where JSON should be.") from None


def look_up(value: object, *keys: str) -> Any:
    """Follow these keys down through nested tables, or return None if the way is broken."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def as_list(value: object) -> list[Any]:
    """Return a list as it is, an empty value as an empty list, and any other as a list of one."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def as_table(value: object) -> Raw:
    """Return a table as it is, and an empty one for any other value."""
    return value if isinstance(value, dict) else {}


def as_number(value: object) -> int:
    """Return the whole number that a value holds, or 0 if it holds none."""
    return whole_number(as_text(value)) or 0


def name_of(value: object) -> object:
    """Return the `name` in a table, or any other value as it is."""
    return look_up(value, "name") or value


def with_snake_case_keys(table: Raw) -> Raw:
    return {BETWEEN_WORDS.sub("_", str(key)).lower(): value for key, value in table.items()}


def make_block(values: Raw) -> Block:
    """Return a block of a table whose lists of traits and actions have the usual keys."""
    block = Block({})
    for key, value in values.items():
        title = SECTION_TITLES.get(key)
        is_of_figures = key in ("attacks", "abilities", "features") and not look_up(
            next(iter(as_list(value)), None), "desc"
        )
        if not title or is_of_figures:
            if key not in BOOKKEEPING:
                block.values[key] = value
        elif passages := read_passages(value, title):
            block.sections.setdefault(title, []).extend(passages)
    return block


def read_passages(value: object, title: str) -> list[Passage]:
    """Read a list of traits or actions. Each is a table, a name and its prose, or text."""
    passages = []
    for entry in as_list(value):
        if isinstance(entry, Passage):
            passages.append(entry)
        elif isinstance(entry, list) and entry:
            passages.append(Passage(as_text(entry[0]), as_text(entry[1:])))
        elif isinstance(entry, dict):
            passages.append(_read_table(with_snake_case_keys(entry), entry))
        else:
            passages += passages_in_a_cell(as_text(entry), title).get(title, [])
    return passages


def _read_table(action: Raw, as_written: Raw) -> Passage:
    if len(action) == 1 and not action.keys() & {"name", "desc"}:  # As in `- Bite: +4 to hit`.
        [(name, prose)] = as_written.items()
        return Passage(as_text(name), as_text(prose))
    prose = action.get("desc") or action.get("content") or action.get("description")
    name = as_text(action.get("name"))
    usage = _describe_usage(action.get("usage"))
    return Passage(
        name=name if usage in name else f"{name} ({usage})",
        text=as_text(prose),
        figures=_describe_attack_data(action),
    )


def _describe_usage(usage: object) -> str:
    """Put a limit on an action's use in a stat block's words, such as "Recharge 5-6"."""
    if not isinstance(usage, dict):
        return as_text(usage)
    match as_text(usage.get("type")):
        case "per day":
            return as_text(f"{usage.get('times')}/Day")
        case "recharge on roll":
            return as_text(f"Recharge {usage.get('min_value')}-6".replace("6-6", "6"))
        case "recharge after rest":
            return f"Recharges after a {as_text(usage.get('rest_types'))} rest"
    return as_text(usage)


def _describe_damage_data(action: Raw) -> str:
    """Put an action's damage, as its data gives it, in words. Any behind a save is left out."""
    if action.get("damage_dice"):
        dice = as_text(action["damage_dice"])
        bonus = as_number(action.get("damage_bonus"))
        return f"{dice}{bonus:+} damage" if bonus else f"{dice} damage"
    groups = []
    for group in as_list(action.get("damage")):
        if look_up(group, "damage_dice") and "dc" not in group:
            damage_type = as_text(look_up(group, "damage_type", "name"))
            groups.append(f"{as_text(group['damage_dice'])} {damage_type} damage")
    return " plus ".join(groups)


def _describe_attack_data(action: Raw) -> str:
    """Put an attack's data in a stat block's words, or return nothing if it is incomplete."""
    bonus = as_number(action.get("attack_bonus"))
    damage = _describe_damage_data(action)
    return f"{bonus:+} to hit. Hit: {damage}" if bonus and damage else ""
