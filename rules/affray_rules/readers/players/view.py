"""How a fight stands, as the players see it: who is up, who is next, and how everyone looks."""

from typing import NamedTuple

from affray_rules.engine.events.time import TurnPassed
from affray_rules.engine.fight import DECLARE, Combatant, Condition, Fight, Turn
from affray_rules.engine.history import History
from affray_rules.engine.turns import is_decided, turn_order
from affray_rules.readers.players.sentences import name_people
from affray_rules.readers.players.sight import is_in_sight, known_names
from affray_rules.text import Gauge

OVER = "The fight is over"
"""The result of a fight that has ended with no winner whom the players know of."""
PHASES_TOLD = (DECLARE, "initiative")
"""The name of any other phase, such as that of spells or of fear, could give a foe away."""


class SeenCombatant(NamedTuple):
    """One combatant, as the players see them. Only a player character has more than a state."""

    name: str
    state: str
    health: Gauge | None = None
    conditions: tuple[str, ...] = ()
    order: str = ""  # What they have declared for this round, such as "attack Orc".

    @property
    def fallen(self) -> bool:
        return self.state in ("dead", "fled")


class PlayersView(NamedTuple):
    """How the fight stands, as the players see it. People are named as the players know them."""

    round: int
    phase: str  # One of `PHASES_TOLD`, or else empty.
    active: str
    next: str
    result: str
    order: list[SeenCombatant]


def title_for_players(fight: Fight, otherwise: str = "") -> str:
    """Return the title that the GM has given a fight for the players, once it has started."""
    return fight.title if fight.title and fight.round else otherwise or fight.game.title


def known_conditions(fight: Fight, one: Combatant) -> list[Condition]:
    """Return the conditions that a player knows of. An ambush is a secret until it is sprung."""
    return [each for each in one.conditions if fight.round or not each.costs_the_turn]


def known_order(fight: Fight, one: Combatant) -> str:
    """Return a player character's own order in words, unless it is aimed at someone unseen.

    An order that Affray has only suggested is not theirs until it has been declared.
    """
    order = one.order
    if not (order and fight.running and one.status == "fighting") or one.done:
        return ""
    if order.suggested and not one.declared:
        return ""
    targets = order.all_targets()
    if not all(is_in_sight(fight, tag) and not fight[tag].gone for tag in targets):
        return ""
    return order.words(known_names(fight))


def _apparent_health(one: Combatant) -> str:
    """Say how hurt someone looks, without giving a figure."""
    if not one.sheet.hurt:
        return "unhurt"
    return "badly hurt" if one.at_half else "hurt"


def _describe_for_players(fight: Fight, one: Combatant) -> SeenCombatant:
    is_fighting = one.status == "fighting"
    if not one.sheet.player:
        name = known_names(fight)(one.tag)
        return SeenCombatant(name, _apparent_health(one) if is_fighting else one.status)
    return SeenCombatant(
        name=one.name,
        state="" if is_fighting else one.status,
        health=Gauge(one.health, one.sheet.health_max),
        conditions=tuple(each.name for each in known_conditions(fight, one)),
        order=known_order(fight, one) if one.declared else "",
    )


def someone_hidden_has_the_turn(history: History) -> bool:
    return history.now.names[history.latest.active].hidden


def _coming_in_sight(now: Fight, then: Fight) -> list[str]:
    """Return the tags of those whom the players can see coming after the turn of `then`."""
    foreseen = now.game.rounds.foreseen(then) if then.running else []
    tags = dict.fromkeys(one.tag for one in foreseen if is_in_sight(now, one.tag))
    return [tag for tag in tags if tag != then.turn.who]


def _turn_shown(history: History) -> tuple[int, Turn, list[str]]:
    """Return the round and the turn to show, and the tags of those who come after it.

    Someone hidden is passed over, as if they were not there. If the players could not know who
    follows them, the view stays on the turn before.
    """
    now = history.now
    if someone_hidden_has_the_turn(history) and (coming := _coming_in_sight(now, now)):
        first, *rest = coming
        for turn in now.game.rounds.pending(now):
            if turn.who == first:
                return now.round, turn, rest
        return now.round + 1, now.turn._replace(who=first), rest
    then = _last_moment_in_sight(history)
    return then.rounds_fought, then.turn, _coming_in_sight(now, then)


def _last_moment_in_sight(history: History) -> Fight:
    """Return the fight as it is or, while someone hidden has the turn, as it was before that.

    The view does not go back past turns that the players saw played, nor to the line-up.
    """
    names, steps = history.now.names, history.steps
    number = history.position
    while number and names[steps[number].active].hidden:
        turns = (event.to for event in steps[number].events if isinstance(event, TurnPassed))
        if not steps[number - 1].round or any(tag and not names[tag].hidden for tag in turns):
            break
        number -= 1
    return history.now if number == history.position else history.at(number)


def _known_result(fight: Fight) -> str:
    """Return how the fight came out for the party, if it has. A side's name is the GM's own."""
    if not fight.round or not (fight.ended or is_decided(fight)):
        return ""
    seen = [one for one in fight if is_in_sight(fight, one.tag)]
    party = [one for one in seen if one.sheet.player]
    winners = [one for one in seen if one.side == fight.winner]
    if fight.winner == "":
        return fight.verdict
    if not winners:
        return OVER if fight.ended else ""
    sides_of_the_party = {one.side for one in party}
    if sides_of_the_party == {fight.winner}:
        return "Victory"
    if party and fight.winner not in sides_of_the_party:
        return "Defeat"
    return f"Victory: {name_people(known_names(fight), [one.tag for one in winners])}"


def players_view(history: History) -> PlayersView:
    """Return how the fight stands, as far as the players may know."""
    fight: Fight = history.now
    names = known_names(fight)
    visible = {one.tag: one for one in turn_order(fight) if is_in_sight(fight, one.tag)}
    in_round, (phase, active), coming = _turn_shown(history)
    if active not in visible or (phase == DECLARE and not names[active].player):
        active = ""  # The foes declare all together.
    result = _known_result(fight)
    return PlayersView(
        round=in_round,
        phase=phase if phase in PHASES_TOLD and not result else "",
        active=names(active) if active and not result else "",
        next=names(coming[0]) if coming and not result else "",
        result=result,
        order=[_describe_for_players(fight, one) for one in visible.values()],
    )
