"""The one way to edit a user's TOML file, which keeps their comments, spellings and layout.

An edit is a function from what the file says to what it should say, both as plain dictionaries.
This module works out the smallest change of text that has that effect, and checks it by reading
the new text back. It writes nothing.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable, Table

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_saves.files import decoding, disk, toml_reader, toml_writer
from affray_saves.files.decoding import BadLine
from affray_saves.files.disk import FileProblem

Edit = Callable[[Raw], Raw]
"""Given a copy of what a file says, which it may change, it returns what the file should say."""

STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|(#[^\n]*)',
    re.DOTALL,
)
"""Only a comment is captured. Strings are matched so that a # inside one is passed over."""
HEADING = re.compile(r"^[ \t]*(#.*)\n(?:[ \t]*(?:#.*)?\n)*[ \t]*(\[.*\n?.*|)", re.MULTILINE)
"""A comment on a line of its own, and the first two lines of any table that it stands above."""
DEPTHS = (limits.NESTING, 3, 2, 1)
"""How deep each try goes before it replaces a value whole. tomlkit mishandles some layouts."""


class EditedFile(NamedTuple):
    """A file as it would be after an edit."""

    data: bytes
    document: Raw  # What it would say, for checking before it is written.
    warnings: list[str]  # Of comments that it would lose or misplace.


def edit_file(path: Path, edit: Edit) -> EditedFile:
    """Return the file with an edit made. A file that does not exist is taken to be empty."""
    old_data = disk.read(path, toml_reader.MOST_BYTES) if path.exists() else b""
    old_text = decoding.decode(path, old_data)
    toml_reader.parse_written(path, old_text)  # It says best what is wrong with a faulty file.
    new_text = edit_text(path, old_text, edit)
    try:
        document = toml_reader.parse_written(path, new_text)
    except BadLine as error:
        raise FileProblem(path, f"is left as it is. With that change: {error.reason}") from None
    data = encode_like(old_data, new_text)
    if len(data) > toml_reader.MOST_BYTES:
        raise FileProblem(path, "would be too large to read, and is left as it is.")
    return EditedFile(data, document, _comment_warnings(path.name, old_text, new_text))


def encode_like(old_data: bytes, text: str) -> bytes:
    """Return text as UTF-8, with Windows line ends if the file's old bytes had them."""
    line_end = "\r\n" if b"\r" in old_data else "\n"
    return text.replace("\n", line_end).encode()


def edit_text(path: Path, text: str, edit: Edit) -> str:
    """Return some TOML with an edit made. `path` is only for naming it in a refusal."""
    old = toml_reader.parse(path, text)
    new = edit(deepcopy(old))
    if text and not text.endswith("\n"):
        text += "\n"
    for depth in DEPTHS:
        with suppress(BadLine, TOMLKitError, ValueError):
            document = tomlkit.parse(text)
            _patch_table(document, old, new, depth)
            new_text = tomlkit.dumps(document)
            if toml_reader.parse(path, new_text) == new:
                return decoding.storable(new_text)
    raise FileProblem(path, "cannot be edited here, and is left as it is.")


# Comments.


def comments_in(text: str) -> list[str]:
    return [found[1].strip() for found in STRING_OR_COMMENT.finditer(text) if found[1]]


def _comment_warnings(name: str, old: str, new: str) -> list[str]:
    """Name the comments that are gone, and those that have come to stand above another table."""
    lost = Counter(comments_in(old)) - Counter(comments_in(new))
    warnings = [f"{name} loses this comment: {comment}" for comment in lost]
    tables_now = dict(HEADING.findall(new))
    for comment, table in dict(HEADING.findall(old)).items():
        table_now = tables_now.get(comment, table)
        if table and table_now != table and table_now in old:
            warnings.append(f"In {name}, this comment is no longer above the same table: {comment}")
    return warnings


def _last_lines(table: Table) -> tuple[list[Any], int]:
    """Return a table's last items, and where among them its closing comments and blanks begin."""
    body = table.value.body
    places_of_keys = [place for place, (key, _) in enumerate(body) if key is not None]
    end = places_of_keys[-1] + 1 if places_of_keys else 0
    if end and end == len(body):  # It may end with a table of its own.
        last = body[-1][1]
        if isinstance(last, AoT) and last:
            last = last[-1]
        if isinstance(last, Table):
            return _last_lines(last)
    return body, end


def _take_closing_lines(table: object) -> list[Any]:
    """Remove and return the comments at a table's end. To a reader they head what comes next."""
    if not isinstance(table, Table):
        return []
    body, end = _last_lines(table)
    closing = body[end:]
    del body[end:]
    return closing


def _add_closing_lines(table: Table, closing: list[Any]) -> None:
    body, _ = _last_lines(table)
    body.extend(closing)


@contextmanager
def _before_closing_lines(table: Any) -> Iterator[None]:
    """Put whatever is added to the table meanwhile before the comments at its end."""
    closing = _take_closing_lines(table)
    yield
    if closing:
        _add_closing_lines(table, closing)


# Making tomlkit's document, which says `old`, say `new`. An `AoT` is a list of `[[name]]` tables.


