"""Whom the players know of, and which events happen where they can see them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from affray_rules.engine.event import Event
from affray_rules.engine.events.action import Attacked, Healed, SpellCast, StatusChanged, Wounded
from affray_rules.engine.events.time import ConditionBegan, ConditionEnded, RoundBegan, TurnPassed
from affray_rules.engine.fight import GM, Combatant, Fight, Names
from affray_rules.engine.history import History
from affray_rules.engine.memo import cached_until_event
from affray_rules.engine.naming import number_of
from affray_rules.engine.step import Step


class Sighting(NamedTuple):
    """One event of a step, the round in which it fell, and whether the players could see it."""

    event: Event
    round: int
    is_in_sight: bool


@cached_until_event
def known_names(fight: Fight) -> Names:
    """Return everyone that the players know of, by the name that they know now."""
    known = Names({tag: role for tag, role in fight.names.items() if role.player})
    for tag, (name, alias) in fight.sighted.items():
        role = fight.names[tag]
        known.setdefault(tag, role._replace(name=alias) if role.name == name else role)
    return known


def seen_as(fight: Fight, one: Combatant) -> str:
    """Return the players' name for a copy if its number is not the GM's, or an empty string."""
    role = known_names(fight).get(one.tag)
    return role.name if role and number_of(role.name) != number_of(one.name) else ""


def is_in_sight(fight: Fight, tag: str) -> bool:
    """Say whether the players know of someone, who is not hidden from them now."""
    return tag in known_names(fight) and not fight.names[tag].hidden


def _was_seen(tag: str, step: Step, known: Names) -> bool:
    """Say whether the players know of someone, who is hidden neither now nor at this step."""
    return tag in known and not (step.names[tag].hidden or known[tag].hidden)


def sightings_in(step: Step, before: Step, known: Names) -> Iterator[Sighting]:
    """Yield each of a step's events, and whether it is in sight. `before` is the previous step.

    Nothing is in sight before the fight starts. Nor is an event that names someone who is hidden,
    then or now, or that happens on their turn, unless it comes of an action by someone in sight.
    """

    def is_secret(tag: str) -> bool:
        return tag not in ("", GM) and not _was_seen(tag, step, known)

    actor, in_round = before.active, before.round
    for event in step.events:
        if isinstance(event, TurnPassed):
            actor = event.to
        elif isinstance(event, RoundBegan):
            actor = ""
            in_round = min(event.round, step.round)  # One that opens after a victory is not fought.
        elif isinstance(event, SpellCast):
            seen = tuple(tag for tag in event.targets if not is_secret(tag))
            event = event.replace(targets=seen) if seen != event.targets else event
        # An ability may catch others besides its first target, whom its news names only if seen.
        is_an_ability = isinstance(event, Attacked) and event.verb == "use"
        tags = event.concerns()[:1] if is_an_ability else event.concerns()
        if isinstance(event, Attacked | SpellCast) and not any(map(is_secret, tags)):
            actor = event.who
        gives_away = bool(tags) and any(map(is_secret, (*tags, actor)))
        yield Sighting(event, in_round, in_round > 0 and not gives_away)


def is_plain_to_see(event: Event, step: Step, known: Names) -> bool:
    """Say whether an event shows in the players' view, even if its cause is out of their sight."""
    if not isinstance(event, Wounded | Healed | ConditionBegan | ConditionEnded | StatusChanged):
        return False
    if not _was_seen(event.who, step, known):
        return False
    return known[event.who].player or isinstance(event, StatusChanged)


def events_in_sight(history: History) -> Iterator[Sighting]:
    """Yield the events of a fight that were in the players' sight, oldest first."""
    names = known_names(history.now)
    for before, step in pairwise(history.in_effect):
        yield from (each for each in sightings_in(step, before, names) if each.is_in_sight)
