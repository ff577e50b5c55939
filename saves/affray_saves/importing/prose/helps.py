"""Reading the actions that need no roll against anyone: healing, and reactions to being hit."""

import re

from affray_saves.importing.prose.damage import amount_in
from affray_saves.importing.prose.reading import Reading
from affray_saves.importing.prose.words import HIT_POINTS, OWNER, list_of, pattern

CONDITION_BY_ILL = {
    "curse": "cursed",
    "disease": "diseased",
    "poison": "poisoned",
    "blindness": "blinded",
    "deafness": "deafened",
}
ILL = f"(?:{'|'.join(CONDITION_BY_ILL)})"
HEALING = pattern(
    rf"(?:{OWNER} (?:touches|targets) [a-z\d ]{{1,80}}\. )?(?:(?P<target>the target)|{OWNER}) "
    rf"(?:magically )?(?:regains|heals|gains) (?P<amount>{HIT_POINTS}) (?P<temporary>temp\w* )?"
    rf"(?:hit points|hp)\b(?: and is freed from any (?P<ills>{list_of(ILL)}))?(?=$|[.,]| and )"
)
WHEN_HIT = (
    r"(?:trigger: [\w ]{1,40} is hit by an? (?:(?P<trigger>melee|ranged) )?attack(?: roll)?"
    r"(?: while holding a weapon)?\. response: )?"
)
GUARD = pattern(
    rf"{WHEN_HIT}(?:{OWNER} )?(?:adds \+?(?P<parries>\d{{1,2}}) to \w+ AC against"
    r"|(?P<halves>halves) the damage (?:that )?(?:\w+ takes )?from"
    rf"|reduces the damage (?:\w+ takes )?by (?P<blocks>{HIT_POINTS}) from) "
    r"(?:one|an?|that|the) (?:(?P<reach>melee|ranged) )?(?:weapon )?attack"
    r"(?: that (?:would hit|hits) \w+|, possibly causing (?:it|the attack) to miss)?"
    r"(?:\. (?P<terms>to do so, [\w ]{1,40} must see the attacker[\w ]{0,40}))?(?=$|[.,])"
)


def read_help(reading: Reading, text: str) -> bool:
    """Read a passage if it starts with healing or with a guard, and say whether it does."""
    ability = reading.ability
    if found := GUARD.match(text):
        ability |= {"takes": "reaction", "answers": "a hit"}
        if reach := found["trigger"] or found["reach"]:
            ability["reach"] = reach.lower()
        if found["terms"]:
            reading.remind(found["terms"])
        if found["parries"]:
            ability["parries"] = int(found["parries"])
        elif found["blocks"]:
            ability["blocks"] = amount_in(found["blocks"], reading.guesses)
        else:
            ability["halves"] = True
    elif found := HEALING.match(text):
        key = "temp_hp" if found["temporary"] else "heal"
        ability[key] = amount_in(found["amount"], reading.guesses)
        ability["aim"] = "friends" if found["target"] else "self"
        if ills := re.findall(ILL, (found["ills"] or "").lower()):
            ability["cures"] = [CONDITION_BY_ILL[ill] for ill in ills]
    else:
        return False
    reading.leave_all(text[found.end() :])
    return True
