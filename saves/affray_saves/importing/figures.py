"""Figures as stat blocks write them: `135 (18d10 + 36)`, `5 [14]`, `2 × claw (1d4)`."""

import re
from collections.abc import Collection

from affray_rules.engine.model import Raw
from affray_rules.language.reading import items_in
from affray_saves.importing.block import ABILITIES, DICE, unmarked

PHYSICAL = ("bludgeoning", "piercing", "slashing")
LEADING = re.compile(r"([-+]?\d{1,9})(\s*[(\[*].*|[,;]? (?!\d|d ?\d).*)", re.DOTALL)
BOTH_WAYS = re.compile(r"(-?\d{1,2}) ?\[([-+]?\d{1,2})\]")
NATURAL = re.compile(rf"(?:(\d) ?[×x]? )?([^\d(),\[\]]+?) ?\(({DICE}|\d{{1,3}}\b)([^()]*)\)")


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


def hit_points(text: str, guesses: list[str]) -> Raw:
    text = text.replace("−", "-").replace("–", "-")
    for pattern in (rf"(?P<hp>\d+) ?\((?P<dice>{DICE})\)", rf"(?P<dice>{DICE}) ?\((?P<hp>\d+)\)"):
        if found := re.fullmatch(pattern, text):
            return {"hp": found["hp"], "hit_dice": found["dice"].replace(" ", "")}
    return {"hp": text if re.fullmatch(r"[-+\dd ]+", text) else number("hp", text, guesses)}


def hit_dice(text: str, guesses: list[str]) -> Raw:
    """An old-school `3+1* (14hp)` counts eight-sided dice."""
    plain = unmarked(text)
    average = {"hp": found[1]} if (found := re.search(r"\((\d+) ?hp\)", plain)) else {}
    plain = plain.partition("(")[0].replace(" ", "")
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
    """The types in "cold; piercing and slashing from nonmagical attacks", as a sheet lists them."""
    found = []
    for clause in unmarked(text).lower().replace("non-magical", "nonmagical").split(";"):
        items = [it.removesuffix(" damage") for it in items_in(re.sub(r"\band\b", ",", clause))]
        plain = [it for it in items if it.removeprefix("nonmagical ") in types]
        if len(plain) == len(items) and not re.match(r" ?nonmagical .* and ", clause):
            found += plain
            continue
        physical = [kind for kind in PHYSICAL if kind in clause and kind in types]
        is_qualified = re.search(r"\b(?:from|while|by|that|in|except|nonmagical)\b", clause)
        found += [it for it in plain if not (is_qualified and it.endswith(PHYSICAL))]
        if "nonmagical" in clause and physical:
            found += [f"nonmagical {kind}" for kind in physical]
            if re.search("silver|adamantine|iron", clause):
                guesses.append("Silver and adamantine are not told apart from magic: say `magic`.")
        else:
            guesses.append("A resistance or the like is no plain type of damage, and is only text.")
    return list(dict.fromkeys(found))


def old_school_attacks(text: str, thac0: str, guesses: list[str]) -> Raw:
    """The attacks in `2 × claw (1d4), 1 × bite (1d8) or 1 × spit (2d6)`."""
    text, both = unmarked(text), BOTH_WAYS.match(unmarked(thac0))
    bonus = int(both[2]) if both else 19 - int(thac0) if re.fullmatch(r"\d\d?", thac0) else None
    attacks: dict[str, Raw] = {}
    made, is_choice, end = [], False, 0
    for found in NATURAL.finditer(text):
        is_choice |= bool(re.search(r"\bor\b", text[end : found.start(2) + 3]))
        name, end = re.sub(r"^(?:or|and) ", "", found[2].strip(" ×")).capitalize(), found.end()
        note = found[4].strip(" +,")
        attacks[name] = {"name": name, "bonus": bonus or 0, "damage": found[3], "note": note}
        made += [] if is_choice else [name] * int(found[1] or 1)
    if is_choice:
        guesses.append("It has a choice of attacks, and the first is its usual one.")
    if attacks and not both:
        taken = "+0, as it has no THAC0" if bonus is None else "19 less its THAC0"
        guesses.append(f"Its attack bonus is taken as {taken}.")
    if attacks and text.count("(") > len(attacks):
        guesses.append("An attack with no dice is only text.")
    return (
        {"attacks": [*attacks.values()], "multiattack": made * (len(made) > 1)} if attacks else {}
    )
