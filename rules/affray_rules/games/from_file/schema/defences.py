"""Reading the defences on a sheet or in a stat block.

They are written in such words as "cold; piercing and slashing from nonmagical attacks".
"""

import re
from collections.abc import Collection
from functools import cache

from affray_rules.words import folded

NONMAGICAL = "nonmagical"
PHYSICAL = ("bludgeoning", "piercing", "slashing")

AND = r"(?:,? (?:and|or|&) |, ?)"  # What stands between two items of a list.
EXCEPT = r"\b(?:except(?: for)?|but|other than)\b"
# An exception takes in the rest of its clause, so that what it lists is not read as a defence.
TO_A_COMMA = rf"[^,]*(?:, )?{EXCEPT}.*|[^,]*"
NEVER_MATCHES = "(?!)"
CLAUSE_END = re.compile("[;|\n]")
ALL_TYPES = re.compile(rf"all(?: damage)?(?: types)?(?:,? {EXCEPT} (.+))?")
"""Matches "all damage" or "all but fire". Its group is the exceptions."""
FROM_NONMAGICAL = re.compile(rf" (?:from|by) {NONMAGICAL}(?: attacks| weapons)?")


def defences_in(text: str, types: Collection[str]) -> tuple[list[str], list[str]]:
    """Return the defences as a sheet lists them, and any words that say more than a sheet can."""
    phrase = _phrase_pattern(tuple(types))
    found: list[str] = []
    unread: list[str] = []
    for raw_clause in CLAUSE_END.split(text):
        clause = re.sub(r"non[- ]magical", NONMAGICAL, folded(raw_clause)).strip(" .")
        if clause not in types and (all_types := ALL_TYPES.fullmatch(clause)):
            excepted, unread_exceptions = defences_in(all_types[1] or "", types)
            if unread_exceptions or any(kind not in types for kind in excepted):
                unread.append(clause)
            else:
                found += [kind for kind in types if kind not in excepted]
            continue
        for prefix, run, qualifier, other_words in phrase.findall(clause):
            defences, is_understood = _read_run(prefix, run, qualifier, types)
            found += defences
            if not is_understood:
                unread.append(f"{prefix}{run}{qualifier}")
            if other_words:
                unread.append(other_words)
    return list(dict.fromkeys(found)), unread


def _any_of(types: Collection[str]) -> str:
    """Return a pattern that matches any one of these types, but not the start of a longer word."""
    longest_first = sorted(types, key=len, reverse=True)
    alternatives = "|".join(map(re.escape, longest_first)) or NEVER_MATCHES
    return rf"(?:{alternatives})(?![\w-])"


@cache
def _phrase_pattern(types: tuple[str, ...]) -> re.Pattern[str]:
    """Return a pattern for one phrase of a clause, which is a run of types or else other words.

    A run lists types that are all physical, or all not. The four groups are a "nonmagical" before
    the run, the run, any words that qualify it, and the words of a phrase that has no run.
    """
    physical = [kind for kind in types if kind in PHYSICAL]
    others = [kind for kind in types if kind not in PHYSICAL]
    items = [f"{_any_of(family)}(?: damage)?" for family in (physical, others)]
    run = "|".join(f"{item}(?:{AND}{item})*" for item in items)
    qualifier = f"(?:(?= and | or | & )|({TO_A_COMMA}))"
    return re.compile(f"{AND}?(?:and )?(?:({NONMAGICAL} )?({run}){qualifier}|({TO_A_COMMA}))")


def _read_run(
    prefix: str, run: str, qualifier: str, types: Collection[str]
) -> tuple[list[str], bool]:
    """Return the defences in a run of types, and whether the words after it were understood."""
    kinds = re.findall(_any_of(types), run)
    is_physical = all(kind in PHYSICAL for kind in kinds)
    if prefix:
        # A sheet's own list has commas too, and there the prefix covers only the type after it.
        covers_all = " and " in run or (is_physical and len(kinds) == len(PHYSICAL))
        covered = len(kinds) if covers_all else 1
        return _nonmagical(kinds[:covered]) + kinds[covered:], not qualifier
    if not qualifier:
        return kinds, True
    source = FROM_NONMAGICAL.match(qualifier)
    if source and (is_physical or "," not in run):
        return _nonmagical(kinds), source.end() == len(qualifier)
    return [], False


def _nonmagical(kinds: list[str]) -> list[str]:
    return [f"{NONMAGICAL} {kind}" for kind in kinds]
