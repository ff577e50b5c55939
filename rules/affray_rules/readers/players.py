"""What the players may know. `watch` and `export --players` show this and nothing else."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from affray_rules.engine.event import Event
from affray_rules.engine.events.time import RoundBegan
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.history import History, Step
from affray_rules.engine.turns import turn_order, up_next
from affray_rules.text import Gauge


class Seen(NamedTuple):
    name: str
    state: str
    health: Gauge | None = None  # Only a player character's.
    conditions: tuple[str, ...] = ()


class PlayersView(NamedTuple):
    round: int
    active: str
    next: str
    result: str
    order: list[Seen]


def _looks(one: Combatant) -> str:
    return "unhurt" if not one.sheet.hurt else "badly hurt" if one.at_half else "hurt"


def _seen(one: Combatant) -> Seen:
    status = "" if one.status == "fighting" else one.status
    if not one.sheet.player:
        return Seen(one.name, status or _looks(one))
    conditions = tuple(condition.name for condition in one.conditions)
    return Seen(one.name, status, Gauge(one.health, one.sheet.health_max), conditions)


def _last_turn_in_sight(history: History) -> int:
    """While someone hidden has the turn, the view stays at the turn before."""
    number, names = history.position, history.now.names
    while number and names[history.steps[number].active].hidden:
        number -= 1
    return number


def players_view(history: History) -> PlayersView:
    fight: Fight[Any] = history.now
    number = _last_turn_in_sight(history)
    then = fight if number == history.position else history.at(number)
    visible = {one.tag: one for one in turn_order(fight) if not one.sheet.hidden}
    coming = [visible[tag].name for tag in up_next(then) if tag in visible]
    return PlayersView(
        round=then.rounds_fought,
        active=visible[then.turn.who].name if then.turn.who in visible else "",
        next=coming[0] if coming else "",
        result=fight.verdict if fight.winner is not None else "The fight is over" * fight.ended,
        order=[_seen(one) for one in visible.values()],
    )


def safe_events(history: History, newest_first: bool = False) -> Iterator[tuple[Step, Event, str]]:
    """Events that have words for the players, and name nobody hidden, then or now."""
    now, shown_round = history.now.names, history.steps[_last_turn_in_sight(history)].round
    direction = -1 if newest_first else 1
    for step in history.in_effect[::direction]:
        for event in step.events[::direction]:
            if any(step.names[tag].hidden or now[tag].hidden for tag in event.concerns()):
                continue
            if isinstance(event, RoundBegan) and event.round > shown_round:
                continue
            if words := event.tell_players(step.names):
                yield step, event, words
