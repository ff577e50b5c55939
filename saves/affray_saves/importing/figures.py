"""Reading figures as stat blocks write them: `135 (18d10 + 36)`, `5 [14]`, `2-8`."""

import re
from collections.abc import Collection

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.games.from_file.schema.defences import NONMAGICAL, PHYSICAL, defences_in
from affray_rules.language.reading import items_in
from affray_saves.importing.block import ABILITIES, DICE, strip_markup
from affray_saves.importing.prose.words import CONDITION, condition_named, pattern

# A number with a remark after it, such as `15 (natural armor)` or `7 or see below`, but not dice.
NUMBER_AND_REMARK = re.compile(
    r"(?P<number>[-+]?\d{1,9})(?P<remark>\s*[(\[*].*|[,;]? (?!\d|d ?\d).*)", re.DOTALL
)
ANOTHER_NUMBER_OR_CHOICE = re.compile(r"\d|\bor\b|^[,;]")
# An old-school figure in both systems: an AC of `5 [14]`, or a THAC0 of `16 [+3]`.
BOTH_SYSTEMS = re.compile(r"-?\d{1,2} ?\[(?P<ascending>[-+]?\d{1,2})\]")
# A descending AC or a THAC0, taken from this, gives the ascending AC or the attack bonus.
DESCENDING_BASE = 19
RANGE = r"(?P<low>\d{1,4}) ?- ?(?P<high>\d{1,4})"
USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)

AVERAGE_THEN_DICE = re.compile(rf"(?P<hp>\d+) ?\((?P<dice>{DICE})\)")
DICE_THEN_AVERAGE = re.compile(rf"(?P<dice>{DICE}) ?\((?P<hp>\d+)\)")
ONLY_NUMBERS_AND_DICE = re.compile(r"[-+\dd ]+")
AVERAGE_HP = re.compile(r"(?i)\((?:hp )?(?P<hp>\d+)(?: ?hp)?\)")  # (14hp)
DICE_WITH_NO_SIDES = re.compile(r"(?P<count>\d{1,2})(?P<bonus>(?:[-+]\d{1,2})?)")  # 3, or 3+1
SAVE_BONUS = re.compile(r"(?P<ability>[a-z]+)[ :=]*(?P<bonus>[-+]?\d{1,3})")  # dex +5
# In "nonmagical piercing, slashing", the first word may or may not cover the second type.
UNCLEAR_NONMAGICAL = re.compile(rf"{NONMAGICAL} \w+, (?:{'|'.join(PHYSICAL)})")
IMMUNITY = pattern(
    rf"(?:\b(?:and|the) )?\b(?P<name>{CONDITION}|exhaustion)(?P<remark> ?\(+[^()]*\)+)?(?:, ?)?"
)
OLD_SCHOOL_SAVES = 5


def ability_modifier(score: int) -> int:
    """Return what an ability score adds to a roll in fifth edition."""
    return (score - 10) // 2


def proficiency_at(rating: int) -> int:
    """Return the proficiency bonus of a fifth edition monster of this challenge rating."""
    return 2 + max(0, rating - 1) // 4


def read_number(key: str, text: str, guesses: list[str]) -> str:
    """Return the number that a cell starts with, or else the whole cell."""
    if key == "ac" and (both := BOTH_SYSTEMS.match(strip_markup(text))):
        guesses.append("Of an AC such as 5 [14], it took the ascending figure, in brackets.")
        return both["ascending"]
    found = NUMBER_AND_REMARK.fullmatch(text)
    if not found:
        return text
    if ANOTHER_NUMBER_OR_CHOICE.search(found["remark"]):
        guesses.append(f"Its {key} says more than a number, and it took the first one.")
    return found["number"]


