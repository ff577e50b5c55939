"""Write the fifth edition library: the SRD 5.1's monsters, as names and figures only.

Usage: python rules/make_srd_library.py 5e-SRD-Monsters.json
"""

import sys
from pathlib import Path

from affray_rules.engine.model import Raw, Sheet
from affray_rules.games import game_named
from affray_rules.language.library import Library
from affray_saves.files.toml_writer import format_value
from affray_saves.importing.block import Block, ImportReport, as_text
from affray_saves.importing.run import read_sheets

LIBRARY = Path(__file__).parent / "affray_rules/games/5e/library.toml"
HEADER = """\
# The monsters of the SRD 5.1, as names and figures. Written by rules/make_srd_library.py.
#
# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of
# the Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The
# SRD 5.1 is licensed under the Creative Commons Attribution 4.0 International License (CC-BY-4.0)
# available at https://creativecommons.org/licenses/by/4.0/legalcode.
#
# The figures were converted from the data of 5e-bits (https://github.com/5e-bits/5e-database, MIT
# licence), and the prose was left out.
"""
FRACTIONS = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}


def describe_kind(block: Block) -> str:
    """Return a line with a monster's size, type, challenge rating and speed."""
    size = as_text(block.values.get("size"))
    kind = as_text(block.values.get("type"))
    rating = as_text(block.values.get("challenge_rating"))
    speed = as_text(block.values.get("speed"))
    return f"{size} {kind}, CR {FRACTIONS.get(rating, rating)}, {speed}"


def without_prose(block: Block, sheet: Sheet) -> Raw:
    """Return a monster's entry, with only its kind and the names of what it can do as its text."""
    raw = sheet.to_short_dict()
    played = {"Multiattack", *(attack["name"] for attack in raw.get("attacks", ()))}
    lines = [describe_kind(block)]
    if immunities := as_text(block.values.get("condition_immunities")):
        lines.append(f"Immune: {immunities.lower()}")
    for title, actions in block.sections.items():
        if names := [action.name for action in actions if action.name not in played]:
            lines.append(f"{title}: {', '.join(names)}")
    lines += [guess for guess in block.guesses if "multiattack" in guess]
    return raw | {"text": "\n".join(lines)}


def main(source: Path) -> None:
    report = ImportReport()
    monsters = list(read_sheets(source, Library(game_named("5e")), encoding="", report=report))
    print(*report.lines(), sep="\n")
    if report.skipped:
        sys.exit("The library is not written, since it would lack some monsters.")
    rows = "".join(f"  {format_value(without_prose(block, sheet))},\n" for block, sheet in monsters)
    LIBRARY.write_text(f"{HEADER}combatant = [\n{rows}]\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
