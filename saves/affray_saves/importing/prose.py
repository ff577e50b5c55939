"""Reading one attack out of the words that fifth edition stat blocks use.

The patterns read text that has been put in lower case. Most accept the wording of both the 2014
books and the 2024 ones.
"""

import re
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_rules.games.from_file.schema.vocabulary import UNTYPED
from affray_saves.importing.block import ABILITIES, DICE

AREA_CATCHES = 2
PARTLY_UNTYPED = "Part of its damage has no type, and no resistance applies to that part."
PARTLY_A_NOTE = "What an attack does beyond its first damage is a note, and not rolled."

ABILITY = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in ABILITIES)  # `dex` or `dexterity`
CONDITION = (
    "(?P<condition>blinded|charmed|deafened|frightened|grappled|incapacitated|paralyzed|petrified"
    "|poisoned|prone|restrained|stunned|unconscious)"
)

# "7 (2d6) fire damage", "2d6 fire or cold damage" or "1 damage"
DAMAGE = re.compile(
    rf"(?:\d+ ?\( ?(?P<bracketed>{DICE}) ?\)|(?P<bare>{DICE}|\d+)) "
    r"(?:(?!damage)(?P<type>[a-z]+) (?P<other_type>or [a-z]+ )?)?damage"
)
# What can stand between two groups of damage that are both dealt. The second pattern passes over
# another way to deal the first group: ", or 6 (1d10) damage if used with two hands, plus ".
PLUS = re.compile(r",? (?:plus|and) ")
TWO_HANDED_THEN_PLUS = re.compile(r"(?: in melee)?,? or \d(?:(?!plus)[^.])*, plus ")
# What follows damage that is not dealt every time.
ONLY_SOMETIMES = re.compile(r" (?:if|when|while|against|to|for each|at the|on a crit)\b")
# What stands between some damage and other damage that can be dealt in its place.
INSTEAD = re.compile(r"(?: in melee)?,? (?:or )?")

# "+4 to hit" or "attack roll: +4"
TO_HIT = re.compile(
    r"(?P<bonus_2014>[-+] ?\d{1,3}) to hit|attack roll: (?P<bonus_2024>[-+]\d{1,3})"
)
HIT = re.compile(r"\bhit ?: ?")
TARGET_IS_CONDITION = re.compile(rf"the \w+ is {CONDITION}")  # "the target is grappled"
ANY_DAMAGE = re.compile(rf"{DICE}|damage")
ANY_CONDITION = re.compile(rf"(?:is|be|becomes?|falls?|knocked|also|the) {CONDITION}")
ESCAPE_DC = re.compile(r"escape dc (?P<dc>\d+)")

# "dc 13 dexterity saving throw" or "dexterity saving throw: dc 13"
SAVE = re.compile(
    rf"dc (?P<dc_2014>\d{{1,3}}) (?P<ability_2014>{ABILITY}) sav(?:ing throw|e)"
    rf"|(?P<ability_2024>{ABILITY}) saving throw: dc (?P<dc_2024>\d{{1,3}})"
)
# What leads from a save to the damage of failing it: ", taking ", " or take ", ". failure: "
TAKES_ON_FAILING = re.compile(
    r"(?: against [a-z ]{1,20}?)?(?:,? taking|,? or (?:be [a-z ]{1,20} and )?takes?"
    r"|\. on a fail(?:ure|ed save), [a-z ]{1,20} takes|[^:]{0,200}failure:) "
)
# What follows a save that avoids a condition: " or be knocked prone"
BECOMES_ON_FAILING = re.compile(
    rf"(?: against [a-z ]{{1,20}}?)? or (?:be|become|fall) (?:magically |knocked )?{CONDITION}"
)
HALF_DAMAGE = re.compile(r"half (?:as much|(?:the |that )?(?:[a-z]+ )?damage)")
ONLY_AGAINST_THE_HELD = re.compile(r"(?:grappled|charmed) by|\bgrappling\b")
SEVERAL_TARGETS = re.compile(r"\b(?:each|every|all|any)\b")
ROOM_FOR_TARGETS = 20  # The 2024 books name the targets within this many characters of the DC.


class _SaveWords(NamedTuple):
    """The two figures of a saving throw, as they were written."""

    ability: str  # Its first three letters.
    dc: str


def read_attack(text: str, guesses: list[str]) -> Raw | None:
    """Return an attack's fields but for its name, or None if the words are not the usual ones."""
    text = " ".join(text.lower().split())
    if to_hit := TO_HIT.search(text):
        return _read_roll_to_hit(text, to_hit, guesses)
    if save := SAVE.search(text):
        return _read_forced_save(text, save, guesses)
    return None


