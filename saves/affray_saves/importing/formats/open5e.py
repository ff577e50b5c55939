"""The monsters of Open5e, from the API or the data files of either version."""

from collections.abc import Iterator

from affray_rules.engine.model import Raw
from affray_saves.importing.block import ABILITIES, Block, as_text, refuse_if_too_large
from affray_saves.importing.formats.tables import (
    as_list,
    as_number,
    as_table,
    look_up,
    make_block,
    name_of,
    unpack_json,
    with_snake_case_keys,
)

MODEL = "api_v2.creature"
"""Each row in the data files of version 2 has a `model` that starts so."""
LIST_BY_ACTION_TYPE = {
    "BONUS_ACTION": "bonus_actions",
    "REACTION": "reactions",
    "LEGENDARY_ACTION": "legendary_actions",
    "LAIR_ACTION": "lair_actions",
}
DEFENCES = ("damage_immunities", "damage_resistances", "damage_vulnerabilities")
AS_THEY_ARE = ("name", "alignment", "armor_class", "hit_points", "hit_dice", "traits")
SPEEDS = ("walk", "fly", "swim", "climb", "burrow")
SENSES = ("blindsight", "darkvision", "tremorsense", "truesight")
PHYSICAL = "bludgeoning, piercing, and slashing from nonmagical attacks"


def read_version_1(entry: Raw) -> Block:
    """Unpack an entry of the first version. JSON from no known program is read so too."""
    fields = as_table(entry.get("fields")) or with_snake_case_keys(entry)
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
    return make_block(values)


def is_a_row(entry: object) -> bool:
    """Say whether an entry is from the data files of version 2, and has to be joined to others."""
    return as_text(look_up(entry, "model")).startswith(MODEL)


def join_rows(rows: list[Raw]) -> Iterator[Raw]:
    """Yield each creature of the data files, with its actions and traits nested as in the API."""
    children: dict[tuple[str, str], list[Raw]] = {}
    for row in rows:
        fields = as_table(row.get("fields")) | {"key": as_text(row.get("pk"))}
        kind = as_text(row["model"]).removeprefix(MODEL)
        children.setdefault((kind, as_text(fields.get("parent"))), []).append(fields)
    for creature in children.get(("", ""), ()):
        actions = [
            action | {"attacks": children.get(("actionattack", action["key"]), [])}
            for action in children.get(("action", creature["key"]), ())
        ]
        yield creature | {"actions": actions, "traits": children.get(("trait", creature["key"]))}


def fits_version_2(entry: Raw) -> bool:
    has_its_scores = entry.keys() & {"ability_scores", "ability_score_strength"}
    return bool(has_its_scores) and {"armor_class", "hit_points"} <= entry.keys()


def read_version_2(entry: Raw) -> Block:
    """Read a creature of version 2. The API nests figures that the data files keep flat."""
    flat = entry | as_table(entry.get("resistances_and_immunities")) | as_table(entry.get("speed"))
    values: Raw = {key: flat.get(key) for key in AS_THEY_ARE}
    values |= {key: name_of(flat.get(key)) for key in ("size", "type")}
    values |= _group(entry, "ability_scores", "ability_score_")
    values["saves"] = _group(entry, "saving_throws", "saving_throw_")
    values["skills"] = _group(entry, "skill_bonuses", "skill_bonus_")
    rating = as_text(flat.get("challenge_rating"))
    values["cr"] = rating.rstrip("0").rstrip(".") if "." in rating else rating
    values["initiative"] = flat.get("initiative_bonus") or None  # It has 0 for "not given".
    values["speed"] = {key: flat.get(key) or None for key in SPEEDS}
    values["senses"] = {key: flat.get(f"{key}_range") or None for key in SENSES}
    values["senses"]["passive Perception"] = flat.get("passive_perception")
    values["languages"] = flat.get("languages_desc") or look_up(flat, "languages", "as_string")
    for key in (*DEFENCES, "condition_immunities"):
        names = as_text(list(map(name_of, as_list(flat.get(key)))))
        values[key] = as_text(flat.get(f"{key}_display")) or names
    for key, flag in (("damage_immunities", "immunity"), ("damage_resistances", "resistance")):
        if flat.get(f"nonmagical_attack_{flag}") and "nonmagical" not in values[key]:
            others = [kind for kind in values[key].split(", ") if kind.lower() not in PHYSICAL]
            values[key] = "; ".join([*others, PHYSICAL])
    actions = list(map(as_table, as_list(entry.get("actions"))))
    for action in sorted(actions, key=lambda each: as_number(each.get("order_in_statblock"))):
        key = LIST_BY_ACTION_TYPE.get(as_text(action.get("action_type")), "actions")
        values.setdefault(key, []).append(_as_a_passage(action, key))
    return make_block(values)


def _group(entry: Raw, nested: str, prefix: str) -> Raw:
    """Return a group of figures, which is nested under one key or else has a key for each."""
    flat = {key.removeprefix(prefix): entry[key] for key in entry if key.startswith(prefix)}
    return as_table(entry.get(nested)) or flat


def _as_a_passage(action: Raw, key: str) -> Raw:
    """Return an action with its limits in its name, as a book has them."""
    kind = look_up(action, "usage_limits", "type") or action.get("uses_type")
    number = as_number(look_up(action, "usage_limits", "param") or action.get("uses_param"))
    limits = [as_text(action.get("limited_to_form"))]
    if kind == "PER_DAY":
        limits.append(f"{number or 1}/Day")
    elif kind and number:
        limits.append("Recharge 6" if number == 6 else f"Recharge {number}-6")
    elif kind:
        limits.append("Recharges after a Short or Long Rest")
    cost = as_number(action.get("legendary_action_cost"))
    if key == "legendary_actions" and cost > 1:
        limits.append(f"Costs {cost} Actions")
    name = as_text(action.get("name"))
    limits = [limit for limit in limits if limit and limit[:8].lower() not in name.lower()]
    passage = {"name": f"{name} ({'; '.join(limits)})" if limits else name}
    attack = as_table(next(iter(as_list(action.get("attacks"))), None))
    if attack.get("damage_die_count"):  # Its types of damage are often wrong, so they are left out.
        dice = as_text(attack["damage_die_count"]) + as_text(attack.get("damage_die_type")).lower()
        passage |= {"attack_bonus": as_text(attack.get("to_hit_mod")), "damage_dice": dice}
        passage["damage_bonus"] = as_text(attack.get("damage_bonus"))
    return passage | {"desc": as_text(action.get("desc"))}
