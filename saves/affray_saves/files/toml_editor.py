"""Editing a file that someone may have written by hand, and keeping their comments."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from affray_rules.engine.model import Model, Raw
from affray_rules.language.shapes import key_for
from affray_saves.files import decoding, disk, toml_reader, toml_writer
from affray_saves.files.disk import FileProblem

STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|(#[^\n]*)',
    re.DOTALL,
)


HEADING = re.compile(r"^[ \t]*(#.*)\n(?:[ \t]*(?:#.*)?\n)*[ \t]*(\[.*\n?.*|)", re.MULTILINE)
"""A comment on a line of its own, and the first two lines of any table that it stands above."""


class Rewritten(NamedTuple):
    data: bytes
    document: Raw  # What the new text says, for checking before it is written.
    warnings: list[str]


def comments_in(text: str) -> list[str]:
    return [found[1].strip() for found in STRING_OR_COMMENT.finditer(text) if found[1]]


def _warnings(name: str, old: str, new: str) -> list[str]:
    """Of comments that are gone, and of those that have come to stand above another table."""
    lost = Counter(comments_in(old)) - Counter(comments_in(new))
    now = dict(HEADING.findall(new))
    moved = [
        comment
        for comment, table in dict(HEADING.findall(old)).items()
        if table and now.get(comment, table) != table and now[comment] in old
    ]
    return [f"{name} loses this comment: {each}" for each in lost] + [
        f"In {name}, this comment is no longer above the same table: {each}" for each in moved
    ]


def spelling(table: Any, key: str, model: type[Model] = Model) -> str:
    """The key as this table spells it, if it has it."""
    return next((written for written in table if key_for(model, written) == key), key)


def _last_lines(table: Table) -> tuple[list[Any], int]:
    """A table's last items, and where among them the closing comments and blank lines begin."""
    body = table.value.body
    end = max((place + 1 for place, (key, _) in enumerate(body) if key is not None), default=0)
    last = body[end - 1][1] if end and end == len(body) else None
    last = last[-1] if isinstance(last, AoT) and last else last
    return _last_lines(last) if isinstance(last, Table) else (body, end)


def take_closing_lines(table: object) -> list[Any]:
    """Remove the comments at a table's end. To a reader they belong to whatever comes next."""
    body, end = _last_lines(table) if isinstance(table, Table) else ([], 0)
    taken, body[end:] = body[end:], []
    return taken


@contextmanager
def before_closing_lines(table: Any) -> Iterator[None]:
    """What is added to the table meanwhile goes before the comments at its end."""
    closing = take_closing_lines(table)
    yield
    if closing:
        _last_lines(table)[0].extend(closing)


def append_table(document: tomlkit.TOMLDocument, tables: AoT, values: Raw) -> None:
    """Add it after a blank line, and before any comments that head what follows."""
    closing = take_closing_lines(tables[-1]) if tables else []
    is_spaced = not closing and tomlkit.dumps(document).endswith("\n\n")
    tables.append(values)
    tables[-1].trivia.indent = "" if is_spaced else "\n"
    _last_lines(tables[-1])[0].extend(closing)


def remove_item(items: Any, place: int, parent: Any) -> None:
    """Remove one of a list. Comments at the end of a table head what follows it, so they stay."""
    text = "".join(item.as_string() for _, item in take_closing_lines(items[place])).lstrip("\n")
    del items[place]
    if isinstance(items, AoT) and place < len(items):
        items[place].trivia.indent = text + items[place].trivia.indent
    elif text.strip():
        (items[-1] if items else parent).add(tomlkit.ws(text))


def put(table: Any, key: str, value: object, model: type[Model] = Model) -> None:
    """Set a key under the spelling that it has, or remove it if the value is None."""
    key = spelling(table, key, model)
    if value is None:
        table.pop(key, None)
        return
    with before_closing_lines(table):
        table[key] = inline(value) if isinstance(value, dict) else value


def inline(values: Any) -> Any:
    """A table or a list, on one line."""
    return tomlkit.value(toml_writer.inline(values))


def _said(value: object) -> object:
    """Without empty tables, since one that was made of dotted keys goes with the last of them."""
    if not isinstance(value, dict):
        return value
    return {key: said for key, item in value.items() if (said := _said(item)) != {}}


def rewritten(path: Path, edit: Callable[[tomlkit.TOMLDocument], object]) -> Rewritten:
    """The file with an edit made, or a new one if there is none. Nothing is written."""
    data = disk.read(path, toml_reader.MOST_BYTES) if path.exists() else b""
    text = decoding.decode(path, data)
    toml_reader.parse_written(path, text)
    try:
        document = tomlkit.parse(text if text.endswith("\n") or not text else f"{text}\n")
        edit(document)
        new = decoding.storable(tomlkit.dumps(document))
    except (TOMLKitError, ValueError) as error:
        raise FileProblem(path, f"cannot be edited here, and is left as it is: {error}") from None
    try:
        result = toml_reader.parse_written(path, new)
    except decoding.BadLine as error:
        raise FileProblem(path, f"is left as it is. With that change: {error.reason}") from None
    if _said(result) != _said(document.unwrap()):
        raise FileProblem(path, "cannot be given that change safely. Make it in an editor.")
    data = new.replace("\n", "\r\n" if b"\r" in data else "\n").encode()
    if len(data) > toml_reader.MOST_BYTES:
        raise FileProblem(path, "would be too large to read, and is left as it is.")
    return Rewritten(data, result, _warnings(path.name, text, new))
