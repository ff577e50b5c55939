"""Reading the rows of a spreadsheet that was not made for Affray, and may have any columns."""

from collections.abc import Iterator
from pathlib import Path

from affray_rules.engine.model import Sheet
from affray_rules.errors import quoted
from affray_rules.language.shapes import key_for
from affray_saves.content import rosters
from affray_saves.importing.block import Block, ImportReport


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


def _restore_initiative_signs(path: Path, rows: list[dict[str, str]], report: ImportReport) -> None:
    """Put back the plus signs that a spreadsheet drops, and say how initiative was taken."""
    if rosters.sign_initiative(rows):
        report.remarks.append(f"{path}: {rosters.SIGNED_WARNING}")
    elif any(cells.get("initiative", "").isdigit() for cells in rows):
        report.remarks.append(
            f"{path}: the initiative column has no signs, so its numbers are fixed, not modifiers."
        )


def read_rows(
    path: Path, text: str, model: type[Sheet], report: ImportReport
) -> Iterator[tuple[str, Block]]:
    """Yield the place and the block of each combatant's row. The report names the other rows."""
    (_, header), *rows = rosters.from_the_header_on(path, text, model)
    headings = _name_columns(header, model)
    good_rows = []
    for number, row in rows:
        place = f"{path}, line {number}"
        cells = {key: cell for key, cell in zip(headings, row, strict=False) if cell}
        name = cells.get("name", cells.get("from", ""))
        if any(row[len(header) :]):
            report.skipped.append(f"{place}: {quoted(name)} has more cells than there are columns.")
        elif "\n" in name:
            report.skipped.append(f"{place}: a name runs over lines. Is a closing quote missing?")
        elif rosters.NOT_A_COMBATANT.fullmatch(name):
            report.skipped.append(f"{place}: {quoted(name)} does not look like a combatant.")
        elif row != header:  # Two tables may have been pasted together.
            good_rows.append((place, cells))
    _restore_initiative_signs(path, [cells for _, cells in good_rows], report)
    for place, cells in good_rows:
        cells.pop("count", None)  # A library holds one of each.
        yield place, Block({headings[key]: cell for key, cell in cells.items()}, is_row=True)
