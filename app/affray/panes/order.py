"""Turn order."""

from affray.draw.boxes import box, columns, hidden_rows
from affray.draw.cells import Picture, fit, toned, width_of
from affray.panes.scene import Scene
from affray_rules.engine.fight import Combatant
from affray_rules.engine.turns import DECLARE, up_next
from affray_rules.text import Gauge, Line, Span, accent, bad, dim, good, joined, line, strong, warn

STATUS = {"frozen": warn, "fled": warn, "unconscious": bad, "dying": bad, "dead": bad}


def stage(scene: Scene) -> str:
    fight = scene.fight
    phase = fight.turn.phase.capitalize()
    return f"Round {fight.round} · {phase}" if fight.round else phase


def _mark(scene: Scene, one: Combatant, following: str) -> Span:
    fight = scene.fight
    if one.tag in scene.marked:
        return accent("+")
    if one.tag == fight.turn.who:
        return Span("▶", "accent strong")
    if one.tag == following:
        return accent("›")
    done = one.declared if fight.turn.phase == DECLARE else one.done
    return good("✓") if done and fight.running and one.standing else Span(" ")


def remarks(scene: Scene, one: Combatant) -> Line:
    fight = scene.fight
    return joined(
        [
            STATUS[one.status](one.status) if one.status in STATUS else "",
            *(warn(condition.name) for condition in one.conditions if not one.gone),
            dim("hidden" * one.sheet.hidden),
            dim("next round" * (one.late and fight.running)),
            fight.game.panes.order(fight, one),
        ]
    )


def order_rows(scene: Scene, people: list[Combatant], width: int) -> Picture:
    following = next(iter(up_next(scene.fight)), "")
    longest = max((width_of(line(one.name)) for one in people), default=0)
    rows, ends = [], []
    for one in people:
        active = one.tag == scene.fight.turn.who
        name = dim(one.name) if one.gone else strong(one.name) if active else Span(one.name)
        rows.append(
            (
                line(Span(one.tag, "key" if scene.picking else "dim")),
                line(_mark(scene, one, following)),
                line("" if one.initiative is None else str(one.initiative)),
                line(scene.sides[one.side], " ", fit(line(name), min(longest, max(8, width // 4)))),
                Gauge(0 if one.gone else one.health, one.sheet.health_max),
                line(
                    dim(f"{one.health}/") if one.gone else f"{one.health}/",
                    dim(str(one.sheet.health_max)),
                ),
            )
        )
        ends.append(line(Span("*", "changed") if scene.changed(one) else " ", remarks(scene, one)))
    starts = columns(rows, width, numbers={2, 5}, bars=max(4, min(20, width // 4 - 6)))
    picture = [fit((*start, *end), width) for start, end in zip(starts, ends, strict=True)]
    return [
        toned(row, "selected")
        if one is scene.focus and (scene.selected or scene.fight.active)
        else row
        for one, row in zip(people, picture, strict=True)
    ]


def order_pane(scene: Scene, first: int, width: int, height: int, lit: bool) -> Picture:
    people = scene.order[first : first + max(1, height - 2)]
    rows = order_rows(scene, people, width - 4) or [line(dim("Nobody is here yet."))]
    legend = joined((line(sign, dim(f" {side}")) for side, sign in scene.sides.items()), "  ")
    more = hidden_rows(first, len(people), len(scene.order))
    return box(
        "Turn order",
        rows,
        width,
        height,
        note=line(strong(stage(scene))),
        foot=legend,
        more=more,
        lit=lit,
    )
