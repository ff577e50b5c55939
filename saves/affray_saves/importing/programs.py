"""How each program lays out a stat block."""

import json
import re
from typing import Any

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.words import whole_number
from affray_saves.importing.block import ABILITIES, Action, Block, check_size, words

SECTIONS = {
    **dict.fromkeys(("traits", "special_abilities"), "Traits"),
    **{
        f"{kind}actions": f"{kind.replace('_', ' ')}actions".capitalize()
        for kind in ("", "bonus_", "re", "legendary_", "mythic_", "lair_")
    },
}
BOOKKEEPING = {
    *("id", "index", "slug", "url", "route", "version", "path", "updated_at", "last_update_ms"),
    *("image", "image_url", "img_main", "document", "statblock", "layout", "columns", "forms"),
}


def unpacked(value: object) -> object:
    """What JSON inside a string holds."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise Refusal(f"has {quoted(value)} where JSON should be.") from None


def _at(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _snake(table: Raw) -> Raw:
    return {re.sub(r"(?<=[a-z])(?=[A-Z])| ", "_", key).lower(): it for key, it in table.items()}


def block_of(entry: object, note: str = "") -> tuple[str, Block]:
    """The program's name, and the block. `note` is the name of the note that it is from, if any."""
    if not isinstance(entry, dict):
        raise Refusal("is not a stat block.")
    block = Block(_snake(entry))
    if note:
        program = _obsidian(block, note)
    elif "StatBlock" in entry or isinstance(entry.get("HP"), dict):
        program = _improved_initiative(block)
    elif "proficiencies" in entry or isinstance(entry.get("armor_class"), list):
        program = _bits(block)
    else:
        program = _open5e(block)
    values = block.values
    for key, title in SECTIONS.items():
        if actions := [_action(each) for each in _items(values.pop(key, None))]:
            block.sections[title] = actions
    block.values = {key: it for key, it in values.items() if key not in BOOKKEEPING}
    return program, block


def _obsidian(block: Block, note: str) -> str:
    values = block.values
    for key in ("monster", "creature", "extends"):
        if key in values and not values.keys() & {"hp", "hit_dice", "hd"}:
            raise Refusal(f"only points to {quoted(words(values[key]))}, and has no hit points.")
    if not values.get("name"):
        values["name"] = note
        block.guesses.append("It has no name, so it took its note's.")
    scores = [whole_number(words(each)) or 0 for each in _items(values.get("stats"))]
    is_5e = re.search("(?i)5e|^basic( layout)?$", words(values.get("layout", "5e")))
    if is_5e and len(scores) == len(ABILITIES) and min(scores) > 0:
        values |= dict(zip(ABILITIES, values.pop("stats"), strict=True))
    if is_5e and "modifier" in values:
        values["initiative"] = values.pop("modifier")
    return "Fantasy Statblocks"


def _improved_initiative(block: Block) -> str:
    if isinstance(inner := block.values.get("stat_block"), dict):
        own = {key: it for key in ("name", "notes") if (it := block.values.get(key))}
        if block.values.get("current_hp") not in (None, _at(inner, "HP", "Value")):
            block.guesses.append("Its current HP is left out: the library holds full health.")
        block.values = _snake(inner) | own
    values = block.values
    for key in ("hp", "ac"):
        if isinstance(values.get(key), dict):
            figure, notes = words(values[key].get("Value")), words(values[key].get("Notes"))
            values[key] = f"{figure} ({notes.strip('()')})" if notes else figure
    if isinstance(values.get("abilities"), dict):
        values |= _snake(values.pop("abilities"))
    for key in ("saves", "skills"):
        values[key] = {
            words(_at(it, "Name")): _at(it, "Modifier") for it in _items(values.get(key))
        }
    if extra := whole_number(words(values.get("initiative_modifier"))):
        dex = whole_number(words(values.get("dex")))
        values["initiative"] = extra + (0 if dex is None else (dex - 10) // 2)
    values.pop("initiative_modifier", None)
    values["player"] = values.get("player") == "player"
    return "Improved Initiative"


def _bits(block: Block) -> str:
    values = block.values
    if classes := [words(_at(it, "value") or it) for it in _items(values.get("armor_class"))]:
        others = "".join(f" or {each}" for each in classes[1:])
        values["armor_class"] = classes[0] + others
    values["hit_dice"] = values.pop("hit_points_roll", values.get("hit_dice"))
    for each in _items(values.pop("proficiencies", None)):
        kind, _, name = words(_at(each, "proficiency", "name")).rpartition(": ")
        key = "saves" if kind == "Saving Throw" else "skills"
        values[key] = [*_items(values.get(key)), {name: _at(each, "value")}]
    values["condition_immunities"] = [
        _at(each, "name") or each for each in _items(values.get("condition_immunities"))
    ]
    for key in ("damage_resistances", "damage_immunities", "damage_vulnerabilities"):
        values[key] = "; ".join(map(words, _items(values.get(key))))
    return "5e-bits"


def _open5e(block: Block) -> str:
    fields = block.values.get("fields")
    values = block.values = {
        key.removesuffix("_json"): unpacked(it or None) if key.endswith("_json") else it
        for key, it in (fields if isinstance(fields, dict) else block.values).items()
        if not key.startswith("document_")
    }
    check_size(values)
    saves = {ability: values.pop(f"{ability}_save", None) for ability in ABILITIES}
    values.setdefault("saves", saves)
    if "challenge_rating" in values:
        values.pop("cr", None)
    return "Open5e" if "armor_class" in values else "JSON"


def _action(entry: object) -> Action:
    if not isinstance(entry, dict):
        name, *rest = _items(entry) if isinstance(entry, list) and entry else ("", entry)
        return Action(words(name), words(rest))
    raw = _snake(entry)
    name, usage = words(raw.get("name")), raw.get("usage")
    if isinstance(usage, dict):
        usage = {
            "per day": f"{usage.get('times')}/Day",
            "recharge on roll": f"Recharge {usage.get('min_value')}-6".replace("6-6", "6"),
            "recharge after rest": f"Recharges after a {words(usage.get('rest_types'))} rest",
        }.get(words(usage.get("type")), usage)
    if usage and words(usage) not in name:
        name += f" ({words(usage)})"
    choices = _items(_at(raw, "action_options", "from", "options"))
    listed = (_at(choices[0], "items") or choices[0]) if choices else raw.get("actions")
    parts = [(words(_at(it, "action_name")), words(_at(it, "count"))) for it in _items(listed)]
    return Action(
        name,
        words(raw.get("desc") or raw.get("content") or raw.get("description")),
        _figures(raw),
        tuple((part, whole_number(count) or 0) for part, count in parts),
    )


def _figures(action: Raw) -> str:
    groups = [each for each in _items(action.get("damage")) if _at(each, "damage_dice")]
    damage = " plus ".join(
        f"{words(each['damage_dice'])} {words(_at(each, 'damage_type', 'name'))} damage"
        for each in groups
        if "dc" not in each
    )
    if action.get("damage_dice"):
        add = whole_number(words(action.get("damage_bonus"))) or 0
        damage = f"{words(action['damage_dice'])}{f'{add:+}' * bool(add)} damage"
    bonus = whole_number(words(action.get("attack_bonus")))
    return f"{bonus:+} to hit. Hit: {damage}" if bonus and damage else ""
