"""Writing TOML with each value on one line, as a person would."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import tomli_w

from affray_rules.engine.model import Raw

BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def format_value(value: Any) -> str:
    """Return any value as TOML on one line, with its tables inline."""
    if isinstance(value, int):
        return str(value).lower()  # True and False are integers too.
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if isinstance(value, dict):
        pairs = [f"{_format_key(key)} = {format_value(item)}" for key, item in value.items()]
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")


@lru_cache(maxsize=1024)
def _format_key(key: str) -> str:
    return key if BARE_KEY.fullmatch(key) else format_value(key)


def format_pairs(table: Raw) -> str:
    """Return a `key = value` line for each item of a table."""
    return "".join(f"{key} = {format_value(value)}\n" for key, value in table.items())


def format_document(top: Raw, tables: Iterable[tuple[str, Raw]]) -> str:
    """Return a file for people to edit: the keys of `top`, then a `[[name]]` for each table."""
    listed = (f"\n[[{name}]]\n{format_pairs(table)}" for name, table in tables)
    return tomli_w.dumps(top) + "".join(listed)
