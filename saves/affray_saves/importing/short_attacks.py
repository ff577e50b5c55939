"""Reading attacks as one line gives them: `2 × claw (1-4)`, `Club +4 (1d6+2 bludgeoning)`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from affray_rules.engine.model import Raw
from affray_saves.importing.block import strip_markup
from affray_saves.importing.short_damage import read_damage

# Some words, and then what is in the brackets after them, where one more pair may be nested.
WORDS_AND_BRACKETS = re.compile(r"([^()]*)\(((?:[^()]|\([^()]*\))*)\)")
# What parts one attack from the next. A comma before a bonus, as in `Club, +4`, does not.
BETWEEN_ATTACKS = re.compile(r"[,;\n\[\]](?! ?[-+]\d)|^ ?(?:or|and|\+) |\b(?:or|and) (?=\d)")
# How many are made: `2 × claw`, `1-4 claws` or `claw x2`.
COUNT = re.compile(
    r"^(?P<before>\d{1,3}(?:[-d]\d{1,3})?)(?: ?×| ?x\b| )|(?:×|\bx) ?(?P<after>\d{1,3})\b"
)
DISTANCE = re.compile(r"(?i) ?\((?:close|near|far)(?:/\w+)?\)")  # Shadowdark's, before the bonus.
HARMLESS_NOTE = re.compile(
    r"(?i)(?:or )?(?:by |as )?weapon|[\d'\"/ -]*(?:ft\.?|range|reach)?[\d'\"/ -]*(?:ft\.?)?"
)
BONUS_AT_THE_END = re.compile(r"(?:^|(?<=[ ,:]))(?P<bonus>[-+]\d{1,3})(?: to hit)?$")


class _WrittenAttack(NamedTuple):
    """One attack of a line, cut into its parts."""

    name: str
    how_many: str  # As it is written, such as "2" or "1d4", or empty if it is not given.
    bonus: int | None
    in_brackets: str  # Its damage and any note.
    follows_or: bool
    follows_other_words: bool  # Such as an attack with no brackets, which cannot be played.


def _has_words(text: str) -> bool:
    return bool(re.search(r"\w", text))


def _split_count(label: str) -> tuple[str, str]:
    """Return a label such as `2 × claw` as its count, which may be empty, and the rest of it."""
    found = COUNT.search(label)
    if not found:
        return "", label
    count = found["before"] if found["before"] else found["after"]
    return count, COUNT.sub("", label).strip()


def _split_attack(
    words: str, in_brackets: str, usual_bonus: int | None, is_old_school: bool
) -> _WrittenAttack:
    """Cut up one attack, given all the words since the last one and what is in its brackets."""
    *earlier_words, label = BETWEEN_ATTACKS.split(words)
    count, name = _split_count(label.strip())
    first_item, _, other_items = in_brackets.partition(",")
    bonus_in_brackets = BONUS_AT_THE_END.match(first_item.strip())
    bonus_in_name = BONUS_AT_THE_END.search(name)
    # In an old-school block that gives a bonus elsewhere, the +1 of `sword +1` is part of a name.
    keeps_its_plus = is_old_school and usual_bonus is not None
    bonus = usual_bonus
    if bonus_in_brackets and other_items:
        bonus = int(bonus_in_brackets["bonus"])
        in_brackets = other_items.strip()
    elif bonus_in_name and not keeps_its_plus:
        bonus = int(bonus_in_name["bonus"])
        name = name[: bonus_in_name.start()]
    name = name.strip(" ,:").capitalize()
    return _WrittenAttack(
        name=name if name else "Attack",
        how_many=count,
        bonus=bonus,
        in_brackets=in_brackets,
        follows_or=bool(re.search(r"\bor\b", words.removesuffix(label))),
        follows_other_words=any(map(_has_words, earlier_words)),
    )


def _read_fields(
    written: _WrittenAttack, types: Collection[str], is_old_school: bool, guesses: list[str]
) -> Raw | None:
    """Return an attack's fields but for its name, or None if it has no damage."""
    damage, note = read_damage(written.in_brackets, types, guesses)
    if not damage:
        return None
    bonus = written.bonus
    if bonus is None:
        bonus = 0
        lacks = "THAC0" if is_old_school else "bonus to hit"
        guesses.append(f"Its attack bonus is taken as +0, as it has no {lacks}.")
    return {"bonus": bonus, "damage": damage, "note": note} | (
        {} if HARMLESS_NOTE.fullmatch(note) else {"unplayed": True}
    )


def _distinct_name(name: str, fields: Raw, attacks: dict[str, Raw]) -> str:
    """Return this name, with a number added if a different attack has it already."""
    distinct = name
    while distinct in attacks and attacks[distinct] != fields:
        distinct = f"{name} {len(attacks) + 1}" if distinct == name else f"{distinct}+"
    return distinct


def reminder_of(line: str) -> Raw:
    """Return a trait that reminds the GM of a line of attacks, since not all of it is played."""
    return {"name": "Attacks", "when": "turn start", "note": line, "unplayed": True}


def read_attacks(
    text: str,
    usual_bonus: int | None,
    types: Collection[str],
    is_old_school: bool,
    guesses: list[str],
) -> Raw:
    """Return the sheet's `attacks`, `multiattack` and `traits`, or nothing if no attack is read.

    `usual_bonus` is for the attacks that have none of their own. Several attacks are all made
    each turn if the game is old-school or any has a count, and are otherwise a choice.
    """
    text = DISTANCE.sub("", strip_markup(text))
    is_all_read = True
    attacks: dict[str, Raw] = {}
    routine: list[str] = []  # The attacks before the first "or", each as often as it is made.
    has_alternatives = False
    makes_them_all = is_old_school
    for words, in_brackets in WORDS_AND_BRACKETS.findall(text):
        written = _split_attack(words, in_brackets, usual_bonus, is_old_school)
        if written.follows_or:
            has_alternatives = True
        fields = _read_fields(written, types, is_old_school, guesses)
        if not fields or written.follows_other_words or written.how_many.strip("0123456789"):
            is_all_read = False
        if not fields:
            continue
        name = _distinct_name(written.name, fields, attacks)
        attacks[name] = fields
        times = int(written.how_many) if written.how_many.isdigit() else 1
        if not has_alternatives:
            routine += [name] * times
        if written.how_many:
            makes_them_all = True
    if not attacks:
        return {}

    _, _, after_the_last = text.rpartition(")")
    has_several = len(routine) > 1
    if has_alternatives or (has_several and not makes_them_all):
        guesses.append("It has a choice of attacks, and the first is its usual one.")
    found: Raw = {"attacks": [{"name": name} | fields for name, fields in attacks.items()]}
    if has_several and makes_them_all:
        found["multiattack"] = routine
    if _has_words(after_the_last) or not is_all_read:
        found["traits"] = [reminder_of(text)]
    return found
