"""Finding, from a sheet's own data, the powers on it that a forecast does not play."""

import re
from collections.abc import Iterator
from functools import cache
from typing import cast

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.game import Game
from affray_rules.engine.parts import Power
from affray_rules.language.library import Library
from affray_rules.words import folded

from .abilities.worth import USUAL_CHANCE, threat_of
from .creature import Creature
from .schema.abilities import Ability, Action, Attack
from .schema.sheet import FileSheet

PASSAGE = re.compile(r"^([^.:()\n]{1,48})(?:\([^)\n]*\))?([.:])(?: (.*))?$", re.MULTILINE)
"""A line of a stat block: its name, the mark that ends the name, and the rest."""
LIST_OF_SPELLS = re.compile(r"(?i)\bspell(?:s|casting)\b")
DC = re.compile(r"\bDC ?\d{1,3}\b")
DICE = re.compile(r"\b[1-9]\d?d[1-9]\d?\b")


def actions_of(sheet: FileSheet) -> tuple[Action, ...]:
    return *sheet.attacks, *sheet.list_of_spells


def can_deal_damage(sheet: FileSheet) -> bool:
    parts = (part for action in actions_of(sheet) for part in action.parts())
    return any(part.damage is not None for part in parts)


def powers_left_out(one: Creature) -> list[Power]:
    """Return each power of theirs that could change a fight, and that a forecast does not play.

    If they are left with no way to deal damage, every one of them is a main threat.
    """
    sheet = one.sheet
    powers = [*_abilities_left_out(sheet), *_passages_left_out(one)]
    if sheet.lair:
        powers.append(Power("lair actions"))
    if can_deal_damage(sheet):
        return powers
    if not (sheet.player or actions_of(sheet) or powers or sheet.rating_as_a_foe == "0"):
        powers = [Power("any attack")]
    return [power._replace(is_main_threat=True) for power in powers]


def _abilities_left_out(sheet: FileSheet) -> Iterator[Power]:
    """Yield the abilities that are marked as unplayed, and attacks that wait for the GM's word."""
    for ability in (*actions_of(sheet), *sheet.list_of_traits):
        parts = list(ability.parts())
        waits = isinstance(ability, Attack) and ability.only_when and ability.has_effects
        if waits or not ability.is_played_in_full:
            yield Power(ability.name, any(part.main_threat for part in parts))


@cache
def _traits_in_the_library(game: Game) -> frozenset[str]:
    return frozenset(map(folded, Library(game).names("trait")))


def _passages_left_out(one: Creature) -> Iterator[Power]:
    """Yield the passages of their stat block that have rules in them, which nothing plays."""
    sheet = one.sheet
    abilities: tuple[Ability, ...] = (*actions_of(sheet), *sheet.list_of_traits)
    for name, mark, words in PASSAGE.findall(sheet.text):
        name = name.strip()
        played = [each for each in abilities if folded(each.name).startswith(folded(name))]
        # After a colon comes a figure such as their speed, or a line of colour.
        rules = words if mark == "." else ""
        if played:
            has_a_gate = any(part.save or part.escape for each in played for part in each.parts())
            is_marked = not all(each.is_played_in_full for each in played)
            is_left_out = bool(DC.search(rules)) and not (has_a_gate or is_marked)
        elif LIST_OF_SPELLS.search(name):
            if not sheet.list_of_spells:
                yield Power(name, is_main_threat=True)
            continue
        else:
            is_a_trait = folded(name) in _traits_in_the_library(cast("Game", sheet.GAME))
            is_left_out = is_a_trait or _has_rules(rules, one)
        if is_left_out:
            yield Power(name, _outweighs_the_rest(rules, one))


def _has_rules(words: str, one: Creature) -> bool:
    """Say whether some words have dice, a DC, or one of the game's conditions in them."""
    names_a_condition = not one.rules.condition.keys().isdisjoint(re.findall(r"\w+", folded(words)))
    return names_a_condition or bool(DC.search(words) or DICE.search(words))


def _outweighs_the_rest(words: str, one: Creature) -> bool:
    """Say whether a passage has dice that come to more than all their played attacks do."""
    most = max((parse_dice(dice).mean() for dice in DICE.findall(words)), default=0)
    return USUAL_CHANCE * most > threat_of(one)