def _read_roll_to_hit(text: str, to_hit: re.Match[str], guesses: list[str]) -> Raw | None:
    """Read an attack that the attacker rolls for."""
    before = text[: to_hit.start()]
    after = text[to_hit.end() :]
    hit = HIT.search(after)
    if not hit:
        return None
    bonus = to_hit["bonus_2014"] if to_hit["bonus_2014"] else to_hit["bonus_2024"]
    damage, rest = _read_damage(after[hit.end() :], guesses)
    attack: Raw = {"bonus": int(bonus.replace(" ", "")), "damage": damage}
    if not damage:
        if inflicted := TARGET_IS_CONDITION.match(rest):
            attack["condition"] = inflicted["condition"]
        elif ANY_DAMAGE.search(rest) and not SAVE.search(rest):
            return None  # It deals damage, in words that could not be read.
    if rest.strip(" ."):
        note = _summarise_other_effects(rest)
        attack["note"] = note if note else "It does more: see its stat block"
        guesses.append(PARTLY_A_NOTE)
    attack["magic"] = bool(re.search(r"\bspell attack", before))
    return attack


def _read_forced_save(text: str, save: re.Match[str], guesses: list[str]) -> Raw | None:
    """Read an attack that its targets roll a saving throw against."""
    before = text[: save.start()]
    after = text[save.end() :]
    if ONLY_AGAINST_THE_HELD.search(before):
        return None  # It would be played against anyone.
    effect = _read_failed_save(after, guesses)
    if not effect:
        return None
    ability, dc = _save_words(save)
    attack: Raw = {"save": ability, "dc": int(dc)} | effect
    about_targets = before
    if save["ability_2024"]:
        about_targets += after[:ROOM_FOR_TARGETS]
    if SEVERAL_TARGETS.search(about_targets):
        attack["targets"] = AREA_CATCHES
        guesses.append(f"An area is taken to catch {AREA_CATCHES}, unless you say whom.")
    return attack


def _read_failed_save(after_save: str, guesses: list[str]) -> Raw | None:
    """Return the fields for the damage or the condition of a failed save, if either is plain."""
    if takes := TAKES_ON_FAILING.match(after_save):
        damage, rest = _read_damage(after_save[takes.end() :], guesses)
        if damage and not ONLY_SOMETIMES.match(rest):
            rest_of_sentence, _, _ = rest.partition(". ")
            return {
                "damage": damage,
                "half": bool(HALF_DAMAGE.search(rest)),
                "note": _summarise_other_effects(rest_of_sentence),
            }
    if becomes := BECOMES_ON_FAILING.match(after_save):
        guesses.append("A condition from a failed save lasts until you end it.")
        return {"condition": becomes["condition"]}
    return None


def _save_words(save: re.Match[str]) -> _SaveWords:
    """Return the figures in a match of `SAVE`, whichever wording it has."""
    if save["dc_2014"]:
        return _SaveWords(save["ability_2014"][:3], save["dc_2014"])
    return _SaveWords(save["ability_2024"][:3], save["dc_2024"])


def _format_damage(found: re.Match[str]) -> str:
    """Return a match of `DAMAGE` as a sheet writes it, such as `2d6+1 fire`."""
    amount = found["bracketed"] if found["bracketed"] else found["bare"]
    amount = amount.replace(" ", "")
    return f"{amount} {found['type']}" if found["type"] else amount


def _read_damage(text: str, guesses: list[str]) -> tuple[str | None, str]:
    """Return the damage that the text starts with, if any, and the words that are left."""
    groups: list[str] = []
    passed_over = ""  # The words between two groups, where they are more than a "plus".
    start = 0  # Of the next group.
    end = 0  # Of the last group that was taken.
    while found := DAMAGE.match(text, start):
        if groups and ONLY_SOMETIMES.match(text, found.end()):
            break
        groups.append(_format_damage(found))
        if found["other_type"]:
            guesses.append("Of a choice of damage types, it took the first.")
        if start - end > len(", plus "):
            passed_over += text[end:start]
        end = found.end()
        if plus := PLUS.match(text, end):
            start = plus.end()
        elif two_handed := TWO_HANDED_THEN_PLUS.match(text, end):
            start = two_handed.end()
        else:
            break
    have_a_type = [" " in group for group in groups]
    if any(have_a_type) and not all(have_a_type):
        # A group with no word for its type would take its neighbour's.
        groups = [group if " " in group else f"{group} {UNTYPED}" for group in groups]
        guesses.append(PARTLY_UNTYPED)
    damage = " + ".join(groups) if groups else None
    return damage, passed_over + text[end:]


def _summarise_other_effects(rest: str) -> str:
    """Return a note of the figures in what else an attack does, or nothing if there are none."""
    figures = []
    if save := SAVE.search(rest):
        ability, dc = _save_words(save)
        figures.append(f"DC {dc} {ability.upper()} save")
    if damage := DAMAGE.search(rest):
        lead = "or" if INSTEAD.fullmatch(rest[: damage.start()]) else "perhaps"
        figures.append(f"{lead} {_format_damage(damage)}")
    if save and damage and HALF_DAMAGE.search(rest):
        figures.append("half on a pass")
    if condition := ANY_CONDITION.search(rest):
        figures.append(condition["condition"])
    if escape := ESCAPE_DC.search(rest):
        figures.append(f"escape DC {escape['dc']}")
    return f"Not rolled: {', '.join(figures)}" if figures else ""