def _patch_table(table: Any, old: Raw, new: Raw, depth: int) -> None:
    """Make a table that says `old` say `new`, and leave alone the keys that do not differ."""
    for key in old.keys() - new.keys():
        while isinstance(table[key], AoT) and table[key]:
            _remove_item(table[key], 0, table)
        del table[key]
    for key, value in new.items():
        if key not in old:
            with _before_closing_lines(table):
                table[key] = _new_item(table, value)
        elif old[key] != value and not _patch_inside(table, key, old[key], value, depth - 1):
            table[key] = _inline(value)


def _patch_inside(parent: Any, key: str | int, old: object, new: object, depth: int) -> bool:
    """Patch the table or the list under this key. Return False if it has to be replaced whole."""
    if not depth:
        return False
    if isinstance(old, dict) and isinstance(new, list) and isinstance(key, str):
        _make_a_list_of(parent, key, old)
        old = [old]
    item = parent[key]
    if isinstance(old, dict) and isinstance(new, dict):
        _patch_table(item, old, new, depth)
        return True
    if isinstance(old, list) and isinstance(new, list):
        if isinstance(item, AoT) and not _is_list_of_tables(new):
            return False
        _patch_list(item, parent, old, new, depth)
        return True
    return False


def _make_a_list_of(parent: Any, key: str, value: Raw) -> None:
    """Turn a lone table into a list of one, as `[name]` becomes `[[name]]`."""
    alone = parent[key]
    if isinstance(alone, Table) and not alone.is_super_table():
        del parent[key]
        parent[key] = AoT([tomlkit.table()])
        table = parent[key][0]
        for name, item in alone.value.body:
            table.raw_append(name, item)
        table.trivia.comment_ws = alone.trivia.comment_ws
        table.trivia.comment = alone.trivia.comment
        return
    if not isinstance(alone, InlineTable):  # It is written as dotted keys.
        del parent[key]
    parent[key] = _inline([value])


def _patch_list(items: Any, parent: Any, old: list[Any], new: list[Any], depth: int) -> None:
    """Make a list that says `old` say `new`, and leave alone the items that they share.

    It works from the end, so that the places of the earlier items hold still.
    """
    if len(old) == len(new):  # Matching them up could confuse two items that are alike.
        runs = [(0, len(old), 0, len(new))]
    else:
        matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)))
        runs = [opcode[1:] for opcode in matcher.get_opcodes()]
    for old_start, old_end, new_start, new_end in reversed(runs):
        # In each run, this many items are changed in place. The rest are removed or inserted.
        paired = min(old_end - old_start, new_end - new_start)
        for place in reversed(range(old_start + paired, old_end)):
            _remove_item(items, place, parent)
        for place, value in enumerate(new[new_start + paired : new_end], old_start + paired):
            _insert_item(items, place, value, parent)
        for place, value in enumerate(new[new_start : new_start + paired], old_start):
            if old[place] == value or _patch_inside(items, place, old[place], value, depth - 1):
                continue
            _replace_item(items, place, value, parent)


def _replace_item(items: Any, place: int, value: Any, parent: Any) -> None:
    if isinstance(items, AoT):
        _remove_item(items, place, parent)
        items.insert(place, _table_of(value))
    else:
        items[place] = _inline(value)


def _insert_item(items: Any, place: int, value: Any, parent: Any) -> None:
    """Add one to a list. A last table goes after a blank line, and before any closing comments."""
    if not isinstance(items, AoT):
        items.insert(place, _inline(value))
    elif place < len(items):
        items.insert(place, _table_of(value))
    else:
        closing = _take_closing_lines(items[-1]) if items else []
        is_spaced = not closing and parent.as_string().endswith("\n\n")
        items.append(_table_of(value))
        items[-1].trivia.indent = "" if is_spaced else "\n"
        _add_closing_lines(items[-1], closing)


def _remove_item(items: Any, place: int, parent: Any) -> None:
    """Remove one from a list. Comments at the end of a table head what follows it, so they stay."""
    closing = "".join(item.as_string() for _, item in _take_closing_lines(items[place]))
    closing = closing.lstrip("\n")
    del items[place]
    if isinstance(items, AoT) and place < len(items):
        items[place].trivia.indent = closing + items[place].trivia.indent
    elif closing.strip():
        table_before = items[-1] if items else parent
        table_before.add(tomlkit.ws(closing))


def _new_item(parent: Any, value: Any) -> Any:
    """Lay out a new key's value. Tables get headings at the top, and beside others with them."""
    is_at_the_top = isinstance(parent, tomlkit.TOMLDocument)
    if is_at_the_top and _is_list_of_tables(value):
        return AoT([_table_of(each) for each in value])
    if not (isinstance(value, dict) and (is_at_the_top or _holds_only_headed_tables(parent))):
        return _inline(value)
    if is_at_the_top and _is_list_of_tables(list(value.values())):
        outer = tomlkit.table(is_super_table=True)
        outer.update({key: _table_of(inner) for key, inner in value.items()})
        return outer
    return _table_of(value)


def _holds_only_headed_tables(parent: Any) -> bool:
    """Say whether this is a table with nothing in it but tables under `[headings]`."""
    if not isinstance(parent, Table):
        return False
    items = [item for key, item in parent.value.body if key is not None]
    return all(isinstance(item, Table) and not item.is_super_table() for item in items)


def _is_list_of_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _table_of(values: Raw) -> Table:
    table = tomlkit.table()
    for key, value in values.items():
        table[key] = _inline(value)
    return table


def _inline(value: Any) -> Any:
    """Return a value as a tomlkit item that is written on one line."""
    return tomlkit.value(toml_writer.format_value(value))
