"""Turning each program's own layout of a stat block into a `Block`."""

import json
import re
from typing import Any

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.words import whole_number
from affray_saves.importing.block import ABILITIES, Block, Passage, as_text, refuse_if_too_large
from affray_saves.importing.figures import ability_modifier

SECTION_TITLES = {
    "traits": "Traits",
    "special_abilities": "Traits",
    "actions": "Actions",
    "bonus_actions": "Bonus actions",
    "reactions": "Reactions",
    "legendary_actions": "Legendary actions",
    "mythic_actions": "Mythic actions",
    "lair_actions": "Lair actions",
}
# The keys that a program keeps for its own use, which say nothing about the monster.
BOOKKEEPING = {
    *("id", "index", "slug", "url", "route", "version", "path", "updated_at", "last_update_ms"),
    *("image", "image_url", "img_main", "document", "statblock", "layout", "columns", "forms"),
}
BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z])| ")  # In `HitPoints`, or in `Hit points`.
FIFTH_EDITION_LAYOUT = re.compile("(?i)5e|^basic( layout)?$")


def unpack_json(value: object) -> object:
    """Parse a string as JSON, and return any other value as it is."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise Refusal(f"has {quoted(value)} where JSON should be.") from None


def _look_up(value: object, *keys: str) -> Any:
    """Follow these keys down through nested tables, or return None if the way is broken."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _as_list(value: object) -> list[Any]:
    """Return a list as it is, an empty value as an empty list, and any other as a list of one."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def _as_number(value: object) -> int:
    """Return the whole number that a value holds, or 0 if it holds none."""
    number = whole_number(as_text(value))
    return 0 if number is None else number


def _first_given(*values: Any) -> Any:
    """Return the first of these values that is not empty, or else the last of them."""
    return next((value for value in values if value), values[-1])


def _with_snake_case_keys(table: Raw) -> Raw:
    return {BETWEEN_WORDS.sub("_", key).lower(): value for key, value in table.items()}


def read_block(entry: object, note_name: str = "") -> tuple[str, Block]:
    """Return the name of the program that wrote an entry, and the entry as a block.

    `note_name` is that of the Obsidian note that the entry is from, if it is from one.
    """
    if not isinstance(entry, dict):
        raise Refusal("is not a stat block.")
    block = Block(_with_snake_case_keys(entry))
    if note_name:
        _convert_fantasy_statblocks(block, note_name)
        program = "Fantasy Statblocks"
    elif "StatBlock" in entry or isinstance(entry.get("HP"), dict):
        _convert_improved_initiative(block)
        program = "Improved Initiative"
    elif "proficiencies" in entry or isinstance(entry.get("armor_class"), list):
        _convert_5e_bits(block)
        program = "5e-bits"
    else:
        _convert_open5e(block)
        program = "Open5e" if "armor_class" in block.values else "JSON"
    for key, title in SECTION_TITLES.items():
        if items := _as_list(block.values.pop(key, None)):
            block.sections[title] = [_read_passage(item) for item in items]
    block.values = {key: value for key, value in block.values.items() if key not in BOOKKEEPING}
    return program, block


def _convert_fantasy_statblocks(block: Block, note_name: str) -> None:
    """Give a note's block a name if it has none, and spell out its list of ability scores."""
    values = block.values
    has_hit_points = any(key in values for key in ("hp", "hit_dice", "hd"))
    for key in ("monster", "creature", "extends"):
        if key in values and not has_hit_points:
            raise Refusal(f"only points to {quoted(as_text(values[key]))}, and has no hit points.")
    if not values.get("name"):
        values["name"] = note_name
        block.guesses.append("It has no name, so it took its note's.")
    if not FIFTH_EDITION_LAYOUT.search(as_text(values.get("layout", "5e"))):
        return
    scores = [_as_number(score) for score in _as_list(values.get("stats"))]
    if len(scores) == len(ABILITIES) and min(scores) > 0:
        values.update(zip(ABILITIES, values.pop("stats"), strict=True))
    if "modifier" in values:
        values["initiative"] = values.pop("modifier")


def _unwrap_character(block: Block) -> None:
    """Replace an Improved Initiative character by its stat block, keeping its name and notes."""
    character = block.values
    stat_block = character["stat_block"]
    if character.get("current_hp") not in (None, _look_up(stat_block, "HP", "Value")):
        block.guesses.append("Its current HP is left out: the library holds full health.")
    block.values = _with_snake_case_keys(stat_block)
    for key in ("name", "notes"):
        if character.get(key):
            block.values[key] = character[key]


