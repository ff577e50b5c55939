"""Telling a pasted stat block from a pasted name, without loading all that reads one."""

import re

from affray_rules.engine.game import Game

FIGURE = re.compile(r"(?i)(?<![a-z])(?:ac|armou?r[ _]class|hp|hit[ _]?(?:points|dice)|hd)(?![a-z])")
# On one line, "Wren hp 30 ac 13" is the rest of an `add` command.
ONLY_IN_A_STAT_BLOCK = re.compile(r"\bHD\b|\bATK\b|\bto hit\b|\(\d*d\d|^\s*[\[{]")


def takes_stat_blocks(game: Game) -> bool:
    """Say whether a game's sheets have the hit points and attacks that stat blocks give."""
    return {"hp", "multiattack"} <= game.sheet.model_fields.keys()


def is_a_stat_block(text: str) -> bool:
    """Say whether some pasted text is meant as one or more stat blocks."""
    has_several_lines = len(text.strip().splitlines()) > 1
    if has_several_lines:
        return bool(FIGURE.search(text) or re.search("statblock|to hit|Attack Roll", text))
    return bool(FIGURE.search(text) and ONLY_IN_A_STAT_BLOCK.search(text))
