"""Reading "cold; piercing and slashing from nonmagical attacks", on a sheet or in a stat block."""

import re
from collections.abc import Collection

from affray_rules.words import folded

NONMAGICAL = "nonmagical"
PHYSICAL = ("bludgeoning", "piercing", "slashing")
AND = r"(?:,? (?:and|or|&) |, ?)"
EXCEPT = r"\b(?:except(?: for)?|but|other than)\b"
# An exception takes in the rest of its clause, so that what it lists is not read as a defence.
TO_A_COMMA = rf"[^,]*(?:, )?{EXCEPT}.*|[^,]*"
ALL = re.compile(rf"all(?: damage)?(?: types)?(?:,? {EXCEPT} (.+))?")
FROM_NONMAGICAL = re.compile(rf" (?:from|by) {NONMAGICAL}(?: attacks| weapons)?")


def _any_of(types: Collection[str]) -> str:
    longest_first = sorted(types, key=len, reverse=True)
    return rf"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?![\w-])"


def defences_in(text: str, types: Collection[str]) -> tuple[list[str], list[str]]:
    """The types as a sheet lists them, and any words that say more than a sheet can."""
    families = [t for t in types if t in PHYSICAL], [t for t in types if t not in PHYSICAL]
    one_of = (f"{_any_of(family)}(?: damage)?" for family in families)
    run = "|".join(f"{kind}(?:{AND}{kind})*" for kind in one_of)
    ending = f"(?:(?= and | or | & )|({TO_A_COMMA}))"
    phrase = re.compile(f"{AND}?(?:and )?(?:({NONMAGICAL} )?({run}){ending}|({TO_A_COMMA}))")
    found, unread = list[str](), list[str]()
    for written in re.sub("[|\n]", ";", text).split(";"):
        clause = re.sub(r"non[- ]magical", NONMAGICAL, folded(written)).strip(" .")
        if clause not in types and (all_but := ALL.fullmatch(clause)):
            spared, odd = defences_in(all_but[1] or "", types)
            is_plain = not odd and {*spared} <= {*types}
            found += [kind for kind in types if is_plain and kind not in spared]
            unread += [clause] * (not is_plain)
            continue
        for before, listed, after, other in phrase.findall(clause):
            kinds = re.findall(_any_of(types), listed)
            is_physical = {*kinds} <= {*PHYSICAL}
            if before:
                # A sheet's own list has commas too, and there it covers only the type after it.
                is_one_run = " and " in listed or (is_physical and len(kinds) == len(PHYSICAL))
                covered = len(kinds) if is_one_run else 1
                found += [f"{NONMAGICAL} {kind}" for kind in kinds[:covered]] + kinds[covered:]
            elif not after:
                found += kinds
            elif (source := FROM_NONMAGICAL.match(after)) and (is_physical or "," not in listed):
                found += [f"{NONMAGICAL} {kind}" for kind in kinds]
                if source.end() == len(after):
                    continue
            unread += [f"{before}{listed}{after}"] * bool(after) + [other] * bool(other)
    return list(dict.fromkeys(found)), unread
