"""A table of a party's members, with their health and state."""

from affray.draw.cells import Picture
from affray.draw.columns import columns
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.panes import Row
from affray_rules.text import Gauge, bad, dim, joined, line, strong, warn


def _member_row(one: Combatant) -> Row:
    state = joined(
        [
            bad("" if one.status == "fighting" else one.status),
            warn("" if one.present else "benched"),
        ]
    )
    full = one.sheet.health_max
    return (
        line(strong(one.name)),
        Gauge(one.health, full),
        line(f"{one.health}/{full}"),
        state,
        line(dim(one.sheet.summary())),
    )


def member_rows(party: Fight, width: int) -> Picture:
    """Draw a row for each member of a party, with those on the bench last."""
    benched = (one for one in party.everyone.values() if not (one.present or one.dismissed))
    rows = [_member_row(one) for one in (*party, *benched)]
    if not rows:
        return [line(dim("It has no members yet."))]
    return columns(rows, width, numbers={2}, space=2)
