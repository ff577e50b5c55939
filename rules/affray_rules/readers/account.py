"""What is worth retelling of one fight, as the GM knows it or as the players saw it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from affray_rules.engine.event import Event, evolve
from affray_rules.engine.events.action import StatusChanged, Wounded
from affray_rules.engine.events.roster import Joined
from affray_rules.engine.events.time import ConditionBegan, RoundBegan
from affray_rules.engine.fight import GM, Combatant, Fight, Names, Status
from affray_rules.engine.history import History
from affray_rules.engine.step import Step
from affray_rules.readers.changes import sheets_on_arrival
from affray_rules.readers.deeds import Deed, deeds_between
from affray_rules.readers.players.sight import events_in_sight, known_names
from affray_rules.readers.players.view import OVER, players_view

DOWN = ("dead", "dying", "unconscious")
# The tallies that the players could keep for themselves. The others give away foes' numbers.
OPEN_TALLIES = ("taken", "hits", "misses")


class RecordedWound(NamedTuple):
    """One loss of health, with what the victim had `left` of their `full` health after it."""

    who: str
    by: str  # Empty if it was nobody's, or the reader may not know whose.
    amount: int
    left: int
    full: int


class TurningPoint(NamedTuple):
    """An event that is worth retelling, such as a death or a flight, and its round."""

    round: int
    event: Event
    by: str  # Who felled them, if that is what happened.


@dataclass
class Account:
    """The record of one fight that its story is told from.

    People are named by their tags, and it holds only those whom the reader may know of.
    """

    names: Names
    people: dict[str, Combatant]
    rounds: int
    over: bool
    verdict: str
    fought: list[str] = field(default_factory=list)  # Those who were there while it ran.
    surprised: set[str] = field(default_factory=set)  # Those who were surprised at the outset.
    arrivals: dict[str, int] = field(default_factory=dict)  # For latecomers, the round they came.
    statuses: dict[str, Status] = field(default_factory=dict)  # At the end.
    wounds: list[RecordedWound] = field(default_factory=list)
    turning_points: list[TurningPoint] = field(default_factory=list)
    tallies: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    gains: dict[str, list[Deed]] = field(default_factory=dict)

    def felled_by(self, tag: str) -> int:
        """Count those outside the party whom they brought down. Nobody is felled twice."""
        first_feller: dict[str, str] = {}
        for point in self.turning_points:
            if isinstance(point.event, StatusChanged) and point.event.status in DOWN:
                first_feller.setdefault(point.event.who, point.by)
        return sum(by == tag and not self.names[who].player for who, by in first_feller.items())


def account_of(history: History, players: bool) -> Account:
    """Replay a fight, noting only the events that the reader may know of."""
    account = _begin_account(history, players)
    fight = Fight(history.game, history.game.settings())
    seen = events_in_sight(history) if players else ()
    in_sight = {id(each.event) for each in seen if each.event.news(account.names)}
    fought: set[str] = set()
    for step in history.in_effect:
        fellers: dict[str, str] = {}  # For each who has just lost their last health, who took it.
        for event in step.events:
            evolve(fight, event)
            if fight.round == 1 and isinstance(event, RoundBegan | ConditionBegan):
                account.surprised |= _known_to_be_surprised(fight, players)
            if players and id(event) not in in_sight:
                continue
            for tag, tally, amount in event.tally():
                account.tallies[tag][tally] += amount
            felled_by = ""
            if isinstance(event, Wounded):
                striker = _known_striker(account, step, event, players)
                full = fight[event.who].sheet.health_max
                wound = RecordedWound(event.who, striker, event.amount, event.left, full)
                account.wounds.append(wound)
                fellers[event.who] = striker if event.left <= 0 else ""
            elif isinstance(event, StatusChanged):
                account.statuses[event.who] = event.status
                if event.status in DOWN:
                    felled_by = fellers.pop(event.who, "")
            elif isinstance(event, Joined) and fight.round > 1:
                account.arrivals[event.who] = fight.round
            if event.turning_point():
                account.turning_points.append(TurningPoint(fight.rounds_fought, event, felled_by))
        if fight.running:
            fought.update(fight.lineup)
    account.fought = [tag for tag in account.people if tag in fought]
    for tag, one in account.people.items():
        # The players do not see what becomes of someone who has left.
        if one.present or not players:
            account.statuses[tag] = one.status
    for tag, sheet in sheets_on_arrival(history).items():
        if tag in account.people:
            account.gains[tag] = deeds_between(sheet, history.now[tag].sheet, players)
    return account


def _begin_account(history: History, players: bool) -> Account:
    """Return an account of who was there and how the fight stands, with no events yet."""
    now = history.now
    if not players:
        over = now.ended or now.winner is not None
        return Account(now.names, now.everyone, now.rounds_fought, over, now.verdict)
    names = known_names(now)
    view = players_view(history)
    people = {
        tag: one for tag, one in now.everyone.items() if tag in names and not one.sheet.hidden
    }
    verdict = "" if view.result == OVER else view.result
    return Account(names, people, view.round, bool(view.result), verdict)


def _known_to_be_surprised(fight: Fight, players: bool) -> set[str]:
    """Return the tags of whoever is surprised. For the players, only player characters count."""
    return {one.tag for one in fight if one.is_surprised and (one.sheet.player or not players)}


def _known_striker(account: Account, step: Step, wound: Wounded, players: bool) -> str:
    """Return the tag of the other combatant who dealt a wound, if the reader may know it."""
    if players and (wound.by not in account.people or step.names[wound.by].hidden):
        return ""
    return "" if wound.by in (GM, wound.who) else wound.by