def _convert_improved_initiative(block: Block) -> None:
    """Flatten the tables in which Improved Initiative keeps its figures."""
    if isinstance(block.values.get("stat_block"), dict):
        _unwrap_character(block)
    values = block.values
    for key in ("hp", "ac"):
        if isinstance(values.get(key), dict):
            figure = as_text(values[key].get("Value"))
            notes = as_text(values[key].get("Notes"))
            values[key] = f"{figure} ({notes.strip('()')})" if notes else figure
    if isinstance(values.get("abilities"), dict):
        values |= _with_snake_case_keys(values.pop("abilities"))
    for key in ("saves", "skills"):
        values[key] = {
            as_text(_look_up(bonus, "Name")): _look_up(bonus, "Modifier")
            for bonus in _as_list(values.get(key))
        }
    # Its initiative modifier is only what is added on top of Dexterity's.
    if initiative := _as_number(values.pop("initiative_modifier", None)):
        dexterity = whole_number(as_text(values.get("dex")))
        if dexterity is not None:
            initiative += ability_modifier(dexterity)
        values["initiative"] = initiative
    values["player"] = values.get("player") == "player"


def _convert_5e_bits(block: Block) -> None:
    """Flatten the lists in which 5e-bits keeps armor classes, proficiencies and defences."""
    values = block.values
    if armor_classes := _as_list(values.get("armor_class")):
        values["armor_class"] = " or ".join(
            as_text(_first_given(_look_up(armor, "value"), armor)) for armor in armor_classes
        )
    values["hit_dice"] = values.pop("hit_points_roll", values.get("hit_dice"))
    for proficiency in _as_list(values.pop("proficiencies", None)):
        label = as_text(_look_up(proficiency, "proficiency", "name"))  # Such as "Skill: Stealth".
        kind, _, name = label.rpartition(": ")
        key = "saves" if kind == "Saving Throw" else "skills"
        values[key] = [*_as_list(values.get(key)), {name: _look_up(proficiency, "value")}]
    values["condition_immunities"] = [
        _first_given(_look_up(condition, "name"), condition)
        for condition in _as_list(values.get("condition_immunities"))
    ]
    for key in ("damage_resistances", "damage_immunities", "damage_vulnerabilities"):
        values[key] = "; ".join(map(as_text, _as_list(values.get(key))))


def _convert_open5e(block: Block) -> None:
    """Unpack an entry of Open5e's API or of its data files. Any other JSON is read so too."""
    fields = block.values.get("fields")  # The data files keep everything under this key.
    if not isinstance(fields, dict):
        fields = block.values
    values: Raw = {}
    for key, value in fields.items():
        if key.startswith("document_"):
            continue
        if key.endswith("_json"):
            values[key.removesuffix("_json")] = unpack_json(value) if value else None
        else:
            values[key] = value
    refuse_if_too_large(values)
    saves = {ability: values.pop(f"{ability}_save", None) for ability in ABILITIES}
    values.setdefault("saves", saves)
    if "challenge_rating" in values:
        values.pop("cr", None)
    block.values = values


def _read_passage(entry: object) -> Passage:
    """Read a trait or an action, which is a table, a list that starts with its name, or text."""
    if isinstance(entry, list) and entry:
        name, *rest = entry
        return Passage(as_text(name), as_text(rest))
    if not isinstance(entry, dict):
        return Passage("", as_text(entry))
    action = _with_snake_case_keys(entry)
    prose = _first_given(action.get("desc"), action.get("content"), action.get("description"))
    return Passage(
        name=_name_with_usage(action),
        text=as_text(prose),
        figures=_describe_attack_data(action),
        parts=_read_multiattack_parts(action),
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


def _name_with_usage(action: Raw) -> str:
    """Return an action's name, with any limit on its use after it in brackets."""
    name = as_text(action.get("name"))
    if not action.get("usage"):
        return name
    usage = _describe_usage(action["usage"])
    return name if usage in name else f"{name} ({usage})"


def _read_multiattack_parts(action: Raw) -> tuple[tuple[str, int], ...]:
    """Return the name and count of each attack that a multiattack lists, in its first choice."""
    if choices := _as_list(_look_up(action, "action_options", "from", "options")):
        parts = _first_given(_look_up(choices[0], "items"), choices[0])
    else:
        parts = action.get("actions")
    return tuple(
        (as_text(_look_up(part, "action_name")), _as_number(_look_up(part, "count")))
        for part in _as_list(parts)
    )


def _describe_damage_data(action: Raw) -> str:
    """Put an action's damage, as its data gives it, in words. Any behind a save is left out."""
    if action.get("damage_dice"):
        dice = as_text(action["damage_dice"])
        bonus = _as_number(action.get("damage_bonus"))
        return f"{dice}{bonus:+} damage" if bonus else f"{dice} damage"
    groups = []
    for group in _as_list(action.get("damage")):
        if _look_up(group, "damage_dice") and "dc" not in group:
            damage_type = as_text(_look_up(group, "damage_type", "name"))
            groups.append(f"{as_text(group['damage_dice'])} {damage_type} damage")
    return " plus ".join(groups)


def _describe_attack_data(action: Raw) -> str:
    """Put an attack's data in a stat block's words, or return nothing if it is incomplete."""
    bonus = _as_number(action.get("attack_bonus"))
    damage = _describe_damage_data(action)
    return f"{bonus:+} to hit. Hit: {damage}" if bonus and damage else ""
