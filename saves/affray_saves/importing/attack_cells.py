"""Making sense of the cells in which a row or a note gives its attacks.

One cell may hold a stat block's prose, or a line of short attacks. Or each figure of an attack may
have a column of its own, and those are joined into such a line.
"""

import re

from affray_rules.words import is_signed, whole_number
from affray_saves.importing.block import Passage, strip_markup
from affray_saves.importing.figures import BOTH_SYSTEMS, DESCENDING_BASE, read_number
from affray_saves.importing.short_damage import drop_averages

# Which part of an attack a cell gives, by the key of its heading.
PART_BY_KEY = {
    "attacks": "attacks",
    "actions": "actions",
    "to_hit": "bonus",
    "attack_bonus": "bonus",
    "hit_bonus": "bonus",
    "thac0": "thac0",
    "thaco": "thac0",
    "damage": "damage",
    "dmg": "damage",
    "damage_type": "damage_type",
}
SIGN_OF_PROSE = re.compile(r"(?i)\bhit ?:|saving throw")
# A new line that does not go on with "Hit", or the gap before a sentence such as "Bow. Ranged".
BETWEEN_ACTIONS = re.compile(r"\n+(?!Hit)|(?<=\.) (?=[A-Z][^.:]{0,40}[.:] (?:Melee|Ranged)\b)")
# An action's name runs to a full stop, a colon or its bonus.
ACTION_NAME = re.compile(r"(?!Melee|Ranged)(?P<name>[^.:+]{1,60})(?:[.:]|(?=\+))")
MORE_THAN_A_NAME = re.compile(r"[(,;/\n]")


def is_prose(text: str) -> bool:
    """Say whether a cell is in a stat block's own words, and not a line of short attacks."""
    return bool(SIGN_OF_PROSE.search(text))


def split_prose(text: str) -> list[Passage]:
    """Split a cell of prose into its actions."""
    actions = []
    for prose in BETWEEN_ACTIONS.split(strip_markup(text)):
        if found := ACTION_NAME.match(prose):
            actions.append(Passage(found["name"].strip(" ,"), prose[found.end() :].strip()))
        else:
            actions.append(Passage("", prose))
    return actions


def _bonus_from_thac0(thac0: str, guesses: list[str]) -> int | None:
    """Return the attack bonus that a THAC0 stands for, or None if it cannot be read."""
    if both := BOTH_SYSTEMS.match(strip_markup(thac0)):
        return int(both["ascending"])
    if not re.fullmatch(r"\d\d?", thac0):
        return None
    guesses.append(f"Its attack bonus is taken as {DESCENDING_BASE} less its THAC0.")
    return DESCENDING_BASE - int(thac0)


def join_cells(
    line: str, cells: dict[str, str], is_old_school: bool, guesses: list[str]
) -> tuple[str, int | None]:
    """Return a line of short attacks with any column of damage put in it, and their usual bonus.

    `line` is the cell that names the attacks, and `cells` are by the part that each gives.
    """
    bonus = whole_number(read_number("bonus to hit", cells.get("bonus", ""), guesses))
    if bonus is None and is_old_school:
        bonus = _bonus_from_thac0(cells.get("thac0", ""), guesses)
    if "damage" not in cells or MORE_THAN_A_NAME.search(line):
        return line, bonus

    number = whole_number(line)
    if number is not None:
        if is_signed(line) or (bonus is None and not is_old_school):
            bonus = number
            line = ""
            guesses.append("The number under attack is taken as its bonus.")
        else:
            line = f"{number} × attack"
            guesses.append("The number under attack is taken as how many it makes.")
    amount = re.sub("[()]", "", drop_averages(strip_markup(cells["damage"])))
    damage = f"{amount} {cells.get('damage_type', '')}".rstrip()
    return f"{line} ({damage})", bonus
