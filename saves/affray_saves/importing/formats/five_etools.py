"""The monsters of 5etools, whose prose is full of tags such as `{@hit 3}`."""

import re

from affray_rules.engine.model import Raw
from affray_saves.importing.block import ABILITIES, Block, Passage, as_text
from affray_saves.importing.figures import ability_modifier, proficiency_at
from affray_saves.importing.formats.tables import as_list, as_number, as_table, look_up, make_block

TAG = re.compile(r"\{@(\w++) ?([^{}]*+)\}")
MOST_NESTED_TAGS = 5
SIZE_BY_LETTER = {
    "T": "Tiny",
    "S": "Small",
    "M": "Medium",
    "L": "Large",
    "H": "Huge",
    "G": "Gargantuan",
}
LIST_BY_KEY = {
    "trait": "traits",
    "action": "actions",
    "bonus": "bonus_actions",
    "reaction": "reactions",
    "legendary": "legendary_actions",
    "mythic": "mythic_actions",
}
DEFENCES = {
    "resist": "damage_resistances",
    "immune": "damage_immunities",
    "vulnerable": "damage_vulnerabilities",
    "conditionImmune": "condition_immunities",
}
WORDS_BY_TAG = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
    "hitYourSpellAttack": "its spell attack modifier",
}
ORDINALS = {"1": "First ", "2": "Second ", "3": "Third "}
SPELLS_BY_PERIOD = {"daily": "day", "rest": "rest", "restLong": "long rest"}


def fits(entry: Raw) -> bool:
    has_its_lists = any(
        look_up(next(iter(as_list(entry.get(key))), None), "entries") for key in LIST_BY_KEY
    )
    has_its_hp = bool(as_table(entry.get("hp")).keys() & {"average", "formula", "special"})
    return has_its_hp or has_its_lists or "_copy" in entry


def read(entry: Raw) -> Block:
    """Put its figures and its tagged prose in a stat block's usual words."""
    values: Raw = {key: entry.get(key) for key in ("name", "source", "senses", "languages")}
    values |= {name: entry.get(name[:3]) for name in ABILITIES}
    values |= {"saves": entry.get("save"), "skills": entry.get("skill")}
    values["size"] = " or ".join(
        SIZE_BY_LETTER.get(as_text(s), as_text(s)) for s in as_list(entry.get("size"))
    )
    values["type"] = look_up(entry, "type", "type") or entry.get("type")
    values["cr"] = look_up(entry, "cr", "cr") or entry.get("cr")
    values["ac"] = " or ".join(map(_describe_armor, as_list(entry.get("ac"))))
    values["hp"] = look_up(entry, "hp", "average") or look_up(entry, "hp", "special")
    values["hit_dice"] = look_up(entry, "hp", "formula")
    values["speed"] = _in_words(as_text(entry.get("speed")))
    values["passive Perception"] = entry.get("passive")
    values["initiative"] = _initiative(entry)
    values |= {ours: _describe_defences(entry.get(key), key) for key, ours in DEFENCES.items()}
    for key, ours in LIST_BY_KEY.items():
        values[ours] = [
            Passage(_prose(look_up(each, "name")), _prose(look_up(each, "entries") or each))
            for each in as_list(entry.get(key))
        ]
    for casting in map(as_table, as_list(entry.get("spellcasting"))):
        ours = LIST_BY_KEY.get(as_text(casting.get("displayAs")), "traits")
        values[ours].append(Passage(_prose(casting.get("name")), _describe_casting(casting)))
    if values["legendary_actions"]:
        uses = as_text(entry.get("legendaryActions", 3))  # It leaves out the usual number.
        values["legendary"] = _prose(entry.get("legendaryHeader")) or f"{uses} legendary actions"
    block = make_block(values)
    block.base = as_text(look_up(entry, "_copy", "name"))
    if as_table(entry.get("_copy")).keys() & {"_mod", "_templates", "_trait"}:
        block.guesses.append("Its changes under _copy are not read, so it has the original's.")
    if "legendaryGroup" in entry:
        block.guesses.append("Its lair actions are kept apart by 5etools, and are not read.")
    return block


