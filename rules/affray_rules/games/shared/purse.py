"""What the Sheet pane says about coin and loot."""

from collections import Counter

from affray_rules.engine.model import Sheet
from affray_rules.text import Line, dim, format_gear, line, strong


def format_purse(sheet: Sheet) -> list[Line]:
    """Return the paragraph that lists their coin and loot. It is empty if they have neither."""
    paragraph = []
    if sheet.coin:
        paragraph.append(line(dim("Coin "), strong(f"{sheet.coin:,}")))
    if sheet.loot:
        paragraph.append(line(dim("Loot:")))
    for name, copies in Counter(sheet.loot).items():
        paragraph.append(format_gear(name, f"×{copies}" if copies > 1 else ""))
    return paragraph
