"""What the Sheet pane says about coin and loot."""

from collections import Counter

from affray_rules.engine.model import Sheet
from affray_rules.text import Line, carried, dim, line, strong


def purse_shown(sheet: Sheet) -> list[Line]:
    """A paragraph, which takes no room while the purse is empty."""
    coin = [line(dim("Coin "), strong(f"{sheet.coin:,}"))] if sheet.coin else []
    loot = [carried(name, f"×{n}" if n > 1 else "") for name, n in Counter(sheet.loot).items()]
    return [*coin, line(dim("Loot:")), *loot] if loot else coin
