"""Reading one attack out of the words that fifth edition stat blocks use."""

import re

from affray_rules.engine.model import Raw
from affray_rules.games.from_file.schema.vocabulary import UNTYPED
from affray_saves.importing.block import ABILITIES, DICE

AREA_CATCHES = 2
PARTLY_UNTYPED = "Part of its damage has no type, and no resistance applies to that part."
PARTLY_A_NOTE = "What an attack does beyond its first damage is a note, and not rolled."
ABILITY = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in ABILITIES)
CONDITION = (
    "(blinded|charmed|deafened|frightened|grappled|incapacitated|paralyzed|petrified|poisoned"
    "|prone|restrained|stunned|unconscious)"
)
DAMAGE = re.compile(
    rf"(?:\d+ ?\( ?({DICE}) ?\)|({DICE}|\d+)) (?:(?!damage)([a-z]+) (or [a-z]+ )?)?damage"
)
TO_HIT = re.compile(r"([-+] ?\d{1,3}) to hit|attack roll: ([-+]\d{1,3})")
SAVE = re.compile(
    rf"dc (\d{{1,3}}) ({ABILITY}) sav(?:ing throw|e)|({ABILITY}) saving throw: dc (\d{{1,3}})"
)
JOINED = re.compile(r",? (?:plus|and) ")
TWO_HANDED = re.compile(r"(?: in melee)?,? or \d(?:(?!plus)[^.])*, plus ")
ONLY_SOMETIMES = re.compile(r" (?:if|when|while|against|to|for each|at the|on a crit)\b")
ON_FAILING = re.compile(
    r"(?: against [a-z ]{1,20}?)?(?:,? taking|,? or (?:be [a-z ]{1,20} and )?takes?"
    r"|\. on a fail(?:ure|ed save), [a-z ]{1,20} takes|[^:]{0,200}failure:) "
)
BECOMING = re.compile(
    rf"(?: against [a-z ]{{1,20}}?)? or (?:be|become|fall) (?:magically |knocked )?{CONDITION}"
)
HALF = re.compile(r"half (?:as much|(?:the |that )?(?:[a-z]+ )?damage)")


def attack_in(text: str, guesses: list[str]) -> Raw | None:
    """Its fields but for the name, or None if the words are not the usual ones."""
    text = " ".join(text.lower().split())
    if (roll := TO_HIT.search(text)) and (hit := re.search(r"\bhit ?: ?", text[roll.end() :])):
        damage, rest = _damage(text[roll.end() + hit.end() :], guesses)
        attack: Raw = {"bonus": int((roll[1] or roll[2]).replace(" ", "")), "damage": damage}
        held = re.match(rf"the \w+ is {CONDITION}", rest)
        if not damage and not (held or SAVE.search(rest)) and re.search(rf"{DICE}|damage", rest):
            return None
        if held and not damage:
            attack["condition"] = held[1]
        if rest.strip(" ."):
            attack["note"] = _note(rest) or "It does more: see its stat block"
            guesses.append(PARTLY_A_NOTE)
        return attack | {"magic": bool(re.search(r"\bspell attack", text[: roll.start()]))}
    if roll or not (save := SAVE.search(text)):
        return None
    before, after = text[: save.start()], text[save.end() :]
    if re.search(r"(?:grappled|charmed) by|\bgrappling\b", before):
        return None  # It would be played against anyone.
    attack = {"save": (save[2] or save[3])[:3], "dc": int(save[1] or save[4])}
    failing = ON_FAILING.match(after)
    damage, rest = _damage(after[failing.end() :], guesses) if failing else (None, "")
    if damage and not ONLY_SOMETIMES.match(rest):
        note = _note(rest.partition(". ")[0])
        attack |= {"damage": damage, "half": bool(HALF.search(rest)), "note": note}
    elif becoming := BECOMING.match(after):
        attack["condition"] = becoming[1]
        guesses.append("A condition from a failed save lasts until you end it.")
    else:
        return None
    if re.search(r"\b(?:each|every|all|any)\b", before + after[:20] * bool(save[3])):
        attack["targets"] = AREA_CATCHES
        guesses.append(f"An area is taken to catch {AREA_CATCHES}, unless you say whom.")
    return attack


def _group(found: re.Match[str]) -> str:
    return f"{(found[1] or found[2]).replace(' ', '')} {found[3] or ''}".strip()


def _damage(text: str, guesses: list[str]) -> tuple[str | None, str]:
    """The damage that the text starts with, and the words that are left."""
    groups, aside, at, end = list[str](), "", 0, 0
    while (found := DAMAGE.match(text, at)) and not (
        groups and ONLY_SOMETIMES.match(text, found.end())
    ):
        groups.append(_group(found))
        if found[4]:
            guesses.append("Of a choice of damage types, it took the first.")
        aside, end = aside + text[end:at] * (at - end > len(", plus ")), found.end()
        if not (joined := JOINED.match(text, end) or TWO_HANDED.match(text, end)):
            break
        at = joined.end()
    if len({" " in group for group in groups}) > 1:  # Or it would take its neighbour's type.
        groups = [group if " " in group else f"{group} {UNTYPED}" for group in groups]
        guesses.append(PARTLY_UNTYPED)
    return " + ".join(groups) or None, aside + text[end:]


def _note(rest: str) -> str:
    """The figures in what else it does."""
    save, escape = SAVE.search(rest), re.search(r"escape dc (\d+)", rest)
    damage = DAMAGE.search(rest)
    is_instead = damage and re.fullmatch(r"(?: in melee)?,? (?:or )?", rest[: damage.start()])
    condition = re.search(rf"(?:is|be|becomes?|falls?|knocked|also|the) {CONDITION}", rest)
    figures = (
        save and f"DC {save[1] or save[4]} {(save[2] or save[3])[:3].upper()} save",
        damage and f"{'or' if is_instead else 'perhaps'} {_group(damage)}",
        save and damage and HALF.search(rest) and "half on a pass",
        condition and condition[1],
        escape and f"escape DC {escape[1]}",
    )
    said = ", ".join(each for each in figures if each)
    return said and f"Not rolled: {said}"
