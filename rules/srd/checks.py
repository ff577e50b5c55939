"""Checking the library against itself and against its two sources."""

import json
import re
from collections.abc import Iterator
from typing import cast

from monsters import Monster, bare_name

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.model import Raw
from affray_rules.games.from_file.schema.abilities import Effects, Spell
from affray_rules.games.from_file.schema.formula import with_values
from affray_rules.games.from_file.schema.sheet import FileSheet
from affray_rules.language.library import Library

DICE = re.compile(r"\b\d+d\d+")
DC = re.compile(r"DC (?:of )?(\d+)")
LONGEST_SHARED_RUN = 5
"""More words than this in a row, in our text and in the SRD's, would be a borrowed sentence."""
READ_FROM_THE_DATA = ("Multiattack", "Spellcasting", "Innate Spellcasting", "Legendary Resistance")
SAME_IN_BOTH = {"hp": "hit_points", "ac": "armor_class", "str": "strength", "dex": "dexterity"}
SAME_IN_BOTH |= {"con": "constitution", "int": "intelligence", "wis": "wisdom", "cha": "charisma"}


def _figures_in(text: str) -> set[str]:
    return {*DICE.findall(text), *(f"DC {dc}" for dc in DC.findall(text))}


def _runs_of_words(text: str) -> set[str]:
    words = re.findall(r"[a-z']+", text.lower())
    starts = range(len(words) - LONGEST_SHARED_RUN)
    return {" ".join(words[start : start + LONGEST_SHARED_RUN + 1]) for start in starts}


def _borrowed(ours: list[str], theirs: str) -> Iterator[str]:
    their_runs = _runs_of_words(theirs)
    for text in ours:
        if shared := _runs_of_words(text) & their_runs:
            yield f'"{min(shared)}" is the SRD\'s wording.'


def _words_of(abilities: list[Effects]) -> list[str]:
    parts = (part for ability in abilities for part in ability.parts())
    return [text for p in parts for text in (p.note, p.about, getattr(p, "only_when", ""))]


def of_spell(record: Raw, entry: Raw, reading: Raw, library: Library) -> list[str]:
    """Return a spell's faults, or refuse if no sheet could hold it."""
    sheet = cast("FileSheet", library.read(library.game.sheet, {"name": "?", "spells": [entry]}))
    [spell] = sheet.list_of_spells
    prose = " ".join(record["desc"])
    faults = list(_borrowed(_words_of([spell]), prose))
    if not (spell.has_effects or spell.note):
        faults.append("is a bare name.")
    lowest = with_values(spell, {"slot": spell.level, "caster_level": 1, "spell_modifier": 0})
    if not spell.level:
        prose = prose.partition("increases by")[0]
    missing = _figures_in(prose) - _figures_in(lowest.summary()) - set(reading.get("left_out", ()))
    faults += [f"leaves out {figure}." for figure in sorted(missing)]
    if "differs" not in reading:
        faults += _differences_from_tables(record, spell)
    return [f"{spell.name}: {fault}" for fault in faults]


def _differences_from_tables(record: Raw, spell: Spell) -> Iterator[str]:
    """Compare a spell's dice at each level, and its save, with those that the data lists."""
    damage = record.get("damage", {})
    tables = [
        ("slot", damage.get("damage_at_slot_level", {})),
        ("slot", record.get("heal_at_slot_level", {})),
        ("caster_level", damage.get("damage_at_character_level", {})),
    ]
    for name, table in tables:
        for level, dice in table.items():
            values = {"slot": spell.level, "caster_level": 1, "spell_modifier": 0}
            summary = with_values(spell, values | {name: int(level)}).summary()
            if not _figures_in(dice) <= _figures_in(summary):
                yield f"the data has {dice} at {name} {level}."
    if (save := record.get("dc", {}).get("dc_type", {}).get("name")) and (
        save not in spell.summary()
    ):
        yield f"the data has a {save} save."


def of_monster(monster: Monster, entry: Raw, others: dict[str, Raw]) -> list[str]:
    """Return a monster's faults, or refuse if its sheet cannot be read."""
    library = monster.library
    sheet = cast("FileSheet", library.read(library.game.sheet, entry))
    abilities: list[Effects] = [*sheet.attacks, *sheet.list_of_traits]
    prose = " ".join(passage["desc"] for passage in monster.passages)
    ours = " ".join([sheet.text, f"DC {sheet.dc_of_spells}", *(a.summary() for a in abilities)])
    our_figures = _figures_in(ours)
    if not any("DC" in p["desc"] for p in monster.passages if "spellcasting" in p):
        our_figures = _figures_in(ours.replace(f"DC {sheet.dc_of_spells}", "", 1))

    faults = list(_borrowed([*sheet.text.splitlines(), *_words_of(abilities)], prose))
    faults += [f"{a.name} is a bare name." for a in abilities if not a.summary()]
    faults += _passages_unaccounted_for(monster, sheet)
    left_out = set(monster.reading.get("left_out", ()))
    faults += [f"leaves out {each}." for each in _figures_in(prose) - our_figures - left_out]
    differences = {
        figure: f"has {figure}, which 5e-bits has not."
        for figure in our_figures - _figures_in(prose)
    }
    if sheet.hit_dice and int(parse_dice(str(sheet.hit_dice)).mean()) != sheet.hp:
        differences["hit_dice"] = f"has {sheet.hp} HP, from {sheet.hit_dice}."
    if other := others.get(sheet.name) or others.get(sheet.name.partition(",")[0]):
        differences |= _differences_from_open5e(sheet, our_figures, other)
    explained = monster.reading.get("differs", {})
    faults += [fault for what, fault in differences.items() if what not in explained]
    return [f"{sheet.name}: {fault}" for fault in faults]


def _passages_unaccounted_for(monster: Monster, sheet: FileSheet) -> Iterator[str]:
    """Find the traits and actions that are neither played, nor reminded, nor colour."""
    names = [each.name for each in (*sheet.attacks, *sheet.list_of_traits)]
    names += [line.partition(":")[0] for line in sheet.text.splitlines()]
    known = {*READ_FROM_THE_DATA, *monster.reading.get("covers", ())}
    known |= {bare_name({"name": name}) for name in names}
    for name in map(bare_name, monster.passages):
        if name not in known:
            yield f"says nothing of {name}."


def _differences_from_open5e(sheet: FileSheet, figures: set[str], other: Raw) -> dict[str, str]:
    raw = sheet.to_dict()
    differences = {
        key: f"has {key} {raw[key]}, and Open5e {other[theirs]}."
        for key, theirs in SAME_IN_BOTH.items()
        if raw[key] != other[theirs]
    }
    for figure in figures - _figures_in(json.dumps(other)):
        differences[figure] = f"has {figure}, which Open5e has not."
    return differences