def range_as_dice(low: int, high: int, guesses: list[str]) -> str | None:
    """Return the dice that run from `low` to `high` with the least added, or None if none do."""
    span = high - low
    # Each die widens the span by one less than its sides.
    candidates = [(span // (sides - 1), sides) for sides in USUAL_SIDES if span % (sides - 1) == 0]
    if span in (1, 2):  # One d2 or d3.
        candidates.append((1, span + 1))
    fitting = [(count, sides) for count, sides in candidates if 0 < count <= low]
    if not fitting:
        return None
    count, sides = max(fitting)
    dice = f"{count}d{sides}"
    if low > count:
        dice += f"+{low - count}"
    guesses.append(f"The range {low}-{high} is taken as {dice}.")
    return dice


def read_hit_points(text: str, guesses: list[str]) -> Raw:
    """Return a sheet's `hp`, and its `hit_dice` too if the text gives both."""
    text = text.replace("−", "-").replace("–", "-")
    if found := re.fullmatch(RANGE, text):
        dice = range_as_dice(int(found["low"]), int(found["high"]), guesses)
        if not dice:
            raise Refusal(f"hp: {quoted(text)} is a range that no dice give.")
        return {"hp": dice}
    if found := re.fullmatch(r"\d+ ?/ ?(\d+)", text):
        guesses.append("Of hit points such as 30/45, it took the second figure.")
        return {"hp": found[1]}
    for wording in (AVERAGE_THEN_DICE, DICE_THEN_AVERAGE):
        if found := wording.fullmatch(text):
            return {"hp": found["hp"], "hit_dice": found["dice"].replace(" ", "")}
    if ONLY_NUMBERS_AND_DICE.fullmatch(text):
        return {"hp": text}
    return {"hp": read_number("hp", text, guesses)}


def read_hit_dice(text: str, guesses: list[str]) -> Raw:
    """Return a sheet's `hit_dice`, and its `hp` too if the text gives an average.

    An old-school `3+1* (14hp)` counts eight-sided dice.
    """
    fields: Raw = {}
    plain = strip_markup(text)
    if average := AVERAGE_HP.search(plain):
        fields["hp"] = average["hp"]
    before_brackets, _, _ = plain.partition("(")
    dice = before_brackets.replace(" ", "")
    found = re.fullmatch(RANGE, dice)
    if found and int(found["low"]) < int(found["high"]):  # But `1-1` is one die less one.
        guesses.append("Its hit dice are a range, and it took the fewest.")
        dice = found["low"]
    if dice in ("½", "1/2"):
        dice = "1d4"
    elif found := DICE_WITH_NO_SIDES.fullmatch(dice):
        guesses.append("Its hit dice have no sides, and are taken as d8s.")
        dice = f"{found['count']}d8{found['bonus']}"
    fields["hit_dice"] = dice if re.fullmatch(DICE, dice) else text
    return fields


def read_saves(text: str, abilities: Collection[str]) -> tuple[Raw, bool]:
    """Return the saving throw bonuses by ability, and whether they are all that the text says."""
    items = items_in(re.sub(r"(?<=\d) (?=[a-z]{3}\w* ?[-+])", ", ", strip_markup(text).lower()))
    bonuses = {}
    for item in items:
        if found := SAVE_BONUS.fullmatch(item):
            ability = found["ability"]
            if ability in ABILITIES:
                ability = ability[:3]
            if ability in abilities:
                bonuses[ability] = found["bonus"]
    return bonuses, len(bonuses) == len(items)


def middle_save(text: str, guesses: list[str]) -> int | None:
    """Return the middle one of five old-school saves, or None if the text does not have five."""
    before_brackets, _, _ = text.partition("(")
    saves = sorted(map(int, re.findall(r"\d{1,2}", before_brackets)))
    if len(saves) != OLD_SCHOOL_SAVES:
        return None
    guesses.append("Of its five saving throws, it took the middle figure.")
    return saves[OLD_SCHOOL_SAVES // 2]


def take_conditions(text: str, guesses: list[str]) -> tuple[list[str], str]:
    """Return the conditions in a list of immunities, and the rest of the list."""
    text = strip_markup(text)
    found = list(IMMUNITY.finditer(text))
    if any(each["remark"] for each in found):
        guesses.append("An immunity with a remark is taken to hold always.")
    conditions = [condition_named(each["name"]) for each in found]
    return conditions, IMMUNITY.sub("", text).strip(" ,;") if found else text


def read_defences(text: str, types: Collection[str], guesses: list[str]) -> list[str]:
    """Return the types of damage in a resistance, immunity or the like, as a sheet lists them."""
    found, unread = defences_in(strip_markup(text), types)
    for words in unread:
        if NONMAGICAL in words and re.search("silver|adamantine|iron", words):
            guesses.append("For a blow from silver or adamantine, say `magic` after its damage.")
        else:
            guesses.append(
                f"{quoted(words)} is no plain type of damage, so that defence is only text."
            )
    if UNCLEAR_NONMAGICAL.search(", ".join(found)):
        guesses.append(f"Its defences are taken as {', '.join(found)}.")
    # With the plain ones first, no `nonmagical` can be read as covering them.
    return sorted(found, key=lambda kind: kind.startswith(NONMAGICAL))
