"""Attacks as a cell or one line gives them: `2 × claw (1-4)`, `Club +4 (1d6+2 bludgeoning)`."""

import re
from collections.abc import Collection

from affray_rules.engine.model import Raw
from affray_rules.games.from_file.schema.vocabulary import UNTYPED
from affray_saves.importing.block import DICE, Action, unmarked
from affray_saves.importing.figures import BOTH_WAYS, RANGE, range_as_dice
from affray_saves.importing.prose import PARTLY_A_NOTE, PARTLY_UNTYPED

IS_PROSE = re.compile(r"(?i)\bhit ?:|saving throw")
NEXT_ACTION = re.compile(r"\n+(?!Hit)|(?<=\.) (?=[A-Z][^.:]{0,40}[.:] (?:Melee|Ranged)\b)")
ACTION_NAME = re.compile(r"(?!Melee|Ranged)([^.:+]{1,60})(?:[.:]|(?=\+))")
ATTACK = re.compile(r"([^()]*)\(((?:[^()]|\([^()]*\))*)\)")
BEFORE_A_NAME = re.compile(r"[,;\n\[\]](?! ?[-+]\d)|^ ?(?:or|and|\+) |\b(?:or|and) (?=\d)")
COUNT = re.compile(r"^(\d{1,3}(?:[-d]\d{1,3})?)(?: ?×| ?x\b| )|(?:×|\bx) ?(\d{1,3})\b")
BONUS = re.compile(r"(?:^|(?<=[ ,:]))([-+]\d{1,3})(?: to hit)?$")
NO_DISTANCE = r"(?![\d/-]| ?(?:'|\"|%|ft|feet|foot|yards?|m\b|rounds?|turns?))"


def actions_in(text: str) -> list[Action]:
    """Those of a cell that is in a stat block's own words."""
    found = []
    for said in NEXT_ACTION.split(unmarked(text)):
        name = ACTION_NAME.match(said)
        found.append(
            Action(name[1].strip(" ,"), said[name.end() :].strip()) if name else Action("", said)
        )
    return found


def bonus_from(thac0: str, guesses: list[str]) -> int | None:
    if both := BOTH_WAYS.match(unmarked(thac0)):
        return int(both[2])
    if not re.fullmatch(r"\d\d?", thac0):
        return None
    guesses.append("Its attack bonus is taken as 19 less its THAC0.")
    return 19 - int(thac0)


def without_averages(text: str) -> str:
    return re.sub(rf"\d+ ?\(({DICE})\)", r"\1", text)


def _damage(text: str, types: Collection[str], guesses: list[str]) -> tuple[str | None, str]:
    """The damage in an attack's brackets, and the other words there."""

    def as_dice(found: re.Match[str]) -> str:
        return range_as_dice(int(found[1]), int(found[2]), guesses) or found[0]

    text = re.sub(rf"(?<![\w/-])(?<!range ){RANGE}(?!d){NO_DISTANCE}", as_dice, text)
    text = re.sub(r"\bd(?=\d)(?<!\d d)", "1d", text)
    kind = rf"(?i:{'|'.join(map(re.escape, types)) or '(?!)'})\b"
    group = rf"(?:{DICE})(?: {kind})?(?: damage)?"
    fixed = (
        rf"(?:^|(?<=, ))\d{{1,3}}(?: {kind}| ?hp\b| points?\b| damage\b|(?= ?(?:$|,|\+ ?\D|or )))"
    )
    more = rf"(?: ?(?:\+|plus|and) ?(?:{DICE}|\d{{1,3}}) {kind}(?: damage)?)*"
    found = re.search(rf"{group}{NO_DISTANCE.replace('/', '')}{more}", text) or re.search(
        fixed + more, text
    )
    if not found:
        return None, text
    said = re.sub(r" ?(?:damage|hp|points?)\b", "", found[0].lower())
    said = re.sub(rf"^({DICE}) (?:plus|and) ", rf"\1 {UNTYPED} + ", said)
    if UNTYPED in said:
        guesses.append(PARTLY_UNTYPED)
    elif re.match(rf"[-+\d ]+d[-+\d ]+d[-+\dd ]+{kind}", said):
        guesses.append("Dice with no type of damage are taken to have the type that follows.")
    rest = f"{text[: found.start()].strip(' +,')} {text[found.end() :].strip(' +,/')}".strip()
    if re.search(DICE, rest):
        guesses.append(PARTLY_A_NOTE)
    return re.sub(r" (?:plus|and) ", " + ", said), rest


def attacks_in(
    text: str, bonus: int | None, types: Collection[str], is_old_school: bool, guesses: list[str]
) -> Raw:
    """The sheet's `attacks` and `multiattack`. `bonus` is for those with none of their own."""
    text = unmarked(text)
    attacks: dict[str, Raw] = {}
    made, is_choice, is_routine = list[str](), False, is_old_school
    for head, inside in ATTACK.findall(text):
        *before, name = BEFORE_A_NAME.split(head)
        is_choice |= bool(re.search(r"\bor\b", head.removesuffix(name)))
        count = COUNT.search(name := name.strip())
        name, own = COUNT.sub("", name).strip(), bonus
        first, _, others = inside.partition(",")
        if (given := BONUS.match(first.strip())) and others:
            own, inside = int(given[1]), others.strip()
        elif (given := BONUS.search(name)) and not (is_old_school and bonus is not None):
            own, name = int(given[1]), name[: given.start()]
        damage, note = _damage(without_averages(inside), types, guesses)
        if not damage or any(re.search(r"\w", each) for each in before):
            guesses.append("An attack with no dice is only text.")
        if not damage:
            continue
        if own is None:
            lacks = "THAC0" if is_old_school else "bonus to hit"
            guesses.append(f"Its attack bonus is taken as +0, as it has no {lacks}.")
        attack = {"bonus": own or 0, "damage": damage, "note": note}
        name = plain = name.strip(" ,:").capitalize() or "Attack"
        while attacks.setdefault(name, attack) != attack:
            name = f"{plain} {len(attacks) + 1}" if name == plain else f"{name}+"
        times = (count[1] or count[2]) if count else "1"
        if not times.isdigit():
            guesses.append(f"Its number of attacks varies, and {times} is taken as 1.")
        made += [] if is_choice else [name] * (int(times) if times.isdigit() else 1)
        is_routine |= bool(count)
    if attacks and re.search(r"\w", text.rpartition(")")[2]):
        guesses.append("What follows its last attack is only text.")
    if attacks and (is_choice or (made[1:] and not is_routine)):
        guesses.append("It has a choice of attacks, and the first is its usual one.")
    found: Raw = {"attacks": [{"name": name} | attack for name, attack in attacks.items()]}
    return (found | ({"multiattack": made} if made[1:] and is_routine else {})) if attacks else {}
