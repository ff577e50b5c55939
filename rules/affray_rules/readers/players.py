"""What the players may know of a fight. `watch`, their page and `--players` tell no more."""

from collections.abc import Iterator
from typing import NamedTuple

from affray_rules.engine.event import Event
from affray_rules.engine.events.time import RoundBegan, TurnPassed
from affray_rules.engine.fight import DECLARE, GM, Combatant, Fight, Names
from affray_rules.engine.history import History, Step
from affray_rules.engine.memo import cached_until_event
from affray_rules.engine.naming import number_of
from affray_rules.engine.turns import turn_order, up_next
from affray_rules.text import Gauge


class Seen(NamedTuple):
    name: str
    state: str
    health: Gauge | None = None  # Only a player character's.
    conditions: tuple[str, ...] = ()

    @property
    def fallen(self) -> bool:
        return self.state in ("dead", "fled")


class PlayersView(NamedTuple):
    round: int
    active: str
    next: str
    result: str
    order: list[Seen]


@cached_until_event
def known_names(fight: Fight) -> Names:
    """Everyone that the players know of, by the name that they know now."""
    known = Names({tag: role for tag, role in fight.names.items() if role.player})
    for tag, (name, alias) in fight.sighted.items():
        role = fight.names[tag]
        known.setdefault(tag, role._replace(name=alias) if role.name == name else role)
    return known


def seen_as(fight: Fight, one: Combatant) -> str:
    """The players' name for a copy, if its number is not the GM's."""
    role = known_names(fight).get(one.tag)
    return role.name if role and number_of(role.name) != number_of(one.name) else ""


def _looks(one: Combatant) -> str:
    return "unhurt" if not one.sheet.hurt else "badly hurt" if one.at_half else "hurt"


def _seen(one: Combatant, name: str) -> Seen:
    status = "" if one.status == "fighting" else one.status
    if not one.sheet.player:
        return Seen(name, status or _looks(one))
    conditions = tuple(condition.name for condition in one.conditions)
    return Seen(one.name, status, Gauge(one.health, one.sheet.health_max), conditions)


def _last_turn_in_sight(history: History) -> int:
    """While someone hidden has the turn, the view stays at the turn before."""
    number, names = history.position, history.now.names
    while number and names[history.steps[number].active].hidden:
        number -= 1
    return number


def someone_hidden_has_the_turn(history: History) -> bool:
    return _last_turn_in_sight(history) != history.position


def _coming(fight: Fight) -> list[str]:
    """By the list alone: who really acts next would give away the foes' orders."""
    if fight.turn.phase == DECLARE or not fight.active:
        return up_next(fight)
    order = [
        one
        for one in turn_order(fight)
        if fight.game.rounds.takes_turns(one) or one is fight.active
    ]
    at = order.index(fight.active)
    later = [one for one in order[at + 1 :] if not one.done and not one.late]
    return [one.tag for one in (*later, *order) if one is not fight.active]


def players_view(history: History) -> PlayersView:
    fight: Fight = history.now
    number = _last_turn_in_sight(history)
    then = fight if number == history.position else history.at(number)
    names = known_names(fight)
    visible = {c.tag: c for c in turn_order(fight) if c.tag in names and not c.sheet.hidden}
    coming = [names(tag) for tag in _coming(then) if tag in visible]
    named = fight.winner == "" or any(one.side == fight.winner for one in visible.values())
    return PlayersView(
        round=then.rounds_fought,
        active=names(then.turn.who) if then.turn.who in visible else "",
        next=coming[0] if coming else "",
        result=fight.verdict if named else ("The fight is over" if fight.ended else ""),
        order=[_seen(one, names(tag)) for tag, one in visible.items()],
    )


def _in_sight(step: Step, actor: str, now: Names) -> Iterator[Event]:
    """Nothing that names someone hidden, then or now, or that happens on their turn.

    Before the fight starts, that is everyone but the player characters.
    """

    def is_secret(tag: str) -> bool:
        unknown = tag not in now or not (step.round or now[tag].player)
        return tag not in ("", GM) and (unknown or step.names[tag].hidden or now[tag].hidden)

    for event in step.events:
        actor = event.to if isinstance(event, TurnPassed) else actor
        actor = "" if isinstance(event, RoundBegan) else actor
        tags = (*event.concerns(), actor) if event.concerns() else ()
        if not any(map(is_secret, tags)):
            yield event


def safe_events(history: History, newest_first: bool = False) -> Iterator[tuple[Step, Event, str]]:
    """The events in sight that have words for the players."""
    steps, direction = history.steps, -1 if newest_first else 1
    shown_round, names = steps[_last_turn_in_sight(history)].round, known_names(history.now)
    for number in range(history.position + 1)[::direction]:
        step, actor = steps[number], steps[number - 1].active if number else ""
        for event in list(_in_sight(step, actor, names))[::direction]:
            too_soon = isinstance(event, RoundBegan) and event.round > shown_round
            if not too_soon and (words := event.tell_players(names)):
                yield step, event, words
