"""What is worth retelling of one fight, as the GM knows it or as the players saw it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from affray_rules.engine.event import Event, evolve
from affray_rules.engine.events.action import StatusChanged, Wounded
from affray_rules.engine.fight import GM, Combatant, Fight, Names, Status
from affray_rules.engine.history import History
from affray_rules.readers.changes import what_rose
from affray_rules.readers.players import known_names, players_view, safe_events

DOWN = ("dead", "dying", "unconscious")
# The tallies that the players could keep for themselves. The others give away foes' numbers.
OPEN_TALLIES = ("taken", "hits", "misses")


class Blow(NamedTuple):
    who: str
    by: str  # Empty if it was nobody's, or the reader may not know whose.
    amount: int
    left: int
    full: int


class TurningPoint(NamedTuple):
    round: int
    event: Event
    by: str  # Who felled them, if that is what happened.


@dataclass
class Account:
    """People are tags here, and only those whom the reader may know of."""

    names: Names
    people: dict[str, Combatant]
    rounds: int
    over: bool
    verdict: str
    fought: list[str] = field(default_factory=list)
    statuses: dict[str, Status] = field(default_factory=dict)  # At the end.
    blows: list[Blow] = field(default_factory=list)
    turning_points: list[TurningPoint] = field(default_factory=list)
    tallies: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    gains: dict[str, list[tuple[str, int, int]]] = field(default_factory=dict)

    def felled_by(self, tag: str) -> int:
        """Count those outside the party whom they brought down. Nobody is felled twice."""
        first: dict[str, str] = {}
        for point in self.turning_points:
            if isinstance(point.event, StatusChanged) and point.event.status in DOWN:
                first.setdefault(point.event.who, point.by)
        return sum(by == tag and not self.names[who].player for who, by in first.items())


def _opened(history: History, players: bool) -> Account:
    now = history.now
    if not players:
        over = now.ended or now.winner is not None
        return Account(now.names, now.everyone, now.rounds_fought, over, now.verdict)
    names, view = known_names(now), players_view(history)
    people = {tag: c for tag, c in now.everyone.items() if tag in names and not c.sheet.hidden}
    verdict = now.verdict if view.result == now.verdict else ""
    return Account(names, people, view.round, now.ended or bool(verdict), verdict)


def _gains(history: History, players: bool) -> dict[str, list[tuple[str, int, int]]]:
    # Experience is withheld with its column, since it can be a foe's rating.
    closed = [
        c for c in history.game.reports.summary_columns if players and c.tally not in OPEN_TALLIES
    ]
    withheld = {word for column in closed for word in (column.heading, column.tally)}
    return {
        tag: [rise for rise in risen if rise[0].lower() not in withheld]
        for tag, risen in what_rose(history).items()
    }


def account_of(history: History, players: bool) -> Account:
    """Replay a fight, noting only the events that the reader may know of."""
    account, fight = _opened(history, players), Fight(history.game, history.game.settings())
    safe = {id(event) for _, event, _ in safe_events(history)} if players else set()
    fought: set[str] = set()
    for step in history.in_effect:
        felling: dict[str, str] = {}
        for event in step.events:
            evolve(fight, event)
            if players and id(event) not in safe:
                continue
            for tag, tally, amount in event.tally():
                account.tallies[tag][tally] += amount
            by = ""
            if isinstance(event, Wounded):
                unseen = players and (event.by not in account.people or step.names[event.by].hidden)
                striker = "" if unseen or event.by in (GM, event.who) else event.by
                full = fight[event.who].sheet.health_max
                account.blows.append(Blow(event.who, striker, event.amount, event.left, full))
                felling[event.who] = striker if event.left <= 0 else ""
            elif isinstance(event, StatusChanged):
                account.statuses[event.who] = event.status
                by = felling.pop(event.who, "") if event.status in DOWN else ""
            if event.turning_point():
                account.turning_points.append(TurningPoint(fight.rounds_fought, event, by))
        if fight.running:
            fought.update(fight.lineup)
    account.fought = [tag for tag in account.people if tag in fought]
    # The players do not see what becomes of someone who has left.
    account.statuses |= {t: c.status for t, c in account.people.items() if c.present or not players}
    account.gains = {t: g for t, g in _gains(history, players).items() if g and t in account.people}
    return account
