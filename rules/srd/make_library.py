"""Write the fifth edition library from the SRD 5.1's figures. README.md here says how."""

import json
import sys
import tomllib
from argparse import ArgumentParser
from pathlib import Path

import checks
import monsters
import spells
import weapons

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.games import game_named
from affray_rules.language.library import Library, written_entries
from affray_saves.files.toml_writer import format_value
from affray_saves.importing.formats.finder import BlockFinder
from affray_saves.importing.report import ImportReport
from affray_saves.importing.sheets import SheetFitter

HERE = Path(__file__).parent
LIBRARY = HERE.parent / "affray_rules/games/5e/library.toml"
HEADER = """\
# The monsters, spells and weapons of the SRD 5.1. Written by rules/srd/make_library.py.
#
# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License (CC-BY-4.0)
# available at https://creativecommons.org/licenses/by/4.0/legalcode.
#
# The figures were converted from the data of 5e-bits (https://github.com/5e-bits/5e-database, MIT
# licence), and the words are Affray's own.
"""
GAME = game_named("5e")


def read_toml(pattern: str) -> Raw:
    """Return the tables of all the files here that match a pattern, as one."""
    documents = [tomllib.loads(path.read_text("utf-8")) for path in sorted(HERE.glob(pattern))]
    return {name: table for document in documents for name, table in document.items()}


def read_json(path: Path) -> list[Raw]:
    records: list[Raw] = json.loads(path.read_text(encoding="utf-8"))
    return records


def make_gear(spell_file: Path, equipment_file: Path, faults: list[str]) -> dict[str, list[Raw]]:
    """Return the entries of every shelf but the monsters', and add to the faults."""
    readings = read_toml("spells/*.toml")
    shelves = read_toml("shared.toml")
    del shelves["colour"]
    shelves["attack"] = [*weapons.make_weapons(read_json(equipment_file)), *shelves["attack"]]
    for record in read_json(spell_file):
        reading = readings.get(record["name"], {})
        entry = spells.make_spell(record, reading)
        try:
            faults += checks.of_spell(record, entry, reading, Library(GAME))
            shelves["spell"].append(entry)
        except Refusal as refusal:
            faults += [f"{record['name']}: {fault}" for fault in str(refusal).splitlines()]
    return shelves


def make_monsters(source: Path, second: Path, library: Library, faults: list[str]) -> list[Raw]:
    """Return the monsters' entries, and add to the faults."""
    readings, colour = read_toml("monsters/*.toml"), read_toml("shared.toml")["colour"]
    records = {record["name"]: record for record in read_json(source)}
    others = {row["fields"]["name"]: row["fields"] for row in read_json(second)}
    faults += [f"{name}: is no monster." for name in readings.keys() - records.keys()]
    report = ImportReport()
    entries = []
    for _, block in BlockFinder(GAME.sheet, "", report).in_path(source):
        sheet = SheetFitter(block, library).make_monster().sheet
        record, reading = records[sheet.name], readings.get(sheet.name, {})
        imported = monsters.plain_part(sheet.to_short_dict())
        monster = monsters.Monster(record, block, imported, reading, library, colour)
        try:
            entries.append(monster.make_entry())
            faults += checks.of_monster(monster, entries[-1], others)
        except Refusal as refusal:
            faults += [f"{sheet.name}: {fault}" for fault in str(refusal).splitlines()]
    faults += [f"{place}: {reason}" for place, reason in report.skipped]
    return entries


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    for name in ("monsters", "spells", "equipment", "open5e"):
        parser.add_argument(name, type=Path, help="a JSON file")
    parser.add_argument("--check", action="store_true", help="list the faults, and write nothing")
    given = parser.parse_args()

    faults: list[str] = []
    shelves = make_gear(given.spells, given.equipment, faults)
    library = Library(GAME, lambda: written_entries(GAME, shelves))
    combatants = make_monsters(given.monsters, given.open5e, library, faults)
    print(*faults, f"{len(faults)} faults", sep="\n")
    if faults or given.check:
        sys.exit(bool(faults))
    text = HEADER
    for shelf, entries in ({"combatant": combatants} | shelves).items():
        spells.name_long_lengths(entries)
        rows = "".join(f"  {format_value(entry)},\n" for entry in entries)
        text += f"{shelf} = [\n{rows}]\n"
    LIBRARY.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
