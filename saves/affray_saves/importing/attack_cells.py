"""Making sense of the cells in which a row or a note gives its attacks.

One cell may hold a stat block's prose, or a line of short attacks. Or each figure of an attack may
have a column of its own, and those are joined into such a line.
"""

import re
from typing import NamedTuple

from affray_rules.words import is_signed, whole_number
from affray_saves.importing.block import strip_markup
from affray_saves.importing.figures import BOTH_SYSTEMS, DESCENDING_BASE, read_number
from affray_saves.importing.short_damage import drop_averages

# Which part of an attack a cell gives, by the key of its heading.
PART_BY_KEY = {
    "attacks": "attacks",
    "actions": "actions",
    "ab": "bonus",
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
NO_ATTACK = re.compile(r"(?i)none|nil|no|n/a|0|[-—]*")
BONUS = re.compile(r"[-+]\d{1,2}(?: to hit)?[ ,]*\(|\([-+]\d{1,2}[, ]")
BETWEEN_ITEMS = re.compile(r" ?(/|,|\+(?= ?(?:\d{1,2} )?[a-z])| and | or ) ?")
COUNT_AND_NAME = re.compile(r"(?P<count>\d{1,2})?(?: ?[x×] | |$)?(?P<name>.*)", re.DOTALL)
HIT_DICE = re.compile(r"(?P<count>\d{1,2})(?:d8)?(?P<more>\+\d)?")
HIGHEST_BONUS = 9
MORE_THAN_A_NAME = re.compile(r"[(,;/\n]")


def is_prose(text: str) -> bool:
    """Say whether a cell is in a stat block's own words, and not a line of short attacks."""
    return bool(SIGN_OF_PROSE.search(text))


def has_a_bonus(line: str) -> bool:
    """Say whether a line of short attacks gives a bonus to hit beside some damage."""
    return bool(BONUS.search(line))


def bonus_from_hit_dice(hit_dice: str, guesses: list[str]) -> int | None:
    """Return the attack bonus of an old-school monster that gives only its hit dice."""
    found = HIT_DICE.match(hit_dice.replace(" ", ""))
    if not found or "/" in hit_dice:
        return None
    guesses.append("It has no THAC0, so its attack bonus is taken from its hit dice.")
    return min(HIGHEST_BONUS, max(0, int(found["count"]) - 1 + bool(found["more"])))


def _bonus_from_thac0(thac0: str, guesses: list[str]) -> int | None:
    """Return the attack bonus that a THAC0 stands for, or None if it cannot be read."""
    if both := BOTH_SYSTEMS.match(strip_markup(thac0)):
        return int(both["ascending"])
    if not re.fullmatch(r"\d\d?", thac0):
        return None
    guesses.append(f"Its attack bonus is taken as {DESCENDING_BASE} less its THAC0.")
    return DESCENDING_BASE - int(thac0)


class _Blows(NamedTuple):
    """One item of a list such as `2 claws/1 bite`."""

    link: str  # What joins it to the item before.
    how_many: int
    name: str


def _list_blows(names: str) -> list[_Blows]:
    """Cut up a list of attacks. One that follows "or", or a bare "+", is not made every turn."""
    pieces = ["", *BETWEEN_ITEMS.split(strip_markup(names))]
    blows = []
    for link, words in zip(pieces[::2], pieces[1::2], strict=True):
        item = COUNT_AND_NAME.fullmatch(words)
        assert item  # It matches any line.
        is_optional = "or" in link or (link == "+" and not item["count"])
        link = " or " if is_optional else ", " * bool(link)
        blows.append(_Blows(link, int(item["count"] or 1), item["name"] or "attack"))
    return blows


def _pair_up(names: str, damage: str) -> str:
    """Join lists such as `2 claws/1 bite` and `1d6/1d6/1d10`, or return nothing if they differ.

    The damage is given once for all, once for each kind of attack, or once for each blow.
    """
    blows = _list_blows(names)
    if len(blows) == 1 and "/" not in damage:
        return ""
    amounts = re.split("/" if "/" in damage else r",| or (?=\d)", strip_markup(damage))
    if len(amounts) == 1 and "+" in names:  # As in "1 bite + poison".
        names, _, effect = names.partition("+")
        blows, amounts = _list_blows(names), [f"{amounts[0]} +{effect}"]
    if len(amounts) == 1:
        amounts *= len(blows)
    elif len(amounts) != len(blows) and "/" in damage:
        blows = [
            _Blows(", " if repeat else each.link, 1, each.name)
            for each in blows
            for repeat in range(each.how_many)
        ]
    if len(amounts) != len(blows):
        return ""
    line = ""
    for (link, how_many, name), amount in zip(blows, amounts, strict=True):
        amount = re.sub(rf"[()]| (?:all|each|{re.escape(name.removesuffix('s'))}s?)\b", "", amount)
        line += f"{link}{how_many} × {name} ({amount.strip()})"
    return line


def join_cells(
    line: str, cells: dict[str, str], is_old_school: bool, guesses: list[str]
) -> tuple[str, int | None]:
    """Return a line of short attacks with any column of damage put in it, and their usual bonus.

    `line` is the cell that names the attacks, and `cells` are by the part that each gives.
    """
    bonus = whole_number(read_number("bonus to hit", cells.get("bonus", ""), guesses))
    if bonus is None and is_old_school:
        bonus = _bonus_from_thac0(cells.get("thac0", ""), guesses)
    if "damage" in cells and "(" not in line and (paired := _pair_up(line, cells["damage"])):
        return paired, bonus
    if "damage" not in cells or MORE_THAN_A_NAME.search(line) or "/" in cells["damage"]:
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
