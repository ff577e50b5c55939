"""All that the players' page is told: what `watch` shows, and the party's own figures."""

from hashlib import sha256
from typing import NamedTuple

from affray_rules.engine.fight import DECLARE, Combatant, Condition, Fight
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw
from affray_rules.engine.panes import MOST_ROUNDS_COUNTED, Figure, Panel
from affray_rules.readers.character import describe_character
from affray_rules.readers.players.sight import is_in_sight
from affray_rules.readers.players.story import (
    CORRECTED,
    latest_paragraphs,
    latest_sentences,
    was_just_corrected,
)
from affray_rules.readers.players.view import (
    PlayersView,
    SeenCombatant,
    known_conditions,
    known_order,
    players_view,
    someone_hidden_has_the_turn,
)
from affray_rules.text import Gauge


class AwaitedRoll(NamedTuple):
    """A roll that the GM is waiting for, by the tag of whoever makes it."""

    who: str
    purpose: str
    dice: str


def page_state(history: History, asked: AwaitedRoll | None = None) -> Raw:
    """Describe a fight as the JSON that the page is sent.

    A fight that has not started is described just as a party between fights is.
    """
    fight = history.now
    view = players_view(history)
    party = [one for one in fight if one.sheet.player and is_in_sight(fight, one.tag)]
    paragraphs = latest_paragraphs(history) if view.round else []
    return {
        "stage": _stage_of_fight(view),
        "round": view.round,
        "phase": view.phase,
        "active": view.active,
        "next": view.next,
        "result": view.result,
        "order": [_seen_to_json(seen) for seen in view.order],
        "party": [_member_to_json(fight, one, view) for one in party],
        "story": [
            {"round": paragraph.round, "sentences": [told.words for told in paragraph.sentences]}
            for paragraph in paragraphs
        ],
        "latest": latest_sentences(history) if view.round else [],
        "notice": CORRECTED if was_just_corrected(history) else "",
        "asked": _asked_to_json(history, asked),
    }


def _stage_of_fight(view: PlayersView) -> str:
    if not view.round:
        return "party"
    return "over" if view.result else "fight"


def _gauge_to_json(gauge: Gauge | None) -> Raw | None:
    return None if gauge is None else gauge._asdict()


def _seen_to_json(seen: SeenCombatant) -> Raw:
    return seen._asdict() | {"health": _gauge_to_json(seen.health), "fallen": seen.fallen}


def _figure_to_json(figure: Figure) -> Raw:
    return figure._asdict() | {"gauge": _gauge_to_json(figure.gauge)}


def _panel_to_json(panel: Panel) -> Raw:
    return {"title": panel.title, "figures": list(map(_figure_to_json, panel.figures))}


def _describe_condition(fight: Fight, condition: Condition) -> str:
    """Return a condition's name, what it adds, and any round that ends it.

    Any other way in which it ends could give away a foe, or their figures.
    """
    if condition.name == fight.game.sustaining and condition.terms:
        return f"{condition.name} {condition.terms}"  # It names their own spell.
    effects = condition.effects().replace("_", " ")
    words = f"{condition.name} ({effects})" if effects else condition.name
    ends_soon = 0 < condition.last_round <= fight.round + MOST_ROUNDS_COUNTED
    if ends_soon and not condition.costs_the_turn:
        words += f" until round {condition.last_round}{'' if condition.edge else ' ends'}"
        if condition.terms:  # A save, or a lapse of concentration, may end it sooner.
            words += " at the latest"
    return words


def _member_to_json(fight: Fight, one: Combatant, view: PlayersView) -> Raw:
    """Describe a player character: their card for the glance, and their whole sheet."""
    if not fight.round:  # An ambush is not yet sprung.
        one = one.copy()
        one.conditions = tuple(known_conditions(fight, one))
    card = fight.game.panes.card(fight, one)
    sheet = describe_character(fight, one, players=True, is_live=True)
    return {
        # Their first name outlasts a rename, and is hashed as the players may never have seen it.
        "id": sha256(one.member.encode()).hexdigest()[:12],
        "name": one.name,
        "state": "" if one.status == "fighting" else one.status,
        "healthLabel": card.health_label,
        "health": _gauge_to_json(sheet.health),
        "conditions": [_describe_condition(fight, each) for each in one.conditions],
        "remarks": card.remarks,
        "besideHealth": card.beside_health,
        "turnLostTo": card.turn_lost_to,
        "rollDue": card.roll_due,
        "declared": known_order(fight, one) if one.declared else "",
        "standing": known_order(fight, one) if view.phase == DECLARE and not one.declared else "",
        "figures": list(map(_figure_to_json, card.figures)),
        "supplies": list(map(_figure_to_json, card.supplies)),
        "actions": list(map(_figure_to_json, card.actions)),
        "who": list(map(_figure_to_json, sheet.who)),
        "scores": list(map(_panel_to_json, sheet.scores)),
        "panels": list(map(_panel_to_json, sheet.panels)),
    }


def _asked_to_json(history: History, asked: AwaitedRoll | None) -> Raw | None:
    """Describe the awaited roll, if it is a player's and to show it gives nobody away."""
    if asked is None:
        return None
    one = history.now.everyone.get(asked.who)
    if one is None or not one.sheet.player or one.sheet.hidden:
        return None
    if someone_hidden_has_the_turn(history):
        return None
    return {"name": one.name, "purpose": asked.purpose, "dice": asked.dice}
