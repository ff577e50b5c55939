"""The creatures and characters of Improved Initiative."""

import re

from affray_rules.engine.model import Raw
from affray_rules.words import whole_number
from affray_saves.importing.block import Block, as_text
from affray_saves.importing.figures import ability_modifier
from affray_saves.importing.formats.tables import (
    as_list,
    as_number,
    look_up,
    make_block,
    with_snake_case_keys,
)

# The keys under which its export of everything has the stat blocks.
EXPORTED_KEY = re.compile(r"(?:ImprovedInitiative\.)?(?:Creatures|PersistentCharacters)\..+")


def fits(entry: Raw) -> bool:
    return "StatBlock" in entry or isinstance(entry.get("HP"), dict)


def read(entry: Raw) -> Block:
    """Flatten the tables in which it keeps its figures. A character keeps their name and notes."""
    values = with_snake_case_keys(entry)
    is_hurt = False
    if isinstance(stat_block := values.get("stat_block"), dict):
        is_hurt = values.get("current_hp") not in (None, look_up(stat_block, "HP", "Value"))
        own = {key: values[key] for key in ("name", "notes") if values.get(key)}
        values = with_snake_case_keys(stat_block) | own
    for key in ("hp", "ac"):
        if isinstance(values.get(key), dict):
            figure = as_text(values[key].get("Value"))
            notes = as_text(values[key].get("Notes"))
            values[key] = f"{figure} ({notes.strip('()')})" if notes else figure
    if isinstance(values.get("abilities"), dict):
        values |= with_snake_case_keys(values.pop("abilities"))
    for key in ("saves", "skills"):
        values[key] = {
            as_text(look_up(bonus, "Name")): look_up(bonus, "Modifier")
            for bonus in as_list(values.get(key))
        }
    # Its initiative modifier is only what is added on top of Dexterity's.
    if initiative := as_number(values.pop("initiative_modifier", None)):
        dexterity = whole_number(as_text(values.get("dex")))
        if dexterity is not None:
            initiative += ability_modifier(dexterity)
        values["initiative"] = initiative
    values["player"] = values.get("player") == "player"
    block = make_block(values)
    if is_hurt:
        block.guesses.append("Its current HP is left out: the library holds full health.")
    return block
