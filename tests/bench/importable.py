"""Large files of monsters to import, made by putting the built-in ones back into words."""

import json
from itertools import count, cycle, islice

from affray_rules.games import game_named
from affray_rules.language.library import Library

SCORES = ("str", "dex", "con", "int", "wis", "cha")
AGAIN = "It can repeat the saving throw at the end of each of its turns."


def in_words(part, owner):
    damage = " damage plus ".join(str(part.damage).split(" + ")) + " damage"
    if part.save and part.damage:
        words = (
            f"must make a DC {part.dc} {part.save} saving throw, taking {damage} on a failed save"
        )
        words += ", or half as much damage on a successful one." if part.half else "."
    elif part.save:
        words = f"must succeed on a DC {part.dc} {part.save} saving throw or be {part.condition}."
    else:
        words = f"takes {damage}." if part.damage else f"is {part.condition or 'watched'}."
    words = f"The target {words} {AGAIN if part.save_ends else ''}"
    if part.rolls_to_hit and part.damage:
        words = (
            f"Melee Weapon Attack: +{part.bonus} to hit, reach 5 ft., one target. Hit: {damage}."
        )
    riders = (in_words(rider, owner) for rider in part.then)
    return " ".join([words, *riders, f"The {owner} {part.note}." if part.note else ""]).strip()


def stat_blocks(how_many):
    library = Library(game_named("5e"))
    sheets = [library.entry("combatant", name) for name in library.names("combatant")]
    for number, sheet in islice(zip(count(), cycle(sheets)), how_many):
        owner = sheet.name.split()[-1].lower()
        actions = {attack.name: in_words(attack, owner) for attack in sheet.attacks}
        if sheet.multiattack:
            swings = " and ".join(f"one {name} attack" for name in sheet.multiattack)
            actions["Multiattack"] = f"The {owner} makes {swings}."
        traits = {each.name: f"The {owner} has {each.summary()}." for each in sheet.list_of_traits}
        for name, _, colour in (line.partition(": ") for line in sheet.text.splitlines()[1:]):
            traits[name] = f"The {owner} {colour}."
        if spells := ", ".join(spell.name for spell in sheet.list_of_spells):
            traits["Spellcasting"] = f"Its spell save DC {sheet.dc_of_spells}.\nAt will: {spells}"
        figures = {"Armor Class": sheet.ac, "Hit Points": sheet.hp, "Speed": "30 ft."}
        figures |= {"Damage Immunities": ", ".join(sheet.immune), "Senses": "darkvision 60 ft."}
        figures |= {"Languages": "Common", "Challenge": sheet.rating_as_a_foe}
        scores = {name: getattr(sheet, name) for name in SCORES}
        yield f"{sheet.name} {number}", figures, scores, {"traits": traits, "actions": actions}


def write_json(path, how_many):
    entries = [
        {"name": name, **figures, **scores}
        | {
            key: [{"name": title, "desc": prose} for title, prose in passages.items()]
            for key, passages in sections.items()
        }
        for name, figures, scores, sections in stat_blocks(how_many)
    ]
    path.write_text(json.dumps(entries), "utf-8")
    return path


def write_markdown(path, how_many):
    lines = []
    for name, figures, scores, sections in stat_blocks(how_many):
        lines += [f"## {name}", *(f"**{label}** {it}" for label, it in figures.items() if it)]
        lines += [f"|{'|'.join(scores)}|", f"|{'|'.join(map(str, scores.values()))}|"]
        for key, passages in sections.items():
            lines += [f"### {key}", *(f"***{title}.*** {it}" for title, it in passages.items())]
    path.write_text("\n\n".join(lines), "utf-8")
    return path


WRITERS = {".json": write_json, ".md": write_markdown}