def _describe_armor(armor: object) -> str:
    if not isinstance(armor, dict):
        return as_text(armor)
    remark = _in_words(as_text([armor.get("from"), armor.get("condition")]))
    figure = as_text(armor.get("ac", armor.get("special")))
    return f"{figure} ({remark})" if remark else figure


def _initiative(entry: Raw) -> int | None:
    """Return its bonus to initiative, which may be given as so many times its proficiency."""
    given = entry.get("initiative")
    if not isinstance(given, dict):
        return None if given is None else as_number(given)
    if "initiative" in given:
        return as_number(given["initiative"])
    rating = as_number(look_up(entry, "cr", "cr") or entry.get("cr"))
    dexterity = ability_modifier(as_number(entry.get("dex")) or 10)
    return dexterity + proficiency_at(rating) * as_number(given.get("proficiency"))


def _describe_defences(value: object, key: str) -> str:
    """Put a list of types in words. A table in it has some types with a note, or just words."""
    clauses = []
    for item in as_list(value):
        if isinstance(item, dict):
            kinds = as_text(item.get(key, item.get("special")))
            item = " ".join(
                filter(None, map(as_text, (item.get("preNote"), kinds, item.get("note"))))
            )
        clauses.append(as_text(item))
    return "; ".join(clauses)


def _describe_casting(casting: Raw) -> str:
    lists = {"At will": casting.get("will")}
    for key, period in SPELLS_BY_PERIOD.items():
        for uses, names in as_table(casting.get(key)).items():
            lists[f"{uses.removesuffix('e')}/{period}{' each' * uses.endswith('e')}"] = names
    for level, shelf in as_table(casting.get("spells")).items():
        slots = as_text(look_up(shelf, "slots"))
        heading = f"Level {level} ({slots} slots)" if slots else f"Level {level}"
        lists["Cantrips" if level == "0" else heading] = look_up(shelf, "spells")
    lines = [
        f"{heading}: {', '.join(_prose(name) for name in as_list(names))}"
        for heading, names in lists.items()
        if names
    ]
    footer = _prose(casting.get("footerEntries"))
    return "\n".join([_prose(casting.get("headerEntries")), *lines, footer]).strip()


def _prose(entries: object) -> str:
    """Return entries as paragraphs. A table among them is a list, or a named item of one."""
    if isinstance(entries, list):
        return "\n".join(map(_prose, entries))
    if not isinstance(entries, dict):
        return _in_words(as_text(entries))
    inner = entries.get("entries") or entries.get("items") or entries.get("entry")
    words = _prose(inner if inner else as_text(entries.get("rows")))
    name = _prose(entries.get("name")).rstrip(".:")
    return f"{name}. {words}" if name else words


def _in_words(text: str) -> str:
    for _ in range(MOST_NESTED_TAGS):
        text = TAG.sub(lambda tag: _words_of_tag(tag[1], tag[2]), text)
    return text


def _words_of_tag(tag: str, body: str) -> str:
    """Return what a tag shows. Its body is a value, a source and any other words, between bars."""
    value, *others = body.split("|")
    if tag in WORDS_BY_TAG:
        return WORDS_BY_TAG[tag]
    match tag:
        case "atk" | "atkr":
            reach = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in value)
            if tag == "atkr":
                return f"{reach} Attack Roll:"
            return f"{reach} {'Spell' if 's' in value else 'Weapon'} Attack:"
        case "hit":
            return value if value.startswith(("+", "-")) else f"+{value}"
        case "dc":
            return f"DC {value}"
        case "recharge":
            return "(Recharge 6)" if value in ("", "6") else f"(Recharge {value}-6)"
        case "actSave":
            name = next((name for name in ABILITIES if name.startswith(value)), value)
            return f"{name.title()} Saving Throw:"
        case "actSaveFail":
            return f"{ORDINALS.get(value, '')}Failure:"
        case "actSaveFailBy":
            return f"Failure by {value} or More:"
        case "damage" | "dice" | "spell":
            return value
    return others[-1] if len(others) > 1 and others[-1] else value
