"""The monsters of 5e-bits, for the 2014 rules and the 2024 ones."""

from affray_rules.engine.model import Raw
from affray_saves.importing.block import Block, as_text
from affray_saves.importing.formats.tables import (
    as_list,
    as_table,
    look_up,
    make_block,
    name_of,
    with_snake_case_keys,
)


def fits(entry: Raw) -> bool:
    return "proficiencies" in entry or isinstance(entry.get("armor_class"), list)


def read(entry: Raw) -> Block:
    """Flatten the lists in which it keeps armor classes, proficiencies, defences and spells."""
    values = with_snake_case_keys(entry)
    if armor_classes := as_list(values.get("armor_class")):
        values["armor_class"] = " or ".join(
            as_text(look_up(armor, "value") or armor) for armor in armor_classes
        )
    values["hit_dice"] = values.pop("hit_points_roll", values.get("hit_dice"))
    for proficiency in as_list(values.pop("proficiencies", None)):
        label = as_text(look_up(proficiency, "proficiency", "name"))  # Such as "Skill: Stealth".
        kind, _, name = label.rpartition(": ")
        key = "saves" if kind == "Saving Throw" else "skills"
        values[key] = [*as_list(values.get(key)), {name: look_up(proficiency, "value")}]
    values["condition_immunities"] = list(map(name_of, as_list(values.get("condition_immunities"))))
    for key in ("damage_resistances", "damage_immunities", "damage_vulnerabilities"):
        values[key] = "; ".join(map(as_text, as_list(values.get(key))))
    for key in ("special_abilities", "actions", "bonus_actions"):
        values[key] = list(map(_with_its_spells, as_list(values.get(key))))
    return make_block(values)


def _with_its_spells(passage: object) -> object:
    """Add to a passage what only its data has: its list of spells, or the uses of its one spell."""
    words = as_text(look_up(passage, "desc"))
    spells = as_list(look_up(passage, "spellcasting", "spells"))
    if len(spells) == 1 and look_up(spells[0], "usage", "times") and ":" not in words:
        return {"usage": spells[0]["usage"]} | as_table(passage)
    if not words.endswith(":"):
        return passage
    lists: dict[str, list[str]] = {}
    for spell in spells:
        times = look_up(spell, "usage", "times")
        heading = f"{as_text(times)}/Day Each" if times else "At Will"
        level = as_text(look_up(spell, "level"))
        version = f" (level {level})" if level not in ("", "0") else ""
        lists.setdefault(heading, []).append(f"{as_text(name_of(spell))}{version}")
    lines = [f"{heading}: {', '.join(names)}" for heading, names in lists.items()]
    return as_table(passage) | {"desc": "\n".join([words, *lines])}
