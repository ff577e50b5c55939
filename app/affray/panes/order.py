"""The Turn order pane, which has a row for each combatant."""

from affray.draw.cells import Picture, add_tone, fit, fit_name, width_of
from affray.draw.columns import columns
from affray.panes.content import PaneContent
from affray.panes.view import FightView
from affray_rules.engine.fight import DECLARE, Combatant, Names, Role
from affray_rules.engine.panes import Row
from affray_rules.engine.turns import up_next
from affray_rules.readers.players import seen_as
from affray_rules.text import (
    Gauge,
    Line,
    Part,
    Span,
    accent,
    bad,
    dim,
    good,
    joined,
    line,
    strong,
    warn,
)

STATUS_TONES = {"frozen": warn, "fled": warn, "unconscious": bad, "dying": bad, "dead": bad}
MOST_FALLEN_NAMED = 40
NARROW = 48
"""In a pane narrower than this, a column of initiative takes the room of the maximum health."""


class TagsAsNames(Names):
    """Names that call everyone by their tag, for a row that has no room for real names."""

    def __missing__(self, tag: str) -> Role:
        return Role(tag)


def stage_label(view: FightView) -> str:
    """Say how far the fight has got: its round, and its phase or that it is over."""
    fight = view.fight
    if fight.ended:
        return f"Round {fight.rounds_fought} · Over"
    if fight.winner is not None and not fight.under_way:
        return f"Round {fight.rounds_fought} · Decided"
    phase = fight.turn.phase.capitalize()
    return f"Round {fight.round} · {phase}" if fight.round else phase


def _marker(view: FightView, one: Combatant, next_tag: str) -> Span:
    """Return the sign for someone who is picked, has the turn, is in focus, is next or is done."""
    fight = view.fight
    if one.tag in view.marked:
        return accent("+")
    if one.tag == fight.turn.who:
        return Span("▶", "accent strong")
    if one is view.focus:
        return Span("•")
    if one.tag == next_tag:
        return accent("›")
    done = one.declared if fight.turn.phase == DECLARE else one.done
    return good("✓") if done and fight.running and one.standing else Span(" ")


def _remarks(view: FightView, one: Combatant, names: Names) -> Line:
    """Return the words that end a row: status, conditions, disguise, and the game's own."""
    fight = view.fight
    parts: list[Part] = []
    if one.status in STATUS_TONES:
        parts.append(STATUS_TONES[one.status](one.status))
    if not one.gone:
        parts += [warn(condition.name) for condition in one.conditions]
    if one.sheet.hidden:
        parts.append(dim("hidden"))
    elif alias := seen_as(fight, one):
        parts.append(dim(f"seen as {alias}"))
    if one.late and fight.running:
        parts.append(dim("next round"))
    parts.append(fight.game.panes.order(fight, one, names))
    return joined(parts)


def _cells(view: FightView, one: Combatant, name_width: int, next_tag: str, is_tight: bool) -> Row:
    """Return the cells that begin a row: tag, marker, initiative, name, gauge and health."""
    if one.gone:
        name = dim(one.name)
    elif one.tag == view.fight.turn.who:
        name = strong(one.name)
    else:
        name = Span(one.name)
    full = one.sheet.health_max
    return (
        line(Span(view.shortcuts.get(one.tag, one.tag), "key" if view.picking else "dim")),
        line(_marker(view, one, next_tag)),
        line("" if one.initiative is None else str(one.initiative)),
        line(view.sides[one.side], " ", fit_name(name, name_width)),
        Gauge(0 if one.gone else one.health, full),
        line(Span(str(one.health), "dim" if one.gone else ""), dim("" if is_tight else f"/{full}")),
    )


def _finish_row(view: FightView, one: Combatant, cells: Line, width: int) -> Line:
    """Put the remarks after a row's cells, and mark the row if it has changed or is in focus."""
    room = width - width_of(cells) - 1
    remarks = _remarks(view, one, view.fight.names)
    if width_of(remarks) > room:
        remarks = _remarks(view, one, TagsAsNames())
    between = line(" ", Span("*", "changed"), " ") if view.has_changed(one) else " "
    row = line(cells, between, remarks)
    return add_tone(fit(row, width), "selected") if one is view.focus else row


def order_rows(view: FightView, people: list[Combatant], width: int) -> Picture:
    """Draw a row of the turn order for each of these combatants."""
    next_tag = next(iter(up_next(view.fight)), "")
    longest_name = max((width_of(line(one.name)) for one in people), default=0)
    name_width = min(longest_name, max(8, width // 4))
    bar_width = max(4, min(20, width // 4 - 6))
    is_tight = width < NARROW and any(one.initiative is not None for one in people)
    rows = [_cells(view, one, name_width, next_tag, is_tight) for one in people]
    lined_up = columns(rows, width, numbers={2, 5}, bars=bar_width)
    return [_finish_row(view, one, row, width) for one, row in zip(people, lined_up, strict=True)]


def split_off_fallen(view: FightView, room: int) -> tuple[list[Combatant], list[Combatant]]:
    """Return those who get a row each, and the fallen foes who share one.

    The fallen give up their rows only if there are several of them, and not room for everyone.
    """
    kept: list[Combatant] = []
    fallen: list[Combatant] = []
    for one in view.order:
        matters = one.sheet.player or one is view.focus or one.tag in view.marked
        if not one.gone or matters or view.has_changed(one):
            kept.append(one)
        else:
            fallen.append(one)
    if len(view.order) > room and len(fallen) > 1:
        return kept, fallen
    return view.order, []


def order_pane(
    view: FightView, people: list[Combatant], fallen: list[Combatant], width: int
) -> PaneContent:
    """Return what the pane shows: a row for each of `people`, and one for all the `fallen`."""
    closing_rows: Picture = []
    if fallen:
        names = ", ".join(f"{one.tag} {one.name}" for one in fallen[:MOST_FALLEN_NAMED])
        closing_rows.append(line(dim(f"{len(fallen)} fallen: {names}")))
    elif not people:
        closing_rows.append(line(dim("Nobody is here yet.")))

    def some_rows(first: int, count: int) -> Picture:
        rows = order_rows(view, people[first : first + count], width) + closing_rows
        return rows[:count]

    return PaneContent(
        "Members" if view.fight.is_party else "Turn order",
        len(people) + len(closing_rows),
        some_rows,
        focus=next((place for place, one in enumerate(people) if one is view.focus), 0),
        note=() if view.fight.is_party else line(strong(stage_label(view))),
        foot=joined((line(sign, dim(f" {side}")) for side, sign in view.sides.items()), "  "),
    )
