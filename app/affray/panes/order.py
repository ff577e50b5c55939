"""Turn order."""

from affray.draw.boxes import box, columns, hidden_rows
from affray.draw.cells import Picture, fit, fit_name, toned, width_of
from affray.panes.scene import Scene
from affray_rules.engine.fight import Combatant, Names, Role
from affray_rules.engine.game import Row
from affray_rules.engine.turns import DECLARE, up_next
from affray_rules.readers.players import seen_as
from affray_rules.text import Gauge, Line, Span, accent, bad, dim, good, joined, line, strong, warn


class Tags(Names):
    def __missing__(self, tag: str) -> Role:
        return Role(tag)


STATUS = {"frozen": warn, "fled": warn, "unconscious": bad, "dying": bad, "dead": bad}


def stage(scene: Scene) -> str:
    fight = scene.fight
    phase = fight.turn.phase.capitalize()
    if fight.ended or (fight.winner is not None and not fight.under_way):
        return f"Round {fight.rounds_fought} · {'Over' if fight.ended else 'Decided'}"
    return f"Round {fight.round} · {phase}" if fight.round else phase


def _mark(scene: Scene, one: Combatant, following: str) -> Span:
    fight = scene.fight
    if one.tag in scene.marked:
        return accent("+")
    if one.tag == fight.turn.who:
        return Span("▶", "accent strong")
    if one is scene.focus:
        return Span("•")
    if one.tag == following:
        return accent("›")
    done = one.declared if fight.turn.phase == DECLARE else one.done
    return good("✓") if done and fight.running and one.standing else Span(" ")


def remarks(scene: Scene, one: Combatant, names: Names) -> Line:
    fight, alias = scene.fight, seen_as(scene.fight, one)
    return joined(
        [
            STATUS[one.status](one.status) if one.status in STATUS else "",
            *(warn(condition.name) for condition in one.conditions if not one.gone),
            dim("hidden" if one.sheet.hidden else alias and f"seen as {alias}"),
            dim("next round" if one.late and fight.running else ""),
            fight.game.panes.order(fight, one, names),
        ]
    )


def _figures(scene: Scene, one: Combatant, name_width: int, following: str, tight: bool) -> Row:
    tone = dim if one.gone else strong if one.tag == scene.fight.turn.who else Span
    full = one.sheet.health_max
    return (
        line(Span(one.tag, "key" if scene.picking else "dim")),
        line(_mark(scene, one, following)),
        line("" if one.initiative is None else str(one.initiative)),
        line(scene.sides[one.side], " ", fit_name(tone(one.name), name_width)),
        Gauge(0 if one.gone else one.health, full),
        line(Span(str(one.health), "dim" if one.gone else ""), dim("" if tight else f"/{full}")),
    )


def _finished(scene: Scene, one: Combatant, figures: Line, width: int) -> Line:
    room = width - width_of(figures) - 1
    said = remarks(scene, one, scene.fight.names)
    if width_of(said) > room:
        said = remarks(scene, one, Tags())
    row = line(figures, line(" ", Span("*", "changed"), " ") if scene.changed(one) else " ", said)
    return toned(fit(row, width), "selected") if one is scene.focus else row


def order_rows(scene: Scene, people: list[Combatant], width: int) -> Picture:
    following = next(iter(up_next(scene.fight)), "")
    longest = max((width_of(line(one.name)) for one in people), default=0)
    name_width = min(longest, max(8, width // 4))
    tight = width < 48 and any(one.initiative is not None for one in people)
    rows = [_figures(scene, one, name_width, following, tight) for one in people]
    figures = columns(rows, width, numbers={2, 5}, bars=max(4, min(20, width // 4 - 6)))
    return [_finished(scene, one, row, width) for one, row in zip(people, figures, strict=True)]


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
