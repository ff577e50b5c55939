"""Reading traits by what they say, whatever they are called."""

import re
from collections.abc import Callable

from affray_rules.engine.model import Raw
from affray_saves.importing.prose.damage import amount_in, groups_in
from affray_saves.importing.prose.gates import has_effects, is_accounted_for, read_action
from affray_saves.importing.prose.words import (
    ANY_ABILITY,
    DAMAGE,
    DAMAGE_TYPE,
    FEET,
    HIT_POINTS,
    OWNER,
    QUALIFYING_WORD,
    SAVING_THROW,
    conditions_in,
    figures_in,
    find_save,
    has_rules,
    list_of,
    pattern,
    sentences_in,
)

NEAR_FEET = 10
"""A trait that reaches no further than this touches those who are next to its owner."""
ANY_TYPE = pattern(DAMAGE_TYPE)
IT = rf"(?:{OWNER} )?"
HAS = rf"{IT}(?:has |have |gets |gains )?"
IS_ABLE = r"(?: (?:unless|and|that|while) [\w' ]{0,40}incapacitated(?: condition)?)?"
ALLY_NEAR = (
    rf"(?:at least one of [\w' ]{{1,40}}allies|an ally|{OWNER}'s ally) is "
    rf"(?:within 5 {FEET}|adjacent)"
    rf"(?: (?:of|to) (?:it|the \w+))?{IS_ABLE}"
)
BESIDE_AN_ALLY = rf"is within 5 {FEET} of an ally of [\w ]{{1,30}}?{IS_ABLE}"
EXTRA_DAMAGE = rf"(?:once per turn, )?{IT}(?:can )?deals? an extra (?P<damage>{DAMAGE})"
ON_ITS_TURNS = (
    r"at the (?P<edge>start|end) of (?:each of )?(?:its|his|her|the [\w ]{1,30}'s) turns?"
)
SIGHT = r"(?:,? (?:and|as well as on) \w+ \(perception\) checks[\w ]{0,30})?"
SAVED_AGAINST = list_of(r"(?:being |knocked )*[a-z]+(?: magical effects| effects)?")
THROWS_IN_A_LIST = pattern(r",? (?:and|or) |, ")
MAGIC_WORDS = ("spells", "magic", "other magical effects", "magical effects")

Maker = Callable[[re.Match[str], list[str]], Raw | None]
WORDINGS: list[tuple[re.Pattern[str], Maker]] = []
"""Each whole sentence that is understood, with the function that returns its trait's fields."""


def wording(sentence: str) -> Callable[[Maker], Maker]:
    """Add a function to `WORDINGS`."""

    def add(maker: Maker) -> Maker:
        WORDINGS.append((pattern(sentence), maker))
        return maker

    return add


def always(sentence: str, **fields: object) -> None:
    """Add a sentence that has no figures to `WORDINGS`."""
    wording(sentence)(lambda found, guesses: dict(fields))


ATTACKS_WELL = rf"{HAS}advantage on (?:an |its )?(?:melee )?attacks?(?: rolls?)?"
always(
    rf"{ATTACKS_WELL}(?: against a \w+)? (?:if|when|while) {ALLY_NEAR}",
    attacks="advantage",
    provided="ally near",
)
always(
    rf"{ATTACKS_WELL} against any creature that doesn't have all its hit points",
    attacks="advantage",
    provided="target hurt",
)
always(
    rf"during its first turn, {ATTACKS_WELL} against any creature that hasn't taken a turn",
    attacks="advantage",
    provided="target yet to act",
)
always(
    rf"{ATTACKS_WELL} against any creature grappled by it", attacks="advantage", needs=["grappled"]
)
always(
    rf"while in (?:sunlight|bright light), {HAS}disadvantage on "
    r"(?:ability checks and )?attack rolls" + SIGHT,
    attacks="disadvantage",
    during="sunlit",
)
always(
    rf"attack rolls against {OWNER} (?:are made with|have) disadvantage{IS_ABLE}",
    attacked="disadvantage",
)
always(
    rf"{OWNER} (?:is invisible|has the invisible condition)",
    attacks="advantage",
    attacked="disadvantage",
)
always(rf"{IT}can't regain hit points", no_healing=True)
always(
    rf"{IT}can't regain hit points or gain temporary hit points",
    no_healing=True,
    note="give it no temporary HP either",
)
always(
    r"if .{1,90} dexterity saving throw to take only half damage, .{1,40} no damage if it succeeds"
    r".{1,30} only half damage if it fails",
    evades=["dex"],
)
always(rf"{IT}can't use this trait if it has the incapacitated condition")
always(rf"{OWNER}'s weapon attacks are magical")  # Its attacks are marked as such.


