"""Making the sheet of a ready character, from the `classes.toml` beside a built-in library."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, cast

import tomli

from affray_rules.engine.model import Raw
from affray_rules.language.library import Library
from affray_rules.words import folded

from .schema.experience import LEVEL, XP
from .schema.formula import fill_in
from .schema.game_file import GameFile
from .schema.game_models import KEYS_OF_ABILITIES, key_of
from .schema.sheet import FileSheet

GAMES = files("affray_rules.games")
IN_BRACES = re.compile(r"\{(.+?)\}")
"""A formula that is worked out as the sheet is made."""


def has_ready_classes(rules: GameFile) -> bool:
    """Say whether a game has levels, and uses a library that comes with classes."""
    if not (rules.experience and rules.library and rules.has_attacks):
        return False
    return (GAMES / rules.library / "classes.toml").is_file()


@cache
def _read_classes(library: str) -> Raw:
    return tomli.loads((GAMES / library / "classes.toml").read_text(encoding="utf-8"))


def classes_of(rules: GameFile) -> dict[str, Raw]:
    """Return the tables of a game's ready classes, by name. Most games have none."""
    if not (rules.library and has_ready_classes(rules)):
        return {}
    classes: dict[str, Raw] = _read_classes(rules.library)["class"]
    return classes


def _name_of(item: str | Raw) -> str:
    return item if isinstance(item, str) else str(item.get("name", item.get("from")))


def _lay_over(sheet: Raw, changes: Raw) -> None:
    """Add what one level brings. A listed thing replaces any of its name, and tables are joined."""
    for key, value in changes.items():
        if key in ("attacks", "traits", "spells", "counters"):
            items = (*sheet.get(key, ()), *value)
            sheet[key] = list({_name_of(item): item for item in items}.values())
        elif isinstance(value, dict):
            sheet[key] = sheet.get(key, {}) | value
        else:
            sheet[key] = value


def _written_sheet(rules: GameFile, name: str, level: int, gear_level: int = 0) -> Raw:
    """Return the unchecked fields of a class's sheet at a level, with the gear of `gear_level`."""
    assert rules.library
    table = classes_of(rules)[folded(name)]
    shared = [_read_classes(rules.library)["shared"][each] for each in table["shares"]]
    sheet: Raw = {}
    for reached in range(1, level + 1):
        for source in (*shared, table):
            _lay_over(sheet, source.get(str(reached), {}))
    for reached in range(1, gear_level + 1):
        _lay_over(sheet, table.get("gear", {}).get(str(reached), {}))
    return sheet


def _worked_out(value: Any, sheet: Raw, rules: GameFile) -> Any:
    """Return a written value with a number in place of each formula, however deep it lies."""

    def figure(name: str) -> int:
        family, _, score = name.partition(".")
        if score and rules.save:  # Such as `mod.dex`.
            return fill_in(rules.save.bonus, lambda _: figure(score)).bonus
        default = rules.stats[family].default if family in rules.stats else 0
        return int(_worked_out(sheet.get(family, default), sheet, rules))

    if isinstance(value, dict):
        return {key: _worked_out(item, sheet, rules) for key, item in value.items()}
    if isinstance(value, list):
        return [_worked_out(item, sheet, rules) for item in value]
    if isinstance(value, str) and IN_BRACES.search(value):
        text = IN_BRACES.sub(lambda found: str(fill_in(found[1], figure).bonus), value)
        return int(text) if IN_BRACES.fullmatch(value) else text
    return value


def usual_scores(rules: GameFile, name: str, level: int) -> dict[str, int]:
    """Return the ability scores that a class has at a level."""
    written = _written_sheet(rules, name, level)
    return {score: written.get(score, rules.stats[score].default) for score in rules.abilities}


def ready_sheet(
    library: Library,
    name: str,
    level: int,
    scores: Mapping[str, int] | None = None,
    gear_level: int | None = None,
) -> FileSheet:
    """Return the sheet of a class at a level.

    It has the usual scores and the gear that is usual by then, unless others are given.
    """
    model = cast("type[FileSheet]", library.game.sheet)
    rules = model.RULES
    assert rules.experience
    written = _written_sheet(rules, name, level, level if gear_level is None else gear_level)
    written |= {"name": name, "player": True, "class": folded(name), **(scores or {})}
    written |= {LEVEL: level, XP: rules.experience.xp_for(level)}
    raw = _worked_out(written, written, rules)
    raw["counters"] = [counter for counter in raw.get("counters", ()) if counter["uses"] > 0]
    raw["hp"] = max(1, raw["hp"])
    for field, usual_key in KEYS_OF_ABILITIES.items():
        if usual_key in raw:
            raw[key_of(field, rules)] = raw.pop(usual_key)
    return library.read(model, raw)
