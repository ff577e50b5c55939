"""Sheet: one combatant in full, and as many more as there is room for."""

from affray.draw.boxes import columns
from affray.draw.cells import Picture, fit, flow, toned, width_of
from affray.panes.scene import Scene
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.game import Row
from affray_rules.text import Line, Span, dim, line, warn


def paragraphs(fight: Fight, one: Combatant) -> list[list[Line]]:
    first, *rest = fight.game.panes.sheet(fight, one)
    conditions = [
        line(warn(c.name), f" {c.effects()}".rstrip(), dim(f", {c.ending(fight.names)}"))
        for c in one.conditions
    ]
    notes = [[line(Span(note, "note"))] for note in one.sheet.notes.splitlines()[:50]]
    return [first, conditions, *rest, *notes]


def sheet_rows(scene: Scene, one: Combatant, width: int) -> Picture:
    shown = paragraphs(scene.fight, one)
    if scene.before and (was := scene.was(one)):
        old = {item for items in paragraphs(scene.before, was) for item in items}
        shown = [[i if i in old else toned(i, "changed") for i in items] for items in shown]
    return [row for items in shown for row in flow(items, width)]


def moves_table(choices: list[Row], width: int) -> Picture:
    return columns(choices, width, numbers=range(1, 9), space=2 if width > 36 else 1)


def _rule(title: Line, width: int) -> Line:
    return fit(line(title, " ", Span("─" * (width - width_of(title) - 1), "border")), width)


def extras(scene: Scene, one: Combatant | None, width: int, room: int) -> tuple[Picture, bool]:
    """For the space left: the moves side by side, then the target's sheet, then the others'.

    Also whether the moves found room.
    """
    rows = Picture()
    choices = list(scene.preview.choices) if scene.preview and one is scene.fight.active else []
    if with_moves := 0 < len(choices) < room:
        rows = [(), *moves_table(choices, width)]
    target = one.order.target if one and one.order else ""
    others = [other for other in scene.order if other is not one and not other.gone]
    for other in sorted(others, key=lambda other: (other.tag != target, not other.sheet.player)):
        if room - len(rows) < 4:
            break
        name = line(scene.sides[other.side], f" {other.name}")
        rows += [(), _rule(name, width), *sheet_rows(scene, other, width)]
    return rows, with_moves