@wording(r".{1,160}\(included in the attacks?\)")
def _included(found: re.Match[str], guesses: list[str]) -> Raw | None:
    return {} if len(figures_in(found[0])) <= 1 and "DC" not in found[0] else None


@wording(rf"{HAS}advantage on (?:all )?{SAVING_THROW} against (?P<threats>{SAVED_AGAINST})")
def _advantage_on_saves(found: re.Match[str], guesses: list[str]) -> Raw | None:
    against = []
    for threat in THROWS_IN_A_LIST.split(found["threats"].lower()):
        if threat in MAGIC_WORDS:
            against.append("magic")
        elif conditions_in(threat) or ANY_TYPE.fullmatch(threat):
            against += conditions_in(threat) or [threat]
        else:
            return None
    if "poison" in against:
        against.append("poisoned")
    return {"save_advantage": list(dict.fromkeys(against))}


@wording(
    rf"{HAS}advantage on {SAVING_THROW} against spells and other magical effects"
    rf"|{HAS}advantage on (?P<abilities>[a-z, ]{{3,60}}) {SAVING_THROW}"
)
def _advantage_on_some_saves(found: re.Match[str], guesses: list[str]) -> Raw | None:
    if not found["abilities"]:
        return {"save_advantage": ["magic"]}
    if THROWS_IN_A_LIST.sub("", ANY_ABILITY.sub("", found["abilities"])):
        return None
    return {"save_advantage": [name[:3].lower() for name in ANY_ABILITY.findall(found[0])]}


@wording(
    rf"{IT}(?:regains|regenerates|heals) (?P<amount>{HIT_POINTS}) (?:hit points?|hp) "
    rf"(?:{ON_ITS_TURNS}|(?:each|per|every) (?:turn|round))(?: if \w+ has at least 1 hit point)?"
)
def _regeneration(found: re.Match[str], guesses: list[str]) -> Raw:
    return {"when": f"turn {(found['edge'] or 'start').lower()}"} | {
        "heal": amount_in(found["amount"], guesses)
    }


@wording(
    rf"regen(?:erates?|eration)?:? (?P<amount>{HIT_POINTS})(?: ?hp)?"
    r"(?: ?(?:/|per )(?:rd|round|turn))?"
    rf"(?:,? (?:unless|except|stopped by) (?P<types>{list_of(DAMAGE_TYPE)}))?"
)
def _regeneration_in_short(found: re.Match[str], guesses: list[str]) -> Raw:
    fields = {"when": "turn start", "heal": amount_in(found["amount"], guesses)}
    return fields | {"stopped_by": ANY_TYPE.findall((found["types"] or "").lower())}


@wording(
    rf"if {OWNER} takes (?P<types>{list_of(DAMAGE_TYPE)}) damage, this trait doesn't function "
    r"(?:at the start of|on) [\w' ]{1,30} next turn"
)
def _stopping(found: re.Match[str], guesses: list[str]) -> Raw:
    return {"stopped_by": ANY_TYPE.findall(found["types"].lower())}


always(
    rf"{IT}dies only if it starts its turn with 0 hit points and doesn't regenerate", lingers=True
)


@wording(
    r"if damage reduces [\w ]{1,30} to 0 hit points, it (?:must make|makes) a constitution saving "
    r"throw (?:with a DC of |\(DC )(?P<base>\d{1,2}) ?(?:\+|plus) ?the damage taken\)?,? unless "
    rf"the damage is (?P<type>{DAMAGE_TYPE}) or from a critical hit"
)
def _fortitude(found: re.Match[str], guesses: list[str]) -> Raw:
    fields = {"when": "drops", "save": "con", "dc": f"{found['base']} + damage", "survives": True}
    return fields | {"stopped_by": [found["type"].lower(), "critical"]}


