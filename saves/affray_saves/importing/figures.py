"""Figures as stat blocks write them: `135 (18d10 + 36)`, `5 [14]`, `2-8`."""

import re
from collections.abc import Collection

from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.games.from_file.schema.defences import NONMAGICAL, PHYSICAL, defences_in
from affray_rules.language.reading import items_in
from affray_saves.importing.block import ABILITIES, DICE, unmarked

LEADING = re.compile(r"([-+]?\d{1,9})(\s*[(\[*].*|[,;]? (?!\d|d ?\d).*)", re.DOTALL)
BOTH_WAYS = re.compile(r"(-?\d{1,2}) ?\[([-+]?\d{1,2})\]")
RANGE = r"(\d{1,4}) ?- ?(\d{1,4})"
SIDES = (4, 6, 8, 10, 12, 20, 100)


def number(key: str, text: str, guesses: list[str]) -> str:
    """The number that a cell starts with, or else the cell."""
    if key == "ac" and (both := BOTH_WAYS.match(unmarked(text))):
        guesses.append("Of an AC such as 5 [14], it took the ascending figure, in brackets.")
        return both[2]
    if not (found := LEADING.fullmatch(text)):
        return text
    if re.search(r"\d|\bor\b", found[2]):
        guesses.append(f"Its {key} says more than a number, and it took the first one.")
    return found[1]


def range_as_dice(low: int, high: int, guesses: list[str]) -> str | None:
    """Real dice that run from `low` to `high`, with the least added, if there are any."""
    span = high - low
    counts = {sides: span // (sides - 1) for sides in SIDES if span % (sides - 1) == 0}
    counts |= {span + 1: 1} if span in (1, 2) else {}
    fitting = [(count, sides) for sides, count in counts.items() if 0 < count <= low]
    if not fitting:
        return None
    count, sides = max(fitting)
    dice = f"{count}d{sides}" + f"+{low - count}" * (low > count)
    guesses.append(f"The range {low}-{high} is taken as {dice}.")
    return dice


def hit_points(text: str, guesses: list[str]) -> Raw:
    text = text.replace("−", "-").replace("–", "-")
    if found := re.fullmatch(RANGE, text):
        if not (dice := range_as_dice(int(found[1]), int(found[2]), guesses)):
            raise Refusal(f"hp: {quoted(text)} is a range that no dice give.")
        return {"hp": dice}
    for pattern in (rf"(?P<hp>\d+) ?\((?P<dice>{DICE})\)", rf"(?P<dice>{DICE}) ?\((?P<hp>\d+)\)"):
        if found := re.fullmatch(pattern, text):
            return {"hp": found["hp"], "hit_dice": found["dice"].replace(" ", "")}
    return {"hp": text if re.fullmatch(r"[-+\dd ]+", text) else number("hp", text, guesses)}


def hit_dice(text: str, guesses: list[str]) -> Raw:
    """An old-school `3+1* (14hp)` counts eight-sided dice."""
    plain = unmarked(text)
    average = {"hp": found[1]} if (found := re.search(r"\((\d+) ?hp\)", plain)) else {}
    plain = plain.partition("(")[0].replace(" ", "")
    if (found := re.fullmatch(RANGE, plain)) and int(found[1]) < int(found[2]):
        guesses.append("Its hit dice are a range, and it took the fewest.")
        plain = found[1]
    if plain in ("½", "1/2"):
        plain = "1d4"
    elif found := re.fullmatch(r"(\d{1,2})([-+]\d{1,2})?", plain):
        guesses.append("Its hit dice have no sides, and are taken as d8s.")
        plain = f"{found[1]}d8{found[2] or ''}"
    return average | {"hit_dice": plain if re.fullmatch(DICE, plain) else text}


def saves(text: str, abilities: Collection[str]) -> tuple[Raw, bool]:
    """The bonuses by ability, and whether that is all there is."""
    known, items = {}, items_in(unmarked(text).lower())
    for item in items:
        found = re.fullmatch(r"([a-z]+)[ :=]*([-+]?\d{1,3})", item)
        if found and (name := found[1][:3] if found[1] in ABILITIES else found[1]) in abilities:
            known[name] = found[2]
    return known, len(known) == len(items)


def defences(text: str, types: Collection[str], guesses: list[str]) -> list[str]:
    """The types as a sheet lists them."""
    found, unread = defences_in(unmarked(text), types)
    for words in unread:
        if NONMAGICAL in words and re.search("silver|adamantine|iron", words):
            guesses.append("Silver and adamantine are not told apart from magic: say `magic`.")
        else:
            guesses.append("A resistance or the like is no plain type of damage, and is only text.")
    if re.search(rf"{NONMAGICAL} \w+, (?:{'|'.join(PHYSICAL)})", ", ".join(found)):
        guesses.append(f"Its defences are taken as {', '.join(found)}.")
    # With the plain ones first, no `nonmagical` can be read as covering them.
    return sorted(found, key=lambda kind: kind.startswith(NONMAGICAL))
