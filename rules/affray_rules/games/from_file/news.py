"""The players' news of attacks, blows and saves, with what only a game from a file can add.

Here an attack has a name, damage has types, and a condition can hurt. Events keep those only in the
captions that this game wrote for the log, and an amendment needs old events to stay as they are.
"""

from affray_rules.engine.event import Event
from affray_rules.engine.events.action import Attacked, Remarked, Struck
from affray_rules.engine.events.time import ConditionBegan
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.news import STATE_OF_BEING, Action, Cause, News, Outcome, Swing
from affray_rules.engine.step import Step

from .damage import damage_before_defences
from .events import CheckDecided


def news_of(fight: Fight, step: Step, event: Event, names: Names) -> News | None:
    """Return what the players may know of one of a step's events."""
    match event:
        case Attacked(verb="use"):
            return _news_of_an_ability(event, step.names, names)
        case Attacked():
            rest = event.how.removeprefix(f"attacks {step.names(event.target)} with ")
            weapon = "" if rest == event.how else rest.partition(" (")[0]
            return Swing(event.who, event.target, weapon)
        case Struck():
            amounts = damage_before_defences(event.working)
            dealt = sum(amounts.values()) if amounts else None
            # The working does not say which type someone was immune to, so none is named.
            is_immune = any(reason.startswith("immune") for reason in event.working)
            types = () if is_immune and names[event.who].player else tuple(filter(None, amounts))
            return event.news(names)._replace(dealt=dealt, types=types)
        case Remarked(tone="", under=0) if names[event.who].player:
            return _news_of_a_lingering_condition(fight, event, step.names)
        case CheckDecided(passed=False) if _is_against_a_condition(fight, event, names):
            words = f"is still {event.against}, after failing their {event.check}"
            return Outcome(event.who, words, is_rolled=True)
        case ConditionBegan(condition=given) if given.terms and given.name == fight.game.sustaining:
            return None  # It goes without saying, after the spell.
    return event.news(names)


def _is_against_a_condition(fight: Fight, save: CheckDecided, names: Names) -> bool:
    """Say whether a player's save was against one of the game's conditions, such as paralyzed."""
    is_a_condition = save.against in fight.game.conditions
    return (
        names[save.who].player and is_a_condition and bool(STATE_OF_BEING.fullmatch(save.against))
    )


def _news_of_an_ability(use: Attacked, names_then: Names, names: Names) -> News:
    """Return the news of an ability that has no roll to hit. A foe's is not named."""
    is_seen = use.target in names and not (
        names[use.target].hidden or names_then[use.target].hidden
    )
    if not names[use.who].player:
        is_hostile = is_seen and names[use.target].player
        return Action(use.who, "makes a special attack") if is_hostile else Cause()
    ability = use.how.removeprefix("uses ").partition(f" on {names_then(use.target)}")[0]
    if is_seen and use.how.endswith(f" on {names_then(use.target)}"):
        return Action(use.who, f"uses {ability} on", (use.target,), ability)
    return Action(use.who, f"uses {ability}", means=ability)


def _news_of_a_lingering_condition(
    fight: Fight, remark: Remarked, names_then: Names
) -> News | None:
    """Return the cause of the damage that follows, if a remark says which condition deals it."""
    name = remark.text.removeprefix(f"{names_then(remark.who)} is ")
    if name not in fight.game.conditions:
        return None
    return Cause(f"Still {name}," if STATE_OF_BEING.fullmatch(name) else f"Because of {name},")
