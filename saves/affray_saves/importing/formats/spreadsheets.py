"""Reading the rows of a spreadsheet that was not made for Affray, and may have any columns."""

import re
from collections.abc import Iterator

from affray_rules.engine.model import Sheet
from affray_rules.errors import quoted
from affray_rules.language.shapes import key_for
from affray_saves.content import rosters
from affray_saves.importing import attack_cells
from affray_saves.importing.block import SECTION_TITLES, Block
from affray_saves.importing.report import ImportReport
from affray_saves.importing.written.passages import passages_in_a_cell

SENTENCE = re.compile(r"[.:](?:</?\w+>|\W){0,6} \w+ \w|<p>")
UNNEEDED = re.compile(r"(?:str|dex|con|int|wis|cha)_mod")  # It follows from the score.


def _name_columns(header: list[str], model: type[Sheet]) -> dict[str, str]:
    """Return each column's heading, by its key. A blank or repeated one gets its number added."""
    headings: dict[str, str] = {}
    for number, heading in enumerate(header, 1):
        key = key_for(model, heading)
        if not key or key in headings:
            numbered = f"{heading} (column {number})".strip()
            headings[numbered] = numbered
        else:
            headings[key] = heading
    return headings


def _restore_initiative_signs(path: str, rows: list[dict[str, str]], report: ImportReport) -> None:
    """Put back the plus signs that a spreadsheet drops, and say how initiative was taken."""
    if rosters.sign_initiative(rows):
        report.remarks.append(f"{path}: {rosters.SIGNED_WARNING}")
    elif any(cells.get("initiative", "").isdigit() for cells in rows):
        report.remarks.append(
            f"{path}: the initiative column has no signs, so its numbers are fixed, not modifiers."
        )


def read_rows(
    path: str, table: rosters.Rows, model: type[Sheet], report: ImportReport
) -> Iterator[tuple[str, Block]]:
    """Yield the place and the block of each combatant's row. The report names the other rows.

    The `table` starts with its header.
    """
    (_, header), *rows = table
    headings = _name_columns(header, model)
    good_rows = []
    for number, row in rows:
        place = f"{path}, line {number}"
        cells = {key: cell for key, cell in zip(headings, row, strict=False) if cell}
        name = cells.get("name", cells.get("from", ""))
        if any(row[len(header) :]):
            report.skip(f"{place} ({quoted(name)})", "has more cells than there are columns.")
        elif "\n" in name:
            report.skip(place, "a name runs over lines. Is a closing quote missing?")
        elif rosters.NOT_A_COMBATANT.fullmatch(name):
            report.skip(f"{place} ({quoted(name)})", "does not look like a combatant.")
        elif row != header:  # Two tables may have been pasted together.
            good_rows.append((place, cells))
    _restore_initiative_signs(path, [cells for _, cells in good_rows], report)
    for place, cells in good_rows:
        cells.pop("count", None)  # A library holds one of each.
        yield place, _make_block(cells, headings)


def _make_block(cells: dict[str, str], headings: dict[str, str]) -> Block:
    """Return a row's block. A cell under a heading such as Traits is cut into its passages."""
    block = Block({}, is_row=True)
    for key, cell in cells.items():
        # The attacks may be in short, and a list of bare names is the library's traits.
        is_prose = key != "attacks" and (attack_cells.is_prose(cell) or SENTENCE.search(cell))
        if key in SECTION_TITLES and is_prose:
            for title, passages in passages_in_a_cell(cell, SECTION_TITLES[key]).items():
                block.sections.setdefault(title, []).extend(passages)
        elif not UNNEEDED.fullmatch(key):
            block.values[headings[key]] = cell
    return block
