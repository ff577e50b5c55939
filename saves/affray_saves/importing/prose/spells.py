"""Reading a monster's spells: a list by level or by uses a day, or an action that casts one."""

import re
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_rules.language.library import Library
from affray_rules.text import sentence_case
from affray_saves.importing.prose.words import (
    ABILITY,
    ANY_DC,
    ANY_DICE,
    NOT_AGAIN_THIS_ROUND,
    OWNER,
    figures_in,
    has_rules,
    pattern,
    sentences_in,
)

HEADING = pattern(
    r"(?:\b(?P<cantrips>cantrips)(?: \(at will\))?|\b(?P<at_will>at[ -]will)"
    r"|(?<![\w/])(?P<daily>[1-9])(?P<e>e)? ?/ ?(?P<period>day|(?:short |long )?rest)"
    r"(?P<each> each)?"
    r"|\b(?:(?P<level>[1-9])(?:st|nd|rd|th)(?:-(?P<top>[1-9])(?:st|nd|rd|th))?(?:[ -]level)?"
    r"|level (?P<plain_level>[1-9]))"
    r"(?: \((?P<slots>\d{1,2})(?: [1-9]\w\w-level)?(?: slots?)?\))?) ?:"
)
MAY_BE_A_LIST = re.compile(r":(?<!Hit:)(?<!Attack:)(?<!Roll:)")  # Far quicker to look for.
CASTER_LEVEL = pattern(r"\b(\d{1,2})(?:st|nd|rd|th)[ -]level spellcaster")
CASTING_ABILITY = pattern(
    rf"\bability is ({ABILITY})|\b({ABILITY}) as (?:the|its|his|her) spell ?casting"
)
TO_HIT = pattern(r"([-+]\d{1,2}) to hit|spell attacks?:? ([-+]\d{1,2})")
# What the lead into any list of spells may say, and leave nothing unplayed.
ABOUT_CASTING = pattern(
    r"(?:spell )?(?:save )?DC:? ?\d{1,3}|[-+]\d{1,2} to hit(?: with spell attacks)?"
    r"|spell attacks?:? [-+]\d{1,2}|\d{1,2}(?:st|nd|rd|th)[ -]level|\bcasts?\b"
)
BETWEEN_SPELLS = pattern(r"(?:,? or |[,;] ?)(?![^()]*\))")
VERSION = pattern(r"level (\d)|(\d)\w\w[ -]level")
CASTS = pattern(
    rf"{OWNER} (?:uses spellcasting to cast|can (?:innately )?cast|(?:innately )?casts) (?:the )?"
    r"(?!one of|a spell|a cantrip|the following)(?P<spells>[\w'/ ,()-]{1,200}?)(?: spell)?"
    r"(?:(?P<itself> on itself)| in response to [\w' ]{1,30})?"
    r"(?=,? (?:requiring|using|and it|\(spell)|\.|$)"
)
CASTS_AT_WILL = pattern(r"\bcast ([\w' ,]{1,120}) at will")
ONCE_A_ROUND = pattern(NOT_AGAIN_THIS_ROUND)
NOT_IN_THE_LIBRARY = "the library has no such spell, so its effects are yours to give"


class Casting(NamedTuple):
    """What one passage adds to a sheet's magic."""

    spells: list[Raw]
    counters: list[Raw]
    slots: dict[int, int]  # By level.
    figures: Raw  # Any of `spell_dc`, `spell_bonus`, `caster_level` and the `ability` to cast with.
    unread: list[str]


def read_list(text: str, library: Library, guesses: list[str]) -> Casting | None:
    """Read a passage that lists spells under headings, or return None if it has no such list."""
    headings = list(HEADING.finditer(text)) if MAY_BE_A_LIST.search(text) else []
    if not headings:
        return None
    casting = _read_figures(text[: headings[0].start()])
    if free := CASTS_AT_WILL.search(text, 0, headings[0].start()):
        names = free[1].replace(" and ", ", ")
        casting.spells.extend(spell | {"at_will": True} for spell in _read_names(names, library, 1))
    ends = [heading.start() for heading in headings[1:]]
    for heading, end in zip(headings, [*ends, len(text)], strict=True):
        names, *others = sentences_in(text[heading.end() : end].lstrip(" ")) or [""]
        if text[heading.end() : end].lstrip(" ").startswith("\n"):
            names, others = "", [names, *others]
        casting.unread.extend(filter(has_rules, others))
        level = int(heading["top"] or heading["level"] or heading["plain_level"] or 0)
        spells = _read_names(names, library, level if not heading["cantrips"] else 0)
        if heading["slots"]:
            casting.slots[level] = int(heading["slots"])
        elif heading["daily"]:
            _count_daily_uses(casting, heading, spells)
        elif heading["at_will"]:
            spells = [spell | {"at_will": True} for spell in spells]
        elif level:
            guesses.append(f"It gives no slots for its spells of level {level}.")
        casting.spells.extend(spells)
    return casting


