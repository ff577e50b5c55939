"""Making a file say something else, with as little of its text changed as can be."""

import os
import stat
from contextlib import suppress
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.disk import FileProblem
from affray_saves.files.toml_editor import (
    Rewritten,
    before_closing_lines,
    inline,
    remove_item,
    rewritten,
)


def patched(path: Path, new: Raw) -> Rewritten:
    """The file, edited to say `new`. Ever larger parts are replaced until it does."""
    with disk.reporting(path, "read"):
        if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise FileProblem(path, "is read-only.")
    old = toml_reader.read_document(path)
    for depth in (limits.NESTING, 3, 2, 1):
        with suppress(decoding.BadLine, TOMLKitError, ValueError):
            result = rewritten(path, partial(_patch_table, old=old, new=new, depth=depth))
            if result.document == new:
                return result
    raise FileProblem(path, "cannot be edited here, and is left as it is.")


def _patch_inside(parent: Any, key: str | int, old: object, new: object, depth: int) -> bool:
    """Returns False if the item has to be replaced whole."""
    item = parent[key]
    if depth and isinstance(old, dict) and isinstance(new, dict):
        _patch_table(item, old, new, depth)
    elif depth and isinstance(old, list) and isinstance(new, list) and new:
        if isinstance(item, AoT) and not all(isinstance(each, dict) for each in new):
            return False
        _patch_list(item, parent, old, new, depth)
    else:
        return False
    return True


def _patch_table(table: Any, old: Raw, new: Raw, depth: int) -> None:
    for key in old.keys() - new.keys():
        while isinstance(table[key], AoT) and table[key]:
            remove_item(table[key], 0, table)
        del table[key]
    for key, value in new.items():
        if key not in old:
            with before_closing_lines(table):
                table[key] = inline(value)
        elif old[key] != value and not _patch_inside(table, key, old[key], value, depth - 1):
            table[key] = inline(value)


def _patch_list(items: Any, parent: Any, old: list[Any], new: list[Any], depth: int) -> None:
    runs = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)]).get_opcodes()
    for _, start, end, first, last in reversed(runs):
        paired = min(end - start, last - first)
        for place in reversed(range(start + paired, end)):
            remove_item(items, place, parent)
        for value in reversed(new[first + paired : last]):
            items.insert(start + paired, _item_for(items, value))
        for place, value in enumerate(new[first : first + paired], start):
            if old[place] == value or _patch_inside(items, place, old[place], value, depth - 1):
                continue
            if isinstance(items, AoT):
                remove_item(items, place, parent)
                items.insert(place, _item_for(items, value))
            else:
                items[place] = inline(value)


def _item_for(items: Any, value: Any) -> Any:
    if not isinstance(items, AoT):
        return inline(value)
    table = tomlkit.table()
    for key, each in value.items():
        table[key] = inline(each)
    return table
