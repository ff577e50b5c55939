"""Reading the damage in a short attack's brackets: `1-4`, `1d6+2 bludgeoning`, `1 + poison`."""

import re
from collections.abc import Collection

from affray_rules.games.from_file.schema.vocabulary import UNTYPED
from affray_saves.importing.block import DICE
from affray_saves.importing.figures import RANGE, range_as_dice
from affray_saves.importing.prose.reading import PARTLY_UNTYPED

AVERAGE_AND_DICE = re.compile(rf"\d+ ?\((?P<dice>{DICE})\)")
# What follows a number that is a distance, a chance or a time, and so is not damage.
UNIT = r""" ?(?:'|"|%|ft|feet|foot|yards?|m\b|rounds?|turns?)"""
# `2-8`, but not the one in `1d4-1`, `range 10-30`, `10-30 ft` or `5-10/20`.
RANGE_OF_DAMAGE = re.compile(rf"(?<![\w/-])(?<!range ){RANGE}(?!d)(?![\d/-]|{UNIT})")
DIE_WITH_NO_COUNT = re.compile(r"\bd(?=\d)(?<!\d d)")  # The d of `d6`, but not that of `2 d6`.
FILLER_WORDS = re.compile(r" ?(?:damage|hp|points?)\b")
UNTYPED_DICE_PLUS = re.compile(rf"^(?P<dice>{DICE}) (?:plus|and) ")
MATCHES_NOTHING = "(?!)"


def drop_averages(text: str) -> str:
    """Turn each `5 (1d6+2)` into `1d6+2`."""
    return AVERAGE_AND_DICE.sub(r"\g<dice>", text)


def _spell_out_dice(text: str, guesses: list[str]) -> str:
    """Turn each `2-8` into `2d4`, and each `d6` into `1d6`."""

    def as_dice(found: re.Match[str]) -> str:
        dice = range_as_dice(int(found["low"]), int(found["high"]), guesses)
        return dice if dice else found[0]

    return DIE_WITH_NO_COUNT.sub("1d", RANGE_OF_DAMAGE.sub(as_dice, text))


def _pattern_for_types(types: Collection[str]) -> str:
    """Return a pattern that matches any of a game's types of damage, in any case."""
    choices = "|".join(map(re.escape, types)) if types else MATCHES_NOTHING
    return rf"(?i:{choices})\b"


def _find_damage(text: str, any_type: str) -> re.Match[str] | None:
    """Find the first dice, or else a fixed amount, with any damage of other types added to it."""
    added = rf"(?: ?(?:\+|plus|and) ?(?:{DICE}|\d{{1,3}}) {any_type}(?: damage)?)*"
    rolled = rf"(?:{DICE})(?: {any_type})?(?: damage)?(?![\d-]|{UNIT})"
    # A bare number is damage only if it starts an item, and either a word says so or it is alone.
    is_alone = r"(?= ?(?:$|,|\+ ?\D|or ))"
    fixed = rf"(?:^|(?<=, ))\d{{1,3}}(?: {any_type}| ?hp\b| points?\b| damage\b|{is_alone})"
    if found := re.search(rolled + added, text):
        return found
    return re.search(fixed + added, text)


def read_damage(text: str, types: Collection[str], guesses: list[str]) -> tuple[str | None, str]:
    """Return the damage in an attack's brackets, if any, and the other words there."""
    text = _spell_out_dice(drop_averages(text), guesses)
    any_type = _pattern_for_types(types)
    found = _find_damage(text, any_type)
    if not found:
        return None, text

    damage = FILLER_WORDS.sub("", found[0].lower())
    damage = UNTYPED_DICE_PLUS.sub(rf"\g<dice> {UNTYPED} + ", damage)
    two_dice_with_one_type = rf"[-+\d ]+d[-+\d ]+d[-+\dd ]+{any_type}"  # 1d8 + 1d6 fire
    if UNTYPED in damage:
        guesses.append(PARTLY_UNTYPED)
    elif re.match(two_dice_with_one_type, damage):
        guesses.append("Dice with no type of damage are taken to have the type that follows.")
    damage = re.sub(r" (?:plus|and) ", " + ", damage)

    before = text[: found.start()].strip(" +,")
    after = text[found.end() :].strip(" +,/")
    return damage, f"{before} {after}".strip()
