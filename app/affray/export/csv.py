"""A fight's rolls as CSV, with a row for each."""

import csv
import io

from affray.draw.cells import harmless
from affray.export.report import Cell, FightReport

FORMULA_SIGNS = ("=", "+", "-", "@")


def _escape_formula(cell: Cell) -> Cell:
    """Put an apostrophe before text that looks like a formula, so that a spreadsheet shows it."""
    if isinstance(cell, int):
        return cell
    cell = harmless(cell)
    return f"'{cell}" if cell.lstrip().startswith(FORMULA_SIGNS) else cell


def format_rolls(report: FightReport) -> str:
    """Return the report's table of rolls as the text of a CSV file."""
    out = io.StringIO()
    # Quoted, so that a spreadsheet that splits on semicolons cannot find a formula inside a name.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    for row in report.rolls:
        writer.writerow([_escape_formula(cell) for cell in row])
    return out.getvalue()
