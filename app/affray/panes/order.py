"""The Turn order pane, which has a row for each combatant."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from affray.draw.cells import Picture, add_tone, drop_parts_to_fit, fit, fit_name, width_of
from affray.draw.charts import bar
from affray.draw.columns import columns
from affray.panes.content import PaneContent
from affray.panes.view import FightView
from affray_rules.engine.fight import DECLARE, Combatant, Names, Role
from affray_rules.engine.panes import Row
from affray_rules.engine.turns import up_next
from affray_rules.readers.players.sight import seen_as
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
"""In a pane narrower than this, a figure such as AC takes the room of the maximum health."""
SHORTEST_REMARK = 8
"""With less room than this, an aside that does not fit is left out, and not cut short."""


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
        parts += [warn(condition.name) for condition in fight.game.panes.conditions(one)]
    if one.sheet.hidden:
        parts.append(dim("hidden"))
    elif alias := seen_as(fight, one):
        parts.append(dim(f"seen as {alias}"))
    if one.late and fight.running:
        parts.append(dim("next round"))
    parts.append(fight.game.panes.order(fight, one, names))
    return joined(parts)


def _name_of(view: FightView, one: Combatant) -> Span:
    if one.gone:
        return dim(one.name)
    return strong(one.name) if one.tag == view.fight.turn.who else Span(one.name)


def _cells(view: FightView, one: Combatant, next_tag: str, is_tight: bool) -> tuple[Row, Row]:
    """Return the cells before a row's name, and those after its gauge: health and any figure."""
    before = (
        line(Span(view.shortcuts.get(one.tag, one.tag), "key" if view.picking else "dim")),
        line(_marker(view, one, next_tag)),
        line("" if one.initiative is None else str(one.initiative)),
        line(view.sides[one.side]),
    )
    out_of = dim("hp" if is_tight else f"/{one.sheet.health_max}")
    health = line(Span(str(one.health), "dim" if one.gone else ""), out_of)
    return before, (health, view.fight.game.panes.figure(view.fight, one))


class _Widths(NamedTuple):
    """The widths of a pane's rows, and of the names and the gauges in them."""

    row: int
    name: int
    gauge: int


def _draw_row(view: FightView, one: Combatant, before: Line, after: Line, widths: _Widths) -> Line:
    """Draw a row. Its gauge gives way to a long name, or to a condition that would be cut."""
    if one.gone:
        after = after[: 1 + max(n for n, span in enumerate(after) if span.text.strip())]
    between = line(" ", Span("*", "changed"), " ") if view.has_changed(one) else line(" ")
    room = widths.row - width_of((*before, *after, *between)) - 2  # For the name and the remarks.
    name, usual = _name_of(view, one), widths.name + 1 + widths.gauge
    remarks = _remarks(view, one, view.fight.names)
    if width_of(remarks) > room - max(usual, width_of((name,))):
        remarks = _remarks(view, one, TagsAsNames())
    has_news = one.status != "fighting" or bool(one.conditions or one.sheet.hidden)
    first_news = width_of(_fit_remarks(remarks, 0)) if has_news else 0
    if width_of((name,)) <= widths.name and first_news <= room - usual:
        gauge = Gauge(0 if one.gone else one.health, one.sheet.health_max)
        middle = line(fit_name(name, widths.name), " ", bar(gauge, widths.gauge))
    else:
        has_a_figure = view.fight.game.panes.figure(view.fight, one)
        spare = room - (first_news if has_a_figure else width_of(remarks))
        wanted = max(usual, min(width_of((name,)), spare))
        middle = fit_name(name, max(widths.name, min(wanted, room - first_news)))
    remarks = _fit_remarks(remarks, room - width_of(middle))
    row = line(before, " ", middle, " ", after, between, remarks)
    return add_tone(fit(row, widths.row), "selected") if one is view.focus else row


def _fit_remarks(remarks: Line, width: int) -> Line:
    """Drop whole remarks that do not fit, and say so if any of them was a warning."""
    kept = drop_parts_to_fit(remarks, width)
    if any(span.tone in ("warn", "bad") for span in remarks[len(kept) :]):
        return line(drop_parts_to_fit(remarks, width - 2), warn(" +"))
    is_an_aside = all(span.tone == "dim" for span in kept)
    is_a_cut_aside = is_an_aside and width < min(width_of(kept), SHORTEST_REMARK)
    return () if is_a_cut_aside else kept


def order_rows(view: FightView, people: list[Combatant], width: int) -> Picture:
    """Draw a row of the turn order for each of these combatants."""
    if not people:
        return []
    next_tag = next(iter(up_next(view.fight)), "")
    longest_name = max(width_of(line(one.name)) for one in people)
    widest_name = max(8, width // 4) if width < NARROW else width // 3
    widths = _Widths(width, min(longest_name, widest_name), max(4, min(20, width // 4 - 6)))
    has_figures = any(view.fight.game.panes.figure(view.fight, one) for one in people)
    cells = [_cells(view, one, next_tag, width < NARROW and has_figures) for one in people]
    befores = columns([before for before, _ in cells], width, numbers={2})
    afters = columns([after for _, after in cells], width, numbers={0})
    rows = zip(people, befores, afters, strict=True)
    return [_draw_row(view, one, before, after, widths) for one, before, after in rows]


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


def closing_rows(view: FightView, fallen: list[Combatant]) -> Picture:
    """Return the rows under the combatants': one for the `fallen`, and one for each wave."""
    rows = []
    if fallen:
        names = ", ".join(f"{one.tag} {one.name}" for one in fallen[:MOST_FALLEN_NAMED])
        rows.append(line(dim(f"{len(fallen)} fallen: {names}")))
    if not view.fight.ended:
        for in_round, waves in groupby(view.fight.waves, key=attrgetter("round")):
            rows.append(line(accent(f"Round {in_round}: "), dim(", ".join(map(str, waves)))))
    return rows


def _legend(view: FightView) -> Line:
    """Say what the signs of the sides mean, and what the numbers before the names are."""
    sides = [line(sign, dim(f" {side}")) for side, sign in view.sides.items()]
    numbers = (one.initiative for one in (view.focus, *view.order) if one)
    number = next((each for each in numbers if each is not None), None)
    initiative = () if number is None else line(str(number), dim(" initiative"))
    return joined([initiative, *sides], "  ")


def order_pane(
    view: FightView, people: list[Combatant], fallen: list[Combatant], width: int
) -> PaneContent:
    """Return what the pane shows: a row for each of `people`, and one for all the `fallen`."""
    last_rows = closing_rows(view, fallen)
    if not (people or last_rows):
        last_rows = [line(dim("Nobody is here yet."))]

    def some_rows(first: int, count: int) -> Picture:
        rows = order_rows(view, people[first : first + count], width) + last_rows
        return rows[:count]

    return PaneContent(
        "Members" if view.fight.is_party else "Turn order",
        len(people) + len(last_rows),
        some_rows,
        focus=next((place for place, one in enumerate(people) if one is view.focus), 0),
        note=() if view.fight.is_party else line(strong(stage_label(view))),
        foot=_legend(view),
    )
