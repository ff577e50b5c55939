"""Telling a pasted stat block from a pasted name, without loading all that reads one."""

import re

from affray_rules.engine.game import Game
from affray_rules.language.shapes import shapes

FIGURE = re.compile(r"(?i)(?<![a-z])(?:ac|armou?r[ _]class|hp|hit[ _]?(?:points|dice)|hd)(?![a-z])")
# On one line, "Wren hp 30 ac 13" is the rest of an `add` command.
ONLY_IN_A_STAT_BLOCK = re.compile(
    r"\bHD\b|\bATK\b|\bto hit\b|\(\d*d\d|^\s*[\[{]|\w [-+]\d+,? \d*d\d"
)
ONLY_IN_OLD_SCHOOL = re.compile(r"(?i:\bthac[0o]\b|\bmorale\b)|\b(?:HD|ML|ATK)\b")


def has_hit_points(game: Game) -> bool:
    """Say whether a game's sheets have hit points, without which a stat block is no use."""
    return "hp" in shapes(game.sheet)


def takes_stat_blocks(game: Game) -> bool:
    """Say whether a game's sheets have the hit points and attacks that stat blocks give."""
    return {"hp", "multiattack"} <= game.sheet.model_fields.keys()


def is_a_stat_block(text: str) -> bool:
    """Say whether some pasted text is meant as one or more stat blocks."""
    has_several_lines = len(text.strip().splitlines()) > 1
    if has_several_lines:
        return bool(FIGURE.search(text) or re.search("statblock|to hit|Attack Roll", text))
    return bool(FIGURE.search(text) and ONLY_IN_A_STAT_BLOCK.search(text))


def likeliest_game(text: str) -> str:
    """Return the name of the built-in game that a stat block seems to be for."""
    return "old-school" if ONLY_IN_OLD_SCHOOL.search(text) else "5e"
