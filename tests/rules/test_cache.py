"""The keys of the tactics' cache are listed by hand. No field that they leave out may matter."""

from contextlib import suppress
from dataclasses import fields
from importlib import import_module

import pytest

from affray_rules.errors import Refusal
from affray_rules.games.terrisi.duel import Duel
from affray_rules.games.tnt import tactics as tnt_tactics
from affray_rules.language.library import Library
from affray_rules.tactics import cache
from affray_saves.play import starting

pytestmark = pytest.mark.slow

FOLDERS = {"terrisi": "terrisi", "tnt": "tnt", "5e": "from_file", "old-school": "from_file"}
MOST_VALUES = 3


def comparable(answer):
    """A duel is compared by what it would choose. Its orders are aimed afresh each time."""
    if not isinstance(answer, Duel):
        return answer
    choices = (answer.choose(health) for health in (1, 6, 40))
    return [choice._replace(order=choice.order.replace(target="")) for choice in choices]


def other_values(value, seen):
    """Small changes to a value, and what the same field holds for others."""
    if isinstance(value, bool):
        return [not value]
    others = [value + 1, value + 4] if isinstance(value, int) else []
    if isinstance(value, dict):
        others.append(dict.fromkeys(value, 9))
    for other in seen:
        if other != value and other not in others:
            others.append(other)
    return others[:MOST_VALUES]


def variations(rules):
    """Yield the demo under way, each time with one field of one combatant changed, and its name."""
    session = starting.demo(rules)
    seen = []
    while not session.fight.verdict:
        session.run("next")
        seen += [one.copy() for one in session.fight]
    fight, library = session.history.at(2), Library(session.history.game)
    sheets = [library.entry("combatant", name) for name in library.names("combatant")[:40]]
    sheets += [one.sheet for one in seen]
    yield fight, ""
    for one in fight:
        for name, value in one.sheet:
            for other in other_values(value, [getattr(sheet, name) for sheet in sheets]):
                (changed := fight.copy())[one.tag].sheet = one.sheet.replace(**{name: other})
                yield changed, name
        for name in {field.name for field in fields(one)} - {"tag", "sheet"}:
            for other in other_values(getattr(one, name), [getattr(each, name) for each in seen]):
                setattr((changed := fight.copy())[one.tag], name, other)
                yield changed, name
    for name, value in fight.settings:
        for other in other_values(value, [{"1": 3}] if isinstance(value, dict) else []):
            (changed := fight.copy()).settings = fight.settings.replace(**{name: other})
            yield changed, name


def fields_that_go_stale(rules, monkeypatch):
    tactics = import_module(f"affray_rules.games.{FOLDERS[rules]}.tactics")
    stale, changed_field = set(), ""

    def checking(key, fight, work_out, *given):
        kept = cache.cached(key, fight, work_out, *given)
        if comparable(kept) != comparable(work_out(*given)):
            stale.add(changed_field)
        return kept

    suggest = getattr(tactics, "suggest", None) or tactics.plan_for
    every_variation = list(variations(rules))
    monkeypatch.setattr(cache, "_answers", {})
    monkeypatch.setattr(tactics, "cached", checking)
    for fight, changed_field in every_variation:  # noqa: B007 (`checking` reads it)
        for one in fight:
            with suppress(Refusal):
                suggest(fight, one)
    return stale


@pytest.mark.parametrize("rules", FOLDERS)
def test_no_change_to_a_field_is_answered_from_the_cache_wrongly(rules, monkeypatch):
    assert fields_that_go_stale(rules, monkeypatch) == set()


def test_that_check_finds_a_field_that_is_wrongly_left_out(monkeypatch):
    forgetful = cache.likeness_of(tnt_tactics.DelverSheet, left_out="armor")
    monkeypatch.setattr(tnt_tactics, "likeness", forgetful)
    assert "armor" in fields_that_go_stale("tnt", monkeypatch)
