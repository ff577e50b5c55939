"""What the players may know. `watch` and `export --players` show this and nothing else."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from affray_rules.engine.event import Event
from affray_rules.engine.events.time import RoundBegan, TurnPassed
from affray_rules.engine.fight import Combatant, Fight, Roster
from affray_rules.engine.history import History, Step
from affray_rules.engine.turns import DECLARE, turn_order, up_next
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


def _coming(fight: Fight[Any]) -> list[str]:
    """By the list alone: who really acts next would give away the foes' orders."""
    if fight.turn.phase == DECLARE or not fight.active:
        return up_next(fight)
    order = [one for one in turn_order(fight) if fight.game.takes_turns(one) or one is fight.active]
    at = order.index(fight.active)
    later = [one for one in order[at + 1 :] if not one.done and not one.late]
    return [one.tag for one in (*later, *order) if one is not fight.active]


def players_view(history: History) -> PlayersView:
    fight: Fight[Any] = history.now
    number = _last_turn_in_sight(history)
    then = fight if number == history.position else history.at(number)
    visible = {one.tag: one for one in turn_order(fight) if not one.sheet.hidden}
    coming = [visible[tag].name for tag in _coming(then) if tag in visible]
    named = fight.winner == "" or any(one.side == fight.winner for one in visible.values())
    return PlayersView(
        round=then.rounds_fought,
        active=visible[then.turn.who].name if then.turn.who in visible else "",
        next=coming[0] if coming else "",
        result=fight.verdict if named else ("The fight is over" if fight.ended else ""),
        order=[_seen(one) for one in visible.values()],
    )


def _in_sight(step: Step, actor: str, now: Roster) -> Iterator[Event]:
    """Nothing that names someone hidden, then or now, or that happens on their turn."""
    for event in step.events:
        actor = event.to if isinstance(event, TurnPassed) else actor
        actor = "" if isinstance(event, RoundBegan) else actor
        tags = (*event.concerns(), actor) if event.concerns() else ()
        if not any(step.names[tag].hidden or now[tag].hidden for tag in tags):
            yield event


def safe_events(history: History, newest_first: bool = False) -> Iterator[tuple[Step, Event, str]]:
    """The events in sight that have words for the players."""
    steps, direction = history.steps, -1 if newest_first else 1
    shown_round = steps[_last_turn_in_sight(history)].round
    for number in range(history.position + 1)[::direction]:
        step, actor = steps[number], steps[number - 1].active if number else ""
        for event in list(_in_sight(step, actor, history.now.names))[::direction]:
            too_soon = isinstance(event, RoundBegan) and event.round > shown_round
            if not too_soon and (words := event.tell_players(step.names)):
                yield step, event, words
