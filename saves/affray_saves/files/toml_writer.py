"""Writing files in the style that people write them, for people to edit."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import tomli_w

from affray_rules.engine.model import Raw


def hand_style(top: Raw, tables: Iterable[tuple[str, Raw]]) -> str:
    return tomli_w.dumps(top) + "".join(f"\n[[{name}]]\n{pairs(raw)}" for name, raw in tables)


BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def inline(value: Any) -> str:
    """A TOML value on one line, so that each event is one line of the file."""
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    if isinstance(value, dict):
        pairs = [f"{_key(key)} = {inline(item)}" for key, item in value.items()]
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    return tomli_w.dumps({"v": value})[len("v = ") : -1]


@lru_cache(maxsize=1024)
def _key(key: str) -> str:
    return key if BARE_KEY.fullmatch(key) else inline(key)


def pairs(table: Raw) -> str:
    return "".join(f"{key} = {inline(value)}\n" for key, value in table.items())
