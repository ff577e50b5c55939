"""All that the players' page is told: what `watch` shows, and the party's own sheets."""

from itertools import groupby, islice
from typing import NamedTuple

from affray_rules.engine.events.time import RoundBegan
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw
from affray_rules.engine.panes import Figure, Panel
from affray_rules.readers.character import Character, characters
from affray_rules.readers.players import (
    Seen,
    players_view,
    safe_events,
    someone_hidden_has_the_turn,
)

STORY_EVENTS = 200


class Asked(NamedTuple):
    """A roll whose faces the GM is waiting for."""

    who: str
    label: str
    dice: str


def _seen(seen: Seen) -> Raw:
    return seen._asdict() | {"health": seen.health and seen.health._asdict(), "fallen": seen.fallen}


def _figure(figure: Figure) -> Raw:
    return figure._asdict() | {"gauge": figure.gauge and figure.gauge._asdict()}


def _panel(panel: Panel) -> Raw:
    return {"title": panel.title, "gear": panel.is_gear, "figures": [*map(_figure, panel.figures)]}


def _sheet(one: Character) -> Raw:
    return {
        "name": one.name,
        "who": list(map(_figure, one.who)),
        "scores": list(map(_panel, one.scores)),
        "panels": list(map(_panel, one.panels)),
    }


def _story(history: History) -> list[Raw]:
    """The rounds, newest first, each with a paragraph for each of its steps, newest first."""
    rounds: list[Raw] = []
    paragraphs: list[list[str]] = []
    newest = islice(safe_events(history, newest_first=True), STORY_EVENTS)
    for began, told in groupby(newest, lambda each: isinstance(each[1], RoundBegan)):
        if began:
            rounds.append({"heading": next(told)[2], "paragraphs": paragraphs})
            paragraphs = []
        else:
            steps = groupby(told, lambda each: id(each[0]))
            paragraphs = [[words for _, _, words in step][::-1] for _, step in steps]
    rounds.append({"heading": "Earlier" if rounds else "", "paragraphs": paragraphs})
    return [each for each in rounds if each["paragraphs"]]


def _asked(history: History, asked: Asked | None) -> Raw | None:
    one = history.now.everyone.get(asked.who) if asked else None
    if (
        not (asked and one and one.sheet.player)
        or one.sheet.hidden
        or someone_hidden_has_the_turn(history)
    ):
        return None
    return {"name": one.name, "label": asked.label, "dice": asked.dice}


def players_state(history: History, asked: Asked | None = None) -> Raw:
    """Describe a fight, or a party between fights."""
    fight, view = history.now, players_view(history)
    in_play = "over" if view.result else "fight" if view.round else "line-up"
    in_sight = {seen.name for seen in view.order}
    return {
        "stage": "party" if fight.is_party else in_play,
        "round": view.round,
        "active": "" if view.result else view.active,
        "next": view.next if in_play == "fight" else "",
        "result": view.result,
        "order": list(map(_seen, view.order)),
        "story": [] if fight.is_party else _story(history),
        "sheets": [_sheet(one) for one in characters(fight, True) if one.name in in_sight],
        "asked": _asked(history, asked),
    }
