"""All that the players' page is told: what `watch` shows, and the party's own sheets."""

from collections.abc import Iterable
from itertools import groupby, islice
from typing import NamedTuple

from affray_rules.engine.events.time import RoundBegan
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw
from affray_rules.engine.panes import Figure, Panel
from affray_rules.readers.character import Character, characters
from affray_rules.readers.players import (
    PlayersView,
    SafeEvent,
    SeenCombatant,
    players_view,
    safe_events,
    someone_hidden_has_the_turn,
)
from affray_rules.text import Gauge

STORY_EVENTS = 200
"""The story goes back only this many events."""


class AwaitedRoll(NamedTuple):
    """A roll whose faces the GM is waiting for."""

    who: str
    label: str
    dice: str


def players_state(history: History, asked: AwaitedRoll | None = None) -> Raw:
    """Describe a fight, or a party between fights, as the JSON that the page is sent."""
    fight = history.now
    view = players_view(history)
    stage = _stage_of_fight(view)
    in_sight = {seen.name for seen in view.order}
    members = [one for one in characters(fight, players=True) if one.name in in_sight]
    return {
        "stage": "party" if fight.is_party else stage,
        "round": view.round,
        "active": "" if view.result else view.active,
        "next": view.next if stage == "fight" else "",
        "result": view.result,
        "order": [_seen_to_json(seen) for seen in view.order],
        "story": [] if fight.is_party else _story_to_json(history),
        "sheets": [_character_to_json(one) for one in members],
        "asked": _asked_to_json(history, asked),
    }


def _stage_of_fight(view: PlayersView) -> str:
    if view.result:
        return "over"
    return "fight" if view.round else "line-up"


def _gauge_to_json(gauge: Gauge | None) -> Raw | None:
    return None if gauge is None else gauge._asdict()


def _seen_to_json(seen: SeenCombatant) -> Raw:
    return seen._asdict() | {"health": _gauge_to_json(seen.health), "fallen": seen.fallen}


def _figure_to_json(figure: Figure) -> Raw:
    return figure._asdict() | {"gauge": _gauge_to_json(figure.gauge)}


def _panel_to_json(panel: Panel) -> Raw:
    figures = [_figure_to_json(figure) for figure in panel.figures]
    return {"title": panel.title, "gear": panel.is_gear, "figures": figures}


def _character_to_json(one: Character) -> Raw:
    return {
        "name": one.name,
        "who": [_figure_to_json(figure) for figure in one.who],
        "scores": [_panel_to_json(panel) for panel in one.scores],
        "panels": [_panel_to_json(panel) for panel in one.panels],
    }


def _story_to_json(history: History) -> list[Raw]:
    """Return the latest rounds, newest first, each with a paragraph a step, newest first."""
    rounds: list[Raw] = []
    paragraphs: list[list[str]] = []
    newest = islice(safe_events(history, newest_first=True), STORY_EVENTS)
    # Going backwards, a round's heading comes after all that happened in it.
    for is_heading, events in groupby(newest, lambda safe: isinstance(safe.event, RoundBegan)):
        if is_heading:
            rounds.append({"heading": next(events).words, "paragraphs": paragraphs})
            paragraphs = []
        else:
            paragraphs = _paragraphs_by_step(events)
    rounds.append({"heading": "Earlier" if rounds else "", "paragraphs": paragraphs})
    return [section for section in rounds if section["paragraphs"]]


def _paragraphs_by_step(newest_first: Iterable[SafeEvent]) -> list[list[str]]:
    """Gather each step's sentences into a paragraph, inside which they run oldest first."""
    paragraphs = []
    for _, events in groupby(newest_first, lambda safe: id(safe.step)):
        sentences = [safe.words for safe in events]
        paragraphs.append(sentences[::-1])
    return paragraphs


def _asked_to_json(history: History, asked: AwaitedRoll | None) -> Raw | None:
    """Describe the awaited roll, if it is a player's and to show it gives nobody away."""
    if asked is None:
        return None
    one = history.now.everyone.get(asked.who)
    if one is None or not one.sheet.player or one.sheet.hidden:
        return None
    if someone_hidden_has_the_turn(history):
        return None
    return {"name": one.name, "label": asked.label, "dice": asked.dice}
