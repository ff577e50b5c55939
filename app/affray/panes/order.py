"""Turn order."""

from affray.draw.cells import Picture, fit, fit_name, toned, width_of
from affray.draw.columns import columns
from affray.panes.content import PaneContent
from affray.panes.view import FightView
from affray_rules.engine.fight import DECLARE, Combatant, Names, Role
from affray_rules.engine.panes import Row
from affray_rules.engine.turns import up_next
from affray_rules.readers.players import seen_as
from affray_rules.text import Gauge, Line, Span, accent, bad, dim, good, joined, line, strong, warn


class Tags(Names):
    def __missing__(self, tag: str) -> Role:
        return Role(tag)


STATUS = {"frozen": warn, "fled": warn, "unconscious": bad, "dying": bad, "dead": bad}


def stage(view: FightView) -> str:
    fight = view.fight
    phase = fight.turn.phase.capitalize()
    if fight.ended or (fight.winner is not None and not fight.under_way):
        return f"Round {fight.rounds_fought} · {'Over' if fight.ended else 'Decided'}"
    return f"Round {fight.round} · {phase}" if fight.round else phase


def _mark(view: FightView, one: Combatant, following: str) -> Span:
    fight = view.fight
    if one.tag in view.marked:
        return accent("+")
    if one.tag == fight.turn.who:
        return Span("▶", "accent strong")
    if one is view.focus:
        return Span("•")
    if one.tag == following:
        return accent("›")
    done = one.declared if fight.turn.phase == DECLARE else one.done
    return good("✓") if done and fight.running and one.standing else Span(" ")


def remarks(view: FightView, one: Combatant, names: Names) -> Line:
    fight, alias = view.fight, seen_as(view.fight, one)
    return joined(
        [
            STATUS[one.status](one.status) if one.status in STATUS else "",
            *(warn(condition.name) for condition in one.conditions if not one.gone),
            dim("hidden" if one.sheet.hidden else alias and f"seen as {alias}"),
            dim("next round" if one.late and fight.running else ""),
            fight.game.panes.order(fight, one, names),
        ]
    )


def _figures(view: FightView, one: Combatant, name_width: int, following: str, tight: bool) -> Row:
    tone = dim if one.gone else strong if one.tag == view.fight.turn.who else Span
    full = one.sheet.health_max
    return (
        line(Span(view.shortcuts.get(one.tag, one.tag), "key" if view.picking else "dim")),
        line(_mark(view, one, following)),
        line("" if one.initiative is None else str(one.initiative)),
        line(view.sides[one.side], " ", fit_name(tone(one.name), name_width)),
        Gauge(0 if one.gone else one.health, full),
        line(Span(str(one.health), "dim" if one.gone else ""), dim("" if tight else f"/{full}")),
    )


def _finished(view: FightView, one: Combatant, figures: Line, width: int) -> Line:
    room = width - width_of(figures) - 1
    said = remarks(view, one, view.fight.names)
    if width_of(said) > room:
        said = remarks(view, one, Tags())
    row = line(figures, line(" ", Span("*", "changed"), " ") if view.changed(one) else " ", said)
    return toned(fit(row, width), "selected") if one is view.focus else row


def order_rows(view: FightView, people: list[Combatant], width: int) -> Picture:
    following = next(iter(up_next(view.fight)), "")
    longest = max((width_of(line(one.name)) for one in people), default=0)
    name_width = min(longest, max(8, width // 4))
    tight = width < 48 and any(one.initiative is not None for one in people)
    rows = [_figures(view, one, name_width, following, tight) for one in people]
    figures = columns(rows, width, numbers={2, 5}, bars=max(4, min(20, width // 4 - 6)))
    return [_finished(view, one, row, width) for one, row in zip(people, figures, strict=True)]


def with_rows(view: FightView, room: int) -> tuple[list[Combatant], list[Combatant]]:
    """Who has a row, and the fallen foes who give theirs up when there is not room for all."""
    kept, fallen = list[Combatant](), list[Combatant]()
    for one in view.order:
        matters = one.sheet.player or one is view.focus or one.tag in view.marked
        (kept if not one.gone or matters or view.changed(one) else fallen).append(one)
    return (kept, fallen) if len(view.order) > room and fallen[1:] else (view.order, [])


def order_pane(
    view: FightView, people: list[Combatant], fallen: list[Combatant], width: int
) -> PaneContent:
    names = ", ".join(f"{one.tag} {one.name}" for one in fallen[:40])
    last = [line(dim(f"{len(fallen)} fallen: {names}"))] if fallen else []
    last = last if people or fallen else [line(dim("Nobody is here yet."))]

    def rows(first: int, many: int) -> Picture:
        return (order_rows(view, people[first : first + many], width) + last)[:many]

    return PaneContent(
        "Members" if view.fight.is_party else "Turn order",
        len(people) + len(last),
        rows,
        focus=next((n for n, one in enumerate(people) if one is view.focus), 0),
        note=() if view.fight.is_party else line(strong(stage(view))),
        foot=joined((line(sign, dim(f" {side}")) for side, sign in view.sides.items()), "  "),
    )
