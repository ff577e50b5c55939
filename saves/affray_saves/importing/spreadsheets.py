"""The rows of a spreadsheet that was not made for Affray, and may have any columns."""

from collections.abc import Iterator
from pathlib import Path

from affray_rules.engine.model import Sheet
from affray_rules.errors import quoted
from affray_rules.language.shapes import key_for
from affray_saves.content import rosters
from affray_saves.importing.block import Block, Report


def rows_of(
    path: Path, text: str, model: type[Sheet], report: Report
) -> Iterator[tuple[str, Block]]:
    (_, header), *rows = rosters.from_the_header_on(path, text, model)
    columns: dict[str, str] = {}  # The heading of each, by its key.
    for number, cell in enumerate(header, 1):
        key = key_for(model, cell)
        if not key or key in columns:
            key = cell = f"{cell} (column {number})".strip()
        columns[key] = cell
    found = []
    for number, row in rows:
        cells = {key: cell for key, cell in zip(columns, row, strict=False) if cell}
        place, name = f"{path}, line {number}", cells.get("name") or cells.get("from", "")
        if any(row[len(header) :]):
            report.skipped.append(f"{place}: {quoted(name)} has more cells than there are columns.")
        elif "\n" in name:
            report.skipped.append(f"{place}: a name runs over lines. Is a closing quote missing?")
        elif rosters.NOT_A_COMBATANT.fullmatch(name):
            report.skipped.append(f"{place}: {quoted(name)} does not look like a combatant.")
        elif row != header:  # Two tables may have been pasted together.
            found.append((place, cells))
    if rosters.sign_initiative([cells for _, cells in found]):
        report.remarks.append(f"{path}: {rosters.SIGNED}")
    elif any(cells.get("initiative", "").isdigit() for _, cells in found):
        report.remarks.append(
            f"{path}: the initiative column has no signs, so its numbers are fixed, not modifiers."
        )
    for place, cells in found:
        cells.pop("count", None)
        yield place, Block({columns[key]: cell for key, cell in cells.items()}, is_row=True)
