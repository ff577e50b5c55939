"""A party's members at a glance."""

from affray.draw.cells import Picture
from affray.draw.columns import columns
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.panes import Row
from affray_rules.text import Gauge, bad, dim, joined, line, strong, warn


def _row(one: Combatant) -> Row:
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
    benched = (one for one in party.everyone.values() if not (one.present or one.dismissed))
    rows = columns([*map(_row, (*party, *benched))], width, numbers={2}, space=2)
    return rows or [line(dim("It has no members yet."))]
