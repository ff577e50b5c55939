"""Rosters from spreadsheets: a row for each combatant, a column for each field."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.model import Sheet
from affray_rules.errors import hint, quoted
from affray_rules.language.newcomers import ARRIVES
from affray_rules.language.shapes import key_for, shapes
from affray_rules.words import whole_number
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.disk import FileProblem

DELIMITERS = ",;\t|"
ROWS_SEARCHED_FOR_A_HEADER = 30
MOST_COLUMNS = 200
NOT_A_COMBATANT = re.compile(r"(?i)((grand |sub ?)?totals?|sum|average):?|[-=`_*]+\w*")
"""A name such as "Total" or "-----", which marks a row of sums or a ruled line."""
SIGN = re.compile(r"^([-+−–])\s*")
SIGNED_WARNING = (
    "the initiative column has signed numbers, "
    "so those with no sign are modifiers too: 2 means a d20 plus 2."
)
Rows = list[tuple[int, list[str]]]
"""The line number and the cells of each row."""


class Roster(NamedTuple):
    """The rows of a spreadsheet, before they are read as sheets."""

    rows: list[tuple[str, dict[str, str]]]  # Each with its place, such as "line 3".
    problems: list[str]  # Of the table as a whole.
    warnings: list[str]


def _split_rows(text: str, delimiter: str) -> Rows:
    """Return the rows that are not blank, with their cells stripped."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(number, row) for number, row in rows if any(row)]


def _check_quotes(path: Path, text: str, delimiter: str) -> None:
    """Refuse a quote that is never closed, which would take in every later row."""
    # A row that is added at the end comes back alone, unless an open quote swallows it.
    *before, (_, last) = _split_rows(f"{text}\nend", delimiter)
    if last != ["end"]:
        last_good_line = before[-1][0] if before else 0
        raise FileProblem(
            path, f"line {last_good_line + 1}: a quote is opened, and has no closing quote."
        )


def _known_columns(model: type[Sheet]) -> list[str]:
    return [*shapes(model), "from", "count", ARRIVES]


def find_header(rows: Rows, model: type[Sheet]) -> tuple[int, int]:
    """Return the place of the row that names the most known columns, and how many it names.

    A header has to have a column of names. With none, the count is 0.
    """
    known = set(_known_columns(model))
    best = 0, 0
    for place, (_, row) in enumerate(rows[:ROWS_SEARCHED_FOR_A_HEADER]):
        keys = {key_for(model, cell) for cell in row[:MOST_COLUMNS]}
        if keys & {"name", "from"} and len(keys & known) > best[1]:
            best = place, len(keys & known)
    return best


def from_the_header_on(path: Path, text: str, model: type[Sheet]) -> Rows:
    """Return a spreadsheet's header row and all the rows after it.

    The header and the delimiter are those that give the most known columns.
    """
    best_rows: Rows = []
    best_delimiter = ""
    most_known = 0
    for delimiter in DELIMITERS:
        try:
            rows = _split_rows(text, delimiter)
        except csv.Error as error:
            raise FileProblem(path, f"cannot be read as a spreadsheet: {error}.") from None
        place, known = find_header(rows, model)
        if known > most_known:
            best_rows = rows[place:]
            best_delimiter = delimiter
            most_known = known
    if not best_rows:
        raise FileProblem(path, 'has no header row with a "name" or a "from" column.')
    _check_quotes(path, text, best_delimiter)
    return best_rows


def sign_initiative(rows: list[dict[str, str]]) -> bool:
    """Give every initiative a sign if any has one, and say whether some number lacked it.

    Spreadsheets drop the plus from +2, so one sign makes a whole column modifiers.
    """
    numbered_rows = []
    signs = []
    for row in rows:
        if not (cell := row.get("initiative")):
            continue
        number = whole_number(SIGN.sub("", cell))
        if number is not None:
            numbered_rows.append((row, number))
            signs.append(SIGN.match(cell))
    if not any(signs):
        return False
    for (row, number), sign in zip(numbered_rows, signs, strict=True):
        is_negative = sign is not None and sign[1] != "+"
        row["initiative"] = f"-{number}" if is_negative else f"+{number}"
    return not all(signs)


def read_rows(path: Path, model: type[Sheet], encoding: str = "") -> Roster:
    """Read a spreadsheet, and return each row as a table of the model's keys."""
    warnings: list[str] = []
    data = disk.read(path, toml_reader.MOST_BYTES)
    text = decoding.decode_foreign(path, data, encoding, warnings)
    known = _known_columns(model)
    (header_line, header), *rows = from_the_header_on(path, text, model)
    keys = [key_for(model, cell) for cell in header]
    problems = [
        f"line {header_line}: {problem}" for problem in _header_problems(header, keys, known)
    ]
    entries = []
    for number, row in rows:
        if row == header:
            continue  # Two tables, pasted together.
        cells = [(key, cell) for key, cell in zip_longest(keys, row, fillvalue="") if cell]
        problems += [f"line {number}: {problem}" for problem in _row_problems(cells)]
        entries.append((f"line {number}", {key: cell for key, cell in cells if key in known}))
    if sign_initiative([row for _, row in entries]):
        warnings.append(f"{path}: {SIGNED_WARNING}")
    return Roster(entries, problems, warnings)


def _header_problems(header: list[str], keys: list[str], known: list[str]) -> Iterator[str]:
    """Yield a problem for each heading that is unknown or repeated."""
    for place, (cell, key) in enumerate(zip(header[:MOST_COLUMNS], keys, strict=False)):
        if not key:
            continue
        if key not in known:
            yield f"column {quoted(cell)} is not a known key. {hint(key, known)}"
        elif key in keys[:place]:
            yield f"column {quoted(cell)} is there twice."


def _row_problems(cells: list[tuple[str, str]]) -> Iterator[str]:
    """Yield what is wrong with a row, given the key and the text of each cell that is filled."""
    if stray := [cell for key, cell in cells if not key]:
        yield f"{quoted(stray[0])} is in a column with no heading."
    if any("\n" in cell for key, cell in cells if key in ("name", "from")):
        yield "a name runs over lines. Is a closing quote missing?"
    name = dict(cells).get("name")
    if name and NOT_A_COMBATANT.fullmatch(name):
        yield f"{quoted(name)} does not look like a combatant. Delete the row."
