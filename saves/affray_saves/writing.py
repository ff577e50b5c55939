"""Writing files in the style that people write them, for people to edit."""

from collections.abc import Iterable

import tomli_w

from affray_rules.engine.model import Raw
from affray_saves.layout import pairs


def hand_style(top: Raw, tables: Iterable[tuple[str, Raw]]) -> str:
    return tomli_w.dumps(top) + "".join(f"\n[[{name}]]\n{pairs(raw)}" for name, raw in tables)
