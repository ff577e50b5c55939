"""Write the fifth edition library: the SRD 5.1's monsters, as names and figures only.

Usage: python rules/make_srd_library.py 5e-SRD-Monsters.json
"""

import sys
from pathlib import Path

from affray_rules.engine.model import Raw, Sheet
from affray_rules.games import game_named
from affray_rules.language.library import Library
from affray_saves.files.toml_writer import format_value
from affray_saves.importing.block import Block, Report, words
from affray_saves.importing.run import sheets_in

LIBRARY = Path(__file__).parent / "affray_rules/games/5e/library.toml"
HEAD = """\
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


def without_prose(block: Block, sheet: Sheet) -> Raw:
    """Its text is only its kind, and the names of what it can do."""
    size, kind, rating, speed, immune = (
        words(block.values.get(key))
        for key in ("size", "type", "challenge_rating", "speed", "condition_immunities")
    )
    rating = {"0.125": "1/8", "0.25": "1/4", "0.5": "1/2"}.get(rating, rating)
    raw = sheet.to_short_dict()
    played = {"Multiattack", *(attack["name"] for attack in raw.get("attacks", ()))}
    lines = [f"{size} {kind}, CR {rating}, {speed}", immune and f"Immune: {immune.lower()}"]
    for title, actions in block.sections.items():
        if names := [action.name for action in actions if action.name not in played]:
            lines.append(f"{title}: {', '.join(names)}")
    lines += [guess for guess in block.guesses if "multiattack" in guess]
    return raw | {"text": "\n".join(filter(None, lines))}


def main(source: Path) -> None:
    report = Report()
    found = list(sheets_in(source, Library(game_named("5e")), "", report))
    print(*report.lines(), sep="\n")
    if report.skipped:
        sys.exit("The library is not written, since it would lack some monsters.")
    rows = "".join(f"  {format_value(without_prose(*each))},\n" for each in found)
    LIBRARY.write_text(f"{HEAD}combatant = [\n{rows}]\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
