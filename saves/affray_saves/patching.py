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
from tomlkit.items import AoT, Comment, Table, Whitespace

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_saves import disk, documents, layout
from affray_saves.disk import FileProblem
from affray_saves.rewriting import Rewritten, rewritten


def patched(path: Path, new: Raw) -> Rewritten:
    """The file, edited to say `new`. Ever larger parts are replaced until it does."""
    with disk.reporting(path, "read"):
        if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
            raise FileProblem(path, "is read-only.")
    old = documents.read_document(path)
    for depth in (limits.NESTING, 3, 2, 1):
        with suppress(documents.BadLine, TOMLKitError, ValueError):
            result = rewritten(path, partial(_patch_table, old=old, new=new, depth=depth))
            if result.document == new:
                return result
    raise FileProblem(path, "cannot be edited here, and is left as it is.")


def _inline(value: object) -> object:
    return tomlkit.value(layout.inline(value))


def _patch_inside(item: object, old: object, new: object, depth: int) -> bool:
    """Returns False if the item has to be replaced whole."""
    if depth and isinstance(old, dict) and isinstance(new, dict):
        _patch_table(item, old, new, depth)
    elif depth and isinstance(old, list) and isinstance(new, list) and new:
        if isinstance(item, AoT) and not all(isinstance(each, dict) for each in new):
            return False
        _patch_list(item, old, new, depth)
    else:
        return False
    return True


def _patch_table(table: Any, old: Raw, new: Raw, depth: int) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        if key not in old:
            ending = _take_ending(table)
            table[key] = _inline(value)
            for line in ending:
                table.add(line)
        elif old[key] != value and not _patch_inside(table[key], old[key], value, depth - 1):
            table[key] = _inline(value)


def _take_ending(table: Any) -> list[Any]:
    """Remove the last blank lines and comments of a table, which head whatever comes next."""
    body = table.value.body if isinstance(table, Table) else []
    ending: list[Any] = []
    while body and isinstance(body[-1][1], Comment | Whitespace):
        ending.insert(0, body.pop()[1])
    return ending


def _patch_list(items: Any, old: list[Any], new: list[Any], depth: int) -> None:
    runs = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)]).get_opcodes()
    for _, start, end, first, last in reversed(runs):
        paired = min(end - start, last - first)
        for place in reversed(range(start + paired, end)):
            _remove(items, place)
        for value in reversed(new[first + paired : last]):
            items.insert(start + paired, _item_for(items, value))
        for place, value in enumerate(new[first : first + paired], start):
            if old[place] == value or _patch_inside(items[place], old[place], value, depth - 1):
                continue
            if isinstance(items, AoT):
                _remove(items, place)
                items.insert(place, _item_for(items, value))
            else:
                items[place] = _inline(value)


def _remove(items: Any, place: int) -> None:
    if isinstance(items, AoT) and place + 1 < len(items):
        heading = "".join(line.as_string() for line in _take_ending(items[place]))
        following = items[place + 1].trivia
        following.indent = heading.lstrip("\n") + following.indent
    del items[place]


def _item_for(items: Any, value: Any) -> Any:
    if not isinstance(items, AoT):
        return _inline(value)
    table = tomlkit.table()
    for key, each in value.items():
        table[key] = _inline(each)
    return table
