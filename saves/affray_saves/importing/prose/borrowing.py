"""Reading passages that are made of another attack, such as a legendary action or a charge."""

import re

from affray_rules.engine.model import Raw
from affray_saves.importing.prose.gates import has_effects, is_accounted_for, read_onto
from affray_saves.importing.prose.multiattack import EITHER_NAME, ITS, NAME, mark_names
from affray_saves.importing.prose.targets import read_description
from affray_saves.importing.prose.words import FEET, OWNER, SENTENCE_END, pattern

OF_ITS_OWN = ("name", "takes", "cost", "once_a_round")
"""The fields that an attack does not lend to one that is made of it."""
MOVES_FIRST = rf"{OWNER} (?:can )?(?:moves?|teleports?|flies|fly) [\w ]{{1,90}}, and (?:it )?"
MAKES = pattern(
    rf"(?P<moves>{MOVES_FIRST})?(?:{OWNER} )?(?:(?:makes? )?(?:one|an?|1) (?:attack with {ITS})?"
    rf"|uses? {ITS}|attacks (?:once )?with {ITS}){NAME}(?: attack)?"
    rf"(?P<choice> or uses [\w<> ]{{1,40}})?(?: against (?P<whom>[\w ]{{1,60}}))?"
)
CHARGE = pattern(
    rf"if {OWNER} (?P<run_up>(?:moves|flies|swims|is flying and dives) at least \d{{1,3}} {FEET}) "
    rf"straight toward a (?:target|creature) and then hits it with {ITS}"
    r"(?P<attack>[\w ]{1,40}?)(?: attack)?(?: on the same turn)?, "
)


def read_copy(text: str, attacks: list[Raw], guesses: list[str]) -> Raw | None:
    """Return the attack that an action such as "It makes one Tail attack" makes, if it is one."""
    sentence, *rest = SENTENCE_END.split(text, maxsplit=1)
    marked = mark_names(sentence, [attack["name"] for attack in attacks])
    first_choice = EITHER_NAME.sub(r"\g<first>", marked)
    found = MAKES.fullmatch(first_choice)
    if not found:
        return None
    original = attacks[int(found["name"])]
    limits = read_description(found["whom"]) if found["whom"] else {}
    if limits is None or not has_effects(original):
        return None
    if found["choice"] or first_choice != marked:
        guesses.append(f"Where it can choose an attack to make, it took {original['name']}.")
    if "grappled" in limits.get("needs", ()):
        original = _without_its_grapple(original)
    copy = read_onto(_lent(original) | limits, "".join(rest), guesses)
    if found["moves"]:
        copy["about"] = ", ".join(filter(None, ["it may move first", copy.get("about")]))
    return copy if is_accounted_for(text, [copy]) else None


def read_charge(text: str, attacks: list[Raw], guesses: list[str]) -> Raw | None:
    """Return the attack that a trait such as Charge or Pounce makes, if it is such a trait."""
    found = CHARGE.match(text)
    if not found:
        return None
    weapons = [attack for attack in attacks if "bonus" in attack and "only_when" not in attack]
    named = re.fullmatch(NAME, mark_names(found["attack"], [each["name"] for each in weapons]))
    if not named:
        return None
    charge = read_onto(_lent(weapons[int(named["name"])]), text[found.end() :], guesses)
    charge["only_when"] = f"if it {found['run_up']} straight at its target"
    return charge if is_accounted_for(text, [charge]) else None


def _lent(attack: Raw) -> Raw:
    return {key: value for key, value in attack.items() if key not in OF_ITS_OWN}


def _without_its_grapple(attack: Raw) -> Raw:
    """Return an attack as it is against someone whom it holds already."""
    riders = [rider for rider in attack.get("then", ()) if rider.get("condition") != "grappled"]
    of_the_grapple = ("condition", "also", "escape", "holds", "grants", "note", "unplayed")
    dropped = of_the_grapple if attack.get("condition") == "grappled" else ()
    return {key: value for key, value in attack.items() if key not in dropped} | {"then": riders}