always(rf"on a success(?:ful save)?, {OWNER} drops to 1 hit point instead", survives=True)


@wording(
    r"if [\w ]{1,30} takes (?P<most>\d{1,3}) damage or less that would reduce it to 0 hit points, "
    r"it is reduced to 1 hit point instead"
)
def _relentless(found: re.Match[str], guesses: list[str]) -> Raw:
    return {"when": "drops", "survives": True, "most_damage": int(found["most"])}


@wording(
    rf"whenever {OWNER} is subjected to (?P<type>{DAMAGE_TYPE}) damage, it (?:takes no damage and "
    r"instead )?regains a number of hit points equal to the (?P=type) damage dealt"
)
def _absorption(found: re.Match[str], guesses: list[str]) -> Raw:
    return {"absorbs": [found["type"].lower()]}


@wording(
    rf"if {OWNER} takes (?P<type>{DAMAGE_TYPE}) damage, it has disadvantage on attack rolls"
    r"(?: and ability checks)? until the end of its next turn"
)
def _aversion(found: re.Match[str], guesses: list[str]) -> Raw:
    flinching = {"name": "Poor aim", "attacks": "disadvantage"}
    fields = {"when": "damaged", "set_off_by": [found["type"].lower()], "aim": "self"}
    return fields | {"condition": "flinching", "until": "my turn ends", "grants": [flinching]}


@wording(
    rf"(?:a|any) creature that (?:touches {OWNER} or )?hits {OWNER} with a melee attack(?: roll)?"
    rf"(?: while within \d{{1,2}} {FEET} of it)? takes (?P<damage>{DAMAGE})"
)
def _thorns(found: re.Match[str], guesses: list[str]) -> Raw:
    return {"when": "is hit", "reach": "melee", "damage": groups_in(found["damage"], guesses)[0]}


@wording(
    rf"{ON_ITS_TURNS}, each creature (?:of [\w' ]{{1,30}} choice )?"
    rf"(?:within|in a) (?:5|10)[ -]{FEET} "
    rf"(?:of|emanation originating from) {OWNER} takes (?P<damage>{DAMAGE}){IS_ABLE}"
    r"(?:, and flammable objects [\w' ]{1,70})?"
)
def _aura(found: re.Match[str], guesses: list[str]) -> Raw:
    _say_if_friends_are_spared(found[0], guesses)
    damage = groups_in(found["damage"], guesses)[0]
    return {"when": f"turn {found['edge'].lower()}", "reach": "melee", "damage": damage}


@wording(
    rf"{EXTRA_DAMAGE} (?:to a creature it hits with a weapon attack if that creature "
    rf"{BESIDE_AN_ALLY}"
    r"|when it hits a target with a weapon attack and (?P<advantage>has advantage) on the attack "
    rf"roll, or when the target {BESIDE_AN_ALLY} and {OWNER} doesn't have "
    r"disadvantage[\w ]{0,25})"
)
def _sneak_attack(found: re.Match[str], guesses: list[str]) -> Raw:
    provided = "advantage or ally near" if found["advantage"] else "ally near"
    fields = {"when": "hits", "damage": groups_in(found["damage"], guesses)[0]}
    return fields | {"provided": provided, "once_a_turn": "once per turn" in found[0].lower()}


