"""Sheet: one combatant in full, and as many more as there is room for."""

from affray.draw.cells import Picture, fit, flow, toned, width_of
from affray.draw.columns import columns
from affray.panes.content import PaneContent, whole
from affray.panes.view import FightView
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.panes import Row
from affray_rules.text import Line, Span, dim, line, warn


def paragraphs(fight: Fight, one: Combatant) -> list[list[Line]]:
    first, *rest = fight.game.panes.sheet(fight, one)
    conditions = [
        line(warn(c.name), f" {c.effects()}".rstrip(), dim(f", {c.ending(fight.names)}"))
        for c in one.conditions
    ]
    notes = [[line(Span(note, "note"))] for note in one.sheet.notes.splitlines()[:50]]
    return [first, conditions, *rest, *notes]


def sheet_rows(view: FightView, one: Combatant, width: int) -> Picture:
    shown = paragraphs(view.fight, one)
    if view.before and (was := view.was(one)):
        old = {item for items in paragraphs(view.before, was) for item in items}
        shown = [[i if i in old else toned(i, "changed") for i in items] for items in shown]
    return [row for items in shown for row in flow(items, width)]


def moves_table(choices: list[Row], width: int) -> Picture:
    return columns(choices, width, numbers=range(1, 9), space=2 if width > 36 else 1)


def _rule(title: Line, width: int) -> Line:
    return fit(line(title, " ", Span("─" * (width - width_of(title) - 1), "border")), width)


def _extras(view: FightView, one: Combatant | None, width: int, room: int) -> tuple[Picture, bool]:
    """For the space left: the moves side by side, then the target's sheet, then the others'.

    Also whether the moves found room.
    """
    rows = Picture()
    choices = list(view.preview.choices) if view.preview and one is view.fight.active else []
    if with_moves := 0 < len(choices) < room:
        rows = [(), *moves_table(choices, width)]
    target = one.order.target if one and one.order else ""
    others = [other for other in view.order if other is not one and not other.gone]
    for other in sorted(others, key=lambda other: (other.tag != target, not other.sheet.player)):
        if room - len(rows) < 4:
            break
        name = line(view.sides[other.side], f" {other.name}")
        rows += [(), _rule(name, width), *sheet_rows(view, other, width)]
    return rows, with_moves


def sheet_pane(view: FightView, width: int, height: int) -> tuple[PaneContent, bool]:
    """Also says whether the moves found room."""
    if view.report and not view.selected:
        one, title = None, "Sheet: what changed"
        rows = [row for items in view.report for row in flow(items, width)]
    else:
        one, title = view.focus, f"Sheet: {view.focus.name}" if view.focus else "Sheet"
        rows = sheet_rows(view, one, width) if one else []
    filling, with_moves = _extras(view, one, width, height - len(rows))
    return whole(title, rows + filling[: max(0, height - len(rows))]), with_moves
