"""A fight's totals, luck and health over time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from affray_rules.engine.columns import Column
from affray_rules.engine.event import evolve
from affray_rules.engine.events.action import Rolled
from affray_rules.engine.events.roster import Left
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.history import History, Step
from affray_rules.engine.turns import turn_order
from affray_rules.errors import Refusal
from affray_rules.text import counted

GRAVEST_FIRST = "†»+z!#"
MOST_SAMPLES = 400


@dataclass
class Record:
    one: Combatant
    columns: Sequence[Column]
    totals: Counter[str] = field(default_factory=Counter)
    surprises: list[float] = field(default_factory=list)  # Each roll, in standard deviations.
    health: list[int] = field(default_factory=list)

    @property
    def luck(self) -> float:
        """How far their dice ran above expectation, in standard deviations."""
        return sum(self.surprises) / sqrt(len(self.surprises)) if self.surprises else 0.0

    def note_luck(self, roll: Rolled) -> None:
        try:
            mean, variance = roll.pool.mean_and_variance()
        except Refusal:  # Too large to have odds.
            return
        if variance:
            lead = mean - roll.result if roll.low else roll.result - mean
            self.surprises.append(lead / sqrt(variance))

    def cells(self) -> list[str]:
        luck = f"{self.luck:+z.1f}σ" if self.surprises else "-"
        return [*(column.cell(self.totals) for column in self.columns), luck]


class FightSummary(NamedTuple):
    outcome: str
    length: str
    headings: list[str]  # Of each record's cells.
    records: list[Record]
    sides: dict[str, list[int]]
    rounds: list[int]  # The round at each sample of health.


def outcome(fight: Fight) -> str:
    if fight.ended or fight.winner is not None:
        return fight.verdict or "Ended"
    return "in progress"


def summarise(history: History) -> FightSummary:
    steps, fight = history.in_effect, history.now
    left = {event.who for step in steps[1:] for event in step.events if isinstance(event, Left)}
    absent = [one for one in fight.everyone.values() if not one.present and one.tag in left]
    columns = fight.game.reports.summary_columns
    records = {one.tag: Record(one, columns) for one in (*turn_order(fight), *absent)}
    for event in (event for step in steps for event in step.events):
        for tag, column, amount in event.tally():
            if tag in records:
                records[tag].totals[column] += amount
        if isinstance(event, Rolled) and event.who in records:
            records[event.who].note_luck(event)
    sides, rounds = _chart_health(history, records)
    length = f"{counted(fight.rounds_fought, 'round')}, {counted(history.position, 'step')}"
    headings = [*(column.heading for column in columns), "luck"]
    return FightSummary(outcome(fight), length, headings, list(records.values()), sides, rounds)


def _chart_health(
    history: History, records: dict[str, Record]
) -> tuple[dict[str, list[int]], list[int]]:
    sides: dict[str, list[int]] = {record.one.side: [] for record in records.values()}
    rounds: list[int] = []
    fight, stride = history.at(0), history.position // MOST_SAMPLES + 1
    for number, step in enumerate(history.in_effect):
        for event in step.events if number else ():
            evolve(fight, event)
        if number % stride and number != history.position:
            continue
        strength: defaultdict[str, int] = defaultdict(int)
        for tag, record in records.items():
            one = fight.everyone.get(tag)
            record.health.append(max(0, one.health) if one and not one.gone else 0)
            strength[record.one.side] += record.health[-1]
        for side, series in sides.items():
            series.append(strength[side])
        rounds.append(step.round)
    return sides, rounds


def turning_point(step: Step) -> str:
    """The gravest sign among a step's events."""
    signs = {event.turning_point() for event in step.events}
    return next((sign for sign in GRAVEST_FIRST if sign in signs), "")
