"""What goes into a report, whatever its format."""

from collections.abc import Iterable
from typing import NamedTuple

from affray_rules.engine.events.action import Rolled
from affray_rules.engine.events.time import RoundBegan
from affray_rules.engine.history import LogLine
from affray_rules.readers.players import known_names, players_view, safe_events
from affray_rules.readers.summary import summarise
from affray_rules.text import counted, format_working, line, plain
from affray_saves.fights.replaying import Saved

Cell = str | int


class Chart(NamedTuple):
    title: str
    series: dict[str, list[int]]
    rounds: list[int]


class Report(NamedTuple):
    title: str
    facts: list[str]
    table: list[list[str]]  # The first row is the heading.
    charts: list[Chart]
    turning_points: list[str]
    rounds: list[tuple[str, list[LogLine]]]
    rolls: list[list[Cell]]  # The first row is the heading.


def _by_round(told: Iterable[LogLine]) -> list[tuple[str, list[LogLine]]]:
    rounds: list[tuple[str, list[LogLine]]] = [("Line-up", [])]
    for said in told:
        if isinstance(said.event, RoundBegan):
            rounds.append((plain(said.words), []))
        else:
            rounds[-1][1].append(said)
    return [(title, lines) for title, lines in rounds if lines]


def _rounds_of(saved: Saved) -> dict[int, int]:
    """The round in which each event fell, by its identity."""
    rounds, now = {}, 0
    for event in (event for step in saved.history.in_effect for event in step.events):
        now = event.round if isinstance(event, RoundBegan) else now
        rounds[id(event)] = now
    return rounds


def _facts(saved: Saved, rounds: int, outcome: str) -> list[str]:
    game, date = saved.history.game.title, f"{saved.header.local_time:%d %B %Y}"
    return [game, date, counted(rounds, "round"), outcome]


def for_the_gm(saved: Saved) -> Report:
    history, round_of = saved.history, _rounds_of(saved)
    summary = summarise(history)
    told = [pair for step in history.in_effect for pair in step.told]
    table = [["name", "side", "status", "health", *summary.headings]] + [
        [
            r.one.name,
            r.one.side,
            r.one.status,
            f"{r.one.health}/{r.one.sheet.health_max}",
            *r.cells(),
        ]
        for r in summary.records
    ]
    charts = [Chart("Each side's health", summary.sides, summary.rounds)] + [
        Chart(
            side,
            {r.one.name: r.health for r in summary.records if r.one.side == side},
            summary.rounds,
        )
        for side in summary.sides
    ]
    rolls: list[list[Cell]] = [
        [
            "step",
            "round",
            "who",
            "roll",
            "dice",
            "faces",
            "result",
            "needs",
            "modifiers",
            "rolled_by",
            "adds",
        ]
    ]
    rolls += [
        [
            *(number, round_of[id(roll)], step.names(roll.who), roll.label, str(roll.pool)),
            *(roll.faces, roll.result),
            *("" if roll.need is None else roll.need - roll.adds, format_working(roll.why)),
            "table" if roll.typed else "app",
            roll.adds,
        ]
        for number, step in enumerate(history.in_effect)
        for roll in step.events
        if isinstance(roll, Rolled)
    ]
    return Report(
        saved.header.title,
        _facts(saved, history.now.rounds_fought, summary.outcome),
        table,
        charts,
        [f"Round {round_of[id(e)]}: {plain(said)}" for e, said, _ in told if e.turning_point()],
        _by_round(told),
        rolls,
    )


def for_the_players(saved: Saved) -> Report:
    history, round_of = saved.history, _rounds_of(saved)
    view, safe = players_view(history), list(safe_events(history))
    table = [["name", "state", "health"]] + [
        [seen.name, seen.state, "{}/{}".format(*seen.health) if seen.health else ""]
        for seen in view.order
    ]
    summary = summarise(history)
    with_numbers = {seen.name for seen in view.order if seen.health}
    party = {r.one.name: r.health for r in summary.records if r.one.name in with_numbers}
    rolls: list[list[Cell]] = [["round", "who", "faces"]]
    rolls += [
        [round_of[id(event)], known_names(history.now)(event.who), event.faces]
        for _, event, _ in safe
        if isinstance(event, Rolled)
    ]
    return Report(
        saved.header.title,
        _facts(saved, view.round, view.result or "in progress"),
        table,
        [Chart("The party's health", party, summary.rounds)] if party else [],
        [f"Round {round_of[id(e)]}: {words}" for _, e, words in safe if e.turning_point()],
        _by_round(LogLine(event, line(words), 0) for _, event, words in safe),
        rolls,
    )
