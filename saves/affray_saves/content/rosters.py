"""Rosters from spreadsheets: a row for each combatant, a column for each field."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.model import Sheet
from affray_rules.errors import hint, quoted
from affray_rules.language.shapes import key_for, shapes
from affray_rules.words import whole_number
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.disk import FileProblem

DELIMITERS = ",;\t|"
NOT_A_COMBATANT = re.compile(r"(?i)((grand |sub ?)?totals?|sum|average):?|[-=`_*]+\w*")
SIGN = re.compile(r"^([-+−–])\s*")
SIGNED = (
    "the initiative column has signed numbers, "
    "so those with no sign are modifiers too: 2 means a d20 plus 2."
)
Rows = list[tuple[int, list[str]]]


class Roster(NamedTuple):
    rows: list[tuple[str, dict[str, str]]]  # Each with its place.
    problems: list[str]  # Of the table as a whole.
    warnings: list[str]


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(number, row) for number, row in rows if any(row)]


def _check_quotes(path: Path, text: str, delimiter: str) -> None:
    """Refuse a quote that is never closed, which would take in every later row."""
    *before, (_, last) = _rows(f"{text}\nend", delimiter)
    if last != ["end"]:
        line = before[-1][0] + 1 if before else 1
        raise FileProblem(path, f"line {line}: a quote is opened, and has no closing quote.")


def _known(model: type[Sheet]) -> list[str]:
    return [*shapes(model), "from", "count"]


def from_the_header_on(path: Path, text: str, model: type[Sheet]) -> Rows:
    """The header is the row, and the delimiter the one, that give the most known columns."""
    known = _known(model)
    best, most, chosen = Rows(), 0, ""
    for delimiter in DELIMITERS:
        try:
            rows = _rows(text, delimiter)
        except csv.Error as error:
            raise FileProblem(path, f"cannot be read as a spreadsheet: {error}.") from None
        for place, (_, row) in enumerate(rows[:30]):
            keys = {key_for(model, cell) for cell in row[:200]}
            if keys & {"name", "from"} and len(keys & {*known}) > most:
                best, most, chosen = rows[place:], len(keys & {*known}), delimiter
    if not best:
        raise FileProblem(path, 'has no header row with a "name" or a "from" column.')
    _check_quotes(path, text, chosen)
    return best


def sign_initiative(rows: list[dict[str, str]]) -> bool:
    """Spreadsheets drop the plus from +2, so one sign makes a whole column modifiers.

    Returns whether any number was given a sign that it lacked.
    """
    numbers = [
        (row, number, SIGN.match(cell))
        for row in rows
        if (cell := row.get("initiative"))
        and (number := whole_number(SIGN.sub("", cell))) is not None
    ]
    if not any(sign for _, _, sign in numbers):
        return False
    for row, number, sign in numbers:
        row["initiative"] = f"{'-' if sign and sign[1] != '+' else '+'}{number}"
    return not all(sign for _, _, sign in numbers)


def read_rows(path: Path, model: type[Sheet], encoding: str = "") -> Roster:
    warnings: list[str] = []
    text = decoding.decode_foreign(
        path, disk.read(path, toml_reader.MOST_BYTES), encoding, warnings
    )
    known = _known(model)
    (header_line, header), *rows = from_the_header_on(path, text, model)
    keys = [key_for(model, cell) for cell in header]
    problems = [
        f"line {header_line}: column {quoted(cell)} is not a known key. {hint(key, known)}"
        if key not in known
        else f"line {header_line}: column {quoted(cell)} is there twice."
        for place, (cell, key) in enumerate(zip(header[:200], keys, strict=False))
        if key and (key not in known or key in keys[:place])
    ]
    entries = []
    for number, row in rows:
        if row == header:
            continue  # Two tables, pasted together.
        cells = [(keys[n] if n < len(keys) else "", cell) for n, cell in enumerate(row) if cell]
        if stray := [cell for key, cell in cells if not key]:
            problems.append(f"line {number}: {quoted(stray[0])} is in a column with no heading.")
        if any("\n" in cell for key, cell in cells if key in ("name", "from")):
            problems.append(f"line {number}: a name runs over lines. Is a closing quote missing?")
        if NOT_A_COMBATANT.fullmatch(name := dict(cells).get("name", "x")):
            problems.append(
                f"line {number}: {quoted(name)} does not look like a combatant. Delete the row."
            )
        entries.append((f"line {number}", {key: cell for key, cell in cells if key in known}))
    if sign_initiative([row for _, row in entries]):
        warnings.append(f"{path}: {SIGNED}")
    return Roster(entries, problems, warnings)