def read_cast(text: str, library: Library) -> Casting | None:
    """Read an action such as "The mage casts Misty Step", or return None if it is another kind."""
    found = "cast" in text and CASTS.match(text)
    if not found:
        return None
    spells = _read_names(found["spells"], library, level=1)
    if not any("from" in spell for spell in spells):
        return None
    rest = HEADING.split(text[found.end() :])[0]  # Some sources list the same spell again.
    if found["itself"]:
        spells = [spell | {"aim": "self"} for spell in spells]
    if ONCE_A_ROUND.search(rest):
        spells = [spell | {"once_a_round": True} for spell in spells]
    casting = _read_figures(rest)
    unread = [words for words in casting.unread if not ONCE_A_ROUND.search(words)]
    return casting._replace(spells=spells, unread=unread)


def _read_figures(text: str) -> Casting:
    """Read the words that lead into a list of spells."""
    figures: Raw = {}
    if dc := ANY_DC.search(text):
        figures["spell_dc"] = int(dc[1])
    if bonus := TO_HIT.search(text):
        figures["spell_bonus"] = int(bonus[1] or bonus[2])
    if level := CASTER_LEVEL.search(text):
        figures["caster_level"] = int(level[1])
    if ability := CASTING_ABILITY.search(text):
        figures["ability"] = (ability[1] or ability[2])[:3].lower()
    read = {f"DC {figures.get('spell_dc')}"}
    unread = [
        sentence.strip(" ,")
        for sentence in sentences_in(text)
        if figures_in(sentence) - read or has_rules(ABOUT_CASTING.sub("", sentence))
    ]
    return Casting([], [], {}, figures, unread)


def _count_daily_uses(casting: Casting, heading: re.Match[str], spells: list[Raw]) -> None:
    """Add a counter for each of these spells, or one for them all if they share their uses."""
    refill = "sleep" if heading["period"].lower() in ("day", "long rest") else "rest"
    counter = {"uses": int(heading["daily"]), "refill": refill}
    if heading["e"] or heading["each"] or len(spells) == 1:
        casting.counters.extend({"name": spell["name"]} | counter for spell in spells)
    elif spells:
        name = f"Spells {heading['daily']}/{heading['period'].lower()}"
        casting.counters.append({"name": name} | counter)
        for spell in spells:
            spell["spends"] = name


def _read_names(words: str, library: Library, level: int) -> list[Raw]:
    """Return the spells in a list. `level` is taken for any that the library lacks."""
    spells = []
    for item in BETWEEN_SPELLS.split(words):
        name, _, aside = item.partition("(")
        aside, _, after = aside.partition(")")
        name = name.strip(" .*")
        if not name:
            continue
        spell = _look_up(name, library, level)
        if version := VERSION.search(aside):
            spell["level"] = int(version[1] or version[2])
        elif ANY_DICE.search(aside) or ANY_DC.search(aside):
            spell |= {"note": aside, "unplayed": True}
        elif aside:
            spell["about"] = aside
        if after := after.strip(" .*"):
            spell |= {"note": after, "unplayed": True}
        spells.append(spell)
    return spells


def _look_up(name: str, library: Library, level: int) -> Raw:
    """Return a spell that is `from` the library's, or else a reminder of that name."""
    _, _, without_its_maker = name.partition("'s ")  # The books have "Melf's Acid Arrow".
    for candidate in filter(None, (name, without_its_maker)):
        if library.has("spell", candidate):
            known = library.entry("spell", candidate).name
            return {"name": known, "from": known}
    reminder = {"aim": "self", "note": NOT_IN_THE_LIBRARY, "unplayed": True}
    return {"name": sentence_case(name), "level": level} | reminder
