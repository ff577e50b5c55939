"""A row for each roll."""

import csv
import io

from affray.draw.cells import harmless
from affray.export.report import Cell, Report


def inert(cell: Cell) -> Cell:
    """A spreadsheet takes a leading apostrophe to mean "text, not a formula"."""
    if isinstance(cell, int):
        return cell
    cell = harmless(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def written(report: Report) -> str:
    out = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons cannot find a formula inside a name.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in report.rolls)
    return out.getvalue()
