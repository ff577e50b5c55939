"""Choosing what goes into a fight's report, for the GM or the players, whatever its format."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from affray_rules.engine.events.action import Rolled
from affray_rules.engine.events.time import RoundBegan
from affray_rules.engine.history import History
from affray_rules.engine.step import LogLine
from affray_rules.readers.players.sight import events_in_sight, known_names
from affray_rules.readers.players.story import whole_story
from affray_rules.readers.players.view import players_view, title_for_players
from affray_rules.readers.summary import FightSummary, summarise
from affray_rules.text import counted, format_working, line, plain
from affray_saves.fights.replaying import SavedFight

Cell = str | int
ROLL_HEADINGS = (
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
)


class HealthChart(NamedTuple):
    """The health of some combatants or sides, sampled through a fight."""

    title: str
    series: dict[str, list[int]]  # The samples, by the name of whoever they are of.
    rounds: list[int]  # The round in which each sample was taken.


class PeopleTable(NamedTuple):
    """How everyone fared, with a row for each combatant."""

    headings: list[str]
    rows: list[list[str]]


class RoundLog(NamedTuple):
    """The log of one round, or of the line-up before the first."""

    title: str
    lines: list[LogLine]


class FightReport(NamedTuple):
    """Everything that a report may hold. Each format takes the parts that it can show."""

    title: str
    facts: list[str]  # The game, the date, the number of rounds and the outcome.
    people: PeopleTable
    charts: list[HealthChart]
    turning_points: list[str]
    rounds: list[RoundLog]
    rolls: list[Sequence[Cell]]  # The first row is the headings.


def _split_into_rounds(log: Iterable[LogLine]) -> list[RoundLog]:
    """Split a log where each round begins, and leave out the rounds that have no lines."""
    rounds = [RoundLog("Line-up", [])]
    for log_line in log:
        if isinstance(log_line.event, RoundBegan):
            rounds.append(RoundLog(plain(log_line.words), []))
        else:
            rounds[-1].lines.append(log_line)
    return [round_log for round_log in rounds if round_log.lines]


def _rounds_by_event_id(history: History) -> dict[int, int]:
    """Return the round in which each event fell. The key is its `id`, since two may be equal."""
    rounds = {}
    current = 0
    for step in history.in_effect:
        for event in step.events:
            if isinstance(event, RoundBegan):
                current = event.round
            rounds[id(event)] = current
    return rounds


def format_date(saved: SavedFight) -> str:
    """Return the day on which a fight was made, such as "5 March 2027"."""
    return f"{saved.header.local_time:%d %B %Y}".lstrip("0")


def _list_facts(saved: SavedFight, rounds: int, outcome: str) -> list[str]:
    return [saved.history.game.title, format_date(saved), counted(rounds, "round"), outcome]


def _tabulate_everyone(summary: FightSummary) -> PeopleTable:
    rows = []
    for record in summary.records:
        one = record.one
        health = f"{one.health}/{one.sheet.health_max}"
        rows.append([one.name, one.side, one.status, health, *record.cells()])
    return PeopleTable(["name", "side", "status", "health", *summary.headings], rows)


def _chart_every_side(summary: FightSummary) -> list[HealthChart]:
    """Return one chart that compares the sides, and then a chart of each side's members."""
    charts = [HealthChart("Each side's health", summary.sides, summary.rounds)]
    for side in summary.sides:
        members = {
            record.one.name: record.health for record in summary.records if record.one.side == side
        }
        charts.append(HealthChart(side, members, summary.rounds))
    return charts


def _tabulate_every_roll(history: History, round_of: dict[int, int]) -> list[Sequence[Cell]]:
    """Return a row of headings, and then a row for each roll with all that is known of it."""
    rows: list[Sequence[Cell]] = [ROLL_HEADINGS]
    for number, step in enumerate(history.in_effect):
        rolls = [event for event in step.events if isinstance(event, Rolled)]
        for roll in rolls:
            row: list[Cell] = [
                number,
                round_of[id(roll)],
                step.names(roll.who),
                roll.label,
                str(roll.pool),
                roll.as_typed() if roll.call else roll.faces,
                roll.result,
                "" if roll.need is None else roll.need - roll.adds,
                format_working(roll.why),
                "table" if roll.typed else "app",
                roll.adds,
            ]
            rows.append(row)
    return rows


def for_the_gm(saved: SavedFight) -> FightReport:
    """Gather a report that holds nothing back."""
    history = saved.history
    round_of = _rounds_by_event_id(history)
    summary = summarise(history)
    log = [log_line for step in history.in_effect for log_line in step.log_lines]
    turning_points = [
        f"Round {round_of[id(event)]}: {plain(words)}"
        for event, words, _ in log
        if event.turning_point()
    ]
    return FightReport(
        title=saved.header.title,
        facts=_list_facts(saved, history.now.rounds_fought, summary.outcome),
        people=_tabulate_everyone(summary),
        charts=_chart_every_side(summary),
        turning_points=turning_points,
        rounds=_split_into_rounds(log),
        rolls=_tabulate_every_roll(history, round_of),
    )


def _chart_the_party(summary: FightSummary, names: set[str]) -> list[HealthChart]:
    """Return one chart of those who have these names, or none if nobody has."""
    party = {
        record.one.name: record.health for record in summary.records if record.one.name in names
    }
    if not party:
        return []
    return [HealthChart("The party's health", party, summary.rounds)]


def _tabulate_the_partys_rolls(history: History) -> list[Sequence[Cell]]:
    """Return a row of headings, and then the faces of each roll that a player was seen to make."""
    names = known_names(history.now)
    rows: list[Sequence[Cell]] = [["round", "who", "faces"]]
    for roll, in_round, _ in events_in_sight(history):
        if isinstance(roll, Rolled) and names[roll.who].player and roll.faces:
            rows.append([in_round, names(roll.who), roll.faces])
    return rows


def for_the_players(saved: SavedFight) -> FightReport:
    """Gather a report of only what the players' view shows."""
    history = saved.history
    view = players_view(history)

    people = PeopleTable(["name", "state", "health"], [])
    for seen in view.order:
        health = "{}/{}".format(*seen.health) if seen.health else ""
        people.rows.append([seen.name, seen.state, health])
    names_with_known_health = {seen.name for seen in view.order if seen.health}

    rounds = []
    turning_points = []
    for number, paragraphs in whole_story(history).items():
        sentences = [told for paragraph in paragraphs for told in paragraph.sentences]
        lines = [LogLine(event, line(words), depth=0) for words, event in sentences]
        rounds.append(RoundLog(f"Round {number}", lines))
        turning_points += [
            f"Round {number}: {words}" for words, event in sentences if event.turning_point()
        ]

    return FightReport(
        title=title_for_players(history.now, otherwise="A fight"),
        facts=_list_facts(saved, view.round, view.result or "in progress"),
        people=people,
        charts=_chart_the_party(summarise(history), names_with_known_health),
        turning_points=turning_points,
        rounds=rounds,
        rolls=_tabulate_the_partys_rolls(history),
    )