# The words that set off a trait with a save, by the moment that they mean.
TRIGGERS = {
    "dies": pattern(rf"\bwhen {OWNER} (?:dies|is destroyed|is killed)\b"),
    "foe's turn start": pattern(r"\bthat starts? (?:its|their) turns?\b"),
    "is hit": pattern(
        rf"\bthat (?:touches {OWNER} or (?:that )?)?hits {OWNER} with a melee attack(?: while)?"
    ),
}
FIRST_DISTANCE = pattern(rf"(\d{{1,4}})[ -]{FEET}")
# When to give the reminder of a trait that is not played, by the words in it.
MOMENTS = {
    "dies": pattern(r"\b(?:if|when|once) (?:[\w ]{1,30} )?(?:dies|destroyed|drops to 0|killed)"),
    "foe's turn start": pattern(r"\bcreature\b[^.,]{0,50} starts its turn"),
    "is hit": pattern(r"\b(?:that|or) (?:hits|touches)\b|\bis (?:hit|targeted)\b"),
    "damaged": pattern(
        r"\b(?:if|when|whenever) [\w ]{1,30} (?:takes|is subjected to) .{0,40}damage"
    ),
    "hits": pattern(r"\b(?:hits (?:it |a \w+ )?with|hit by|on a hit)\b"),
    "turn end": pattern(r"\bends? (?:of )?(?:each of )?(?:its|any|the \w+'s) turn"),
    "turn start": pattern(
        r"\b(?:(?:its|each|a|per) (?:turns?|round)|bonus action|attack rolls?|saving "
        r"throw:|regenerat)"
    ),
}


def read_trait(text: str, guesses: list[str]) -> list[Raw]:
    """Return the fields of each trait in a passage. One of them is a reminder if any is needed."""
    if find_save(text) and (triggered := _read_triggered_save(text, guesses)):
        return [triggered]
    traits: list[Raw] = []
    unread = []
    for sentence in sentences_in(text):
        fields = _read_sentence(sentence, guesses)
        if fields is None or (_only_qualifies(fields) and not traits):
            unread.append(sentence)
        elif _only_qualifies(fields):
            traits[-1] |= fields
        elif fields:
            traits.append(fields)
    # After what is played, even "only in darkness" changes a fight.
    left = [each for each in unread if has_rules(each) or (traits and QUALIFYING_WORD.search(each))]
    if left:
        traits.append(reminder(". ".join(unread if not traits else left)))
    return traits


def reminder(text: str) -> Raw:
    """Return a trait that only says some words, at any moment that they seem to be about."""
    fields: Raw = {"note": text, "unplayed": True}
    for sentence in sentences_in(text):
        for when, words in MOMENTS.items():
            if words.search(sentence):
                return fields | {"when": when}
    return fields


def _say_if_friends_are_spared(aura: str, guesses: list[str]) -> None:
    if not re.search(r"(?i)\b(?:choice|hostile|enem|foe)", aura):
        guesses.append("Its aura is played on its foes only.")


def _only_qualifies(fields: Raw) -> bool:
    """Say whether these fields mean nothing without those of the sentence before."""
    return bool(fields) and fields.keys() <= {"stopped_by", "lingers", "survives"}


def _read_sentence(sentence: str, guesses: list[str]) -> Raw | None:
    if not has_rules(sentence):
        return None
    for words, make in WORDINGS:
        found = words.fullmatch(sentence)
        if found and (fields := make(found, guesses)) is not None:
            return fields
    return None


def _read_triggered_save(text: str, guesses: list[str]) -> Raw | None:
    """Read a trait that forces a save, such as a stench or a burst of flame at death."""
    for when, trigger in TRIGGERS.items():
        rest, count = trigger.subn("", text, count=1)
        if not count:
            continue
        own_guesses: list[str] = []
        actions = read_action(rest, own_guesses)
        if len(actions) != 1 or "save" not in actions[0] or "only_when" in actions[0]:
            return None
        trait = actions[0] | {"when": when}
        if "once_a_round" in trait or not (has_effects(trait) and is_accounted_for(text, [trait])):
            return None
        distance = FIRST_DISTANCE.search(text)
        if when == "is hit" or (distance and int(distance[1]) <= NEAR_FEET):
            trait["reach"] = "melee"
        elif distance and when != "dies":
            within = f"only within {distance[1]} ft of it"
            trait["note"] = ". ".join(filter(None, [within, trait.get("note")]))
        if when == "foe's turn start":
            _say_if_friends_are_spared(text, guesses)
        if when != "dies":
            trait.pop("targets", None)
        guesses += [guess for guess in own_guesses if "targets" in trait or "area" not in guess]
        return trait
    return None
