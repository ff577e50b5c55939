"""Reading the cells of an `.xlsx` workbook."""

import io
import warnings
import zipfile
from datetime import date
from itertools import islice

from affray_rules.errors import Refusal
from affray_saves.content.rosters import MOST_COLUMNS, Rows
from affray_saves.files.disk import MEGABYTE
from affray_saves.importing.block import as_text

MOST_BYTES_UNPACKED = 64 * MEGABYTE
MOST_ROWS = 100_000
FRACTIONS = ([1, 2], [1, 4], [1, 8])  # The ratings that look like a day and a month.


def read_sheets(data: bytes, remarks: list[str]) -> dict[str, Rows]:
    """Return each sheet's rows that are not blank, by its title. Formulas give their values."""
    import openpyxl  # It is slow to import, and few files need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES_UNPACKED:
                limit = MOST_BYTES_UNPACKED // MEGABYTE
                raise Refusal(f"is too large once it is unpacked; the limit is {limit} MB.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {}
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some programs misstate them.
                rows = list(islice(sheet.iter_rows(values_only=True), MOST_ROWS + 1))
                if len(rows) > MOST_ROWS:
                    raise Refusal(f"has too many rows; the limit is {MOST_ROWS:,}.")
                sheets[sheet.title] = [
                    (number, [_as_cell(value, remarks) for value in row[:MOST_COLUMNS]])
                    for number, row in enumerate(rows, 1)
                    if any(value is not None for value in row[:MOST_COLUMNS])
                ]
    except Refusal:
        raise
    except Exception:  # A damaged workbook can make the library raise almost anything.
        raise Refusal("cannot be read as a workbook. Save it again as .xlsx, or as CSV.") from None
    return sheets


def _as_cell(value: object, remarks: list[str]) -> str:
    """Return a cell as text. A spreadsheet takes a typed 1/4 for a date, so that is turned back."""
    if isinstance(value, date) and (pair := sorted((value.day, value.month))) in FRACTIONS:
        remarks.append(f"A date such as {value:%d %B} is taken as the fraction 1/{pair[1]}.")
        return f"1/{pair[1]}"
    return "no" if value is False else as_text(value)
