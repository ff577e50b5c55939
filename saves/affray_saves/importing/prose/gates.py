"""Reading an action: the roll that it begins with, whom it is for, and then what it does."""

import re
from collections.abc import Iterator

from affray_rules.engine.model import Raw
from affray_saves.importing.prose.damage import damage_before_its_save
from affray_saves.importing.prose.helps import read_help
from affray_saves.importing.prose.reading import Reading, reopened
from affray_saves.importing.prose.sentences import read_sentences
from affray_saves.importing.prose.targets import (
    DISTANCE,
    ONLY_SOME,
    SO_MANY,
    read_area,
    read_limits,
)
from affray_saves.importing.prose.words import (
    ANY_CONDITION,
    DAMAGE,
    FEET,
    HALF_DAMAGE,
    OWNER,
    SENTENCE_END,
    figures_in,
    find_save,
    has_rules,
    number_in,
    pattern,
    sentences_in,
)

MOST_VARIANTS = 4
EFFECTS = ("damage", "condition", "heal", "temp_hp", "fate", "parries", "blocks", "halves")

# "+4 to hit", "Attack Roll: +4", "to hit +4", or a bonus that starts the passage.
TO_HIT = pattern(
    r"(?<![\w)])(?P<before>[-+]\d{1,3}) (?:to hit|to attack|atk\b|vs\.? AC\b)"
    r"|(?:\b(?:attack(?: roll| bonus)?|atk|to hit|melee|ranged)[:,]? |^\(?)(?P<after>[-+]\d{1,3})"
    r"(?![\dd]| (?:bonus|penalty))(?: to hit)?"
)
HIT = pattern(r"(?<!\bto )\b(?:on (?:a )?)?hit\b(?! points?) ?[:,]? ?")
FIRST_EFFECT = pattern(rf"(?<![\w/]){DAMAGE}|\bDC\b|(?<=\. )(?:the|if|a) ")
RANGE = pattern(rf"\b(?:reach|range):? \d{{1,4}}(?: {FEET})?(?:/\d{{1,4}})?(?: ?{FEET}|')?")
USUAL_REACH = pattern(r"reach:? [05](?!\d)")
KIND_OF_ATTACK = pattern(
    r"\b(?:melee|ranged|weapon|spell|attack(?: roll)?|or|one (?:target|creature)|damage|dmg"
    r"|deals?|dealing|for)\b|[.,:;()]"
)
ASIDE = re.compile(r" ?\(([^()]*[a-z]{3}[^()]*)\)")
# What is nearly always so, and is no reason to keep Space from using an ability.
TAKEN_FOR_GRANTED = pattern(
    r"\bif (?:the target|it|the creature) can (?:see|hear)[\w ]{0,30}"
    rf"|\b(?:if|while|unless) {OWNER} (?:isn't|is|doesn't have the|has the) incapacitated"
    r"(?: condition)?|\bwhen the \w+ starts|\bwhile doing so|\bif it has room\b[\w ]*"
    r"|\bthat isn't (?:being worn or carried|currently affected by this \w+)|\buntil [\w' ]* "
    r"concentration ends"
)
PROVISO = pattern(
    r"\b(?:if|while|provided|only|when|whenever|unless|after|until|hit points|hp|bloodied|has|had"
    r"|(?:starts?|ends?) (?:its|their) turn|isn't|hasn't|marked|except)\b"
)
BLOODIED = pattern(
    rf"(?:if|when|while) {OWNER} (?:is bloodied|has half (?:of )?its (?:hit points|hp))"
)
LABEL_BY_PROVISO = {
    "two[ -]hand": "two hands",
    "moved|charg": "charge",
    "advantage": "advantage",
    "at range": "at range",
    "instead of damage": "grapple",
}
BEGINS_A_LABEL = pattern(r"(?:first )?failure|success")
ITS_OWN_SAVE = pattern(
    rf"(?:^it|(?:^|[.,] )(?=the ){OWNER}) (?:must (?:succeed on|make)|makes) an? $"
)


def read_action(text: str, guesses: list[str]) -> list[Raw]:
    """Return an action's fields, and after them those of each variant that the GM can choose.

    A variant has a `label` in place of a name. If the action has no roll that can be read, or some
    figure would be lost in silence, nothing is returned.
    """
    own_guesses: list[str] = []
    usual = _read(text, own_guesses, granted="")
    if not usual or len(usual.provisos) > MOST_VARIANTS:
        return []
    action = usual.finished()
    variants = []
    for proviso in dict.fromkeys(usual.provisos):
        other = _read(text, own_guesses, granted=proviso)
        assert other  # Its roll is the same.
        variant = other.finished()
        if BLOODIED.match(proviso) and "damage" in variant and "bonus" in variant:
            action["damage_at_half"] = variant["damage"]
        else:
            variants.append(variant | {"label": _label_for(proviso), "only_when": proviso})
    is_a_fragment = "only_when" in action and not has_effects(action)
    if is_a_fragment or not is_accounted_for(text, [action, *variants]):
        return []
    guesses += own_guesses
    return [action, *variants]


def read_onto(ability: Raw, text: str, guesses: list[str]) -> Raw:
    """Return a copy of an ability, with what some further prose says added to it."""
    reading = Reading(reopened(ability), guesses)
    read_sentences(reading, text)
    if reading.provisos:  # It has no variants, so the words are left whole.
        reading = Reading(reopened(ability), guesses)
        reading.leave(text)
    return reading.finished()


def parts_of(ability: Raw) -> Iterator[Raw]:
    """Yield an ability, and all the riders and traits inside it."""
    yield ability
    for inner in (*ability.get("then", ()), *ability.get("grants", ())):
        yield from parts_of(inner)


def has_effects(ability: Raw) -> bool:
    return any(key in part for part in parts_of(ability) for key in EFFECTS)


def is_accounted_for(text: str, abilities: list[Raw]) -> bool:
    """Say whether every dice and DC of a passage is played or is in a reminder, and any half is.

    A reminder is shown when its ability lands, so it cannot stand for what a pass does.
    """
    held: set[str] = set()
    for part in (part for ability in abilities for part in parts_of(ability)):
        played = [
            part.get(key, "") for key in ("damage", "damage_at_half", "heal", "temp_hp", "blocks")
        ]
        groups = [group for each in played for group in str(each).split(" + ")]
        left = [part.get(key, "") for key in ("note", "only_when")] if part.get("unplayed") else []
        held |= figures_in(
            "; ".join([*groups, *left, *map(str, part.get("modifiers", {}).values())])
        )
        held |= {f"DC {part[key]}" for key in ("dc", "escape") if key in part}
        if "save" in part and part.get("half") and "damage" not in part:
            return False
        if "save" in part and "damage" in part and not part.get("half"):
            notes = f"{part.get('note', '')} {abilities[0].get('note', '')}"
            if HALF_DAMAGE.search(re.sub(r"(?i)speed is halved", "", notes)):
                return False
    return figures_in(text) <= held


def _label_for(proviso: str) -> str:
    """Return a word or two to tell a variant by, as in "Spear (two hands)"."""
    for wording, label in LABEL_BY_PROVISO.items():
        if re.search(wording, proviso.lower()):
            return label
    conditions = ANY_CONDITION.findall(proviso)
    return str(conditions[0] if conditions else proviso.split()[-1]).lower()


def _read(text: str, guesses: list[str], granted: str) -> Reading | None:
    """Read an action from its first roll on, or return None if it has none."""
    reading = Reading({}, guesses, granted)
    to_hit, save = TO_HIT.search(text), find_save(text)
    if to_hit and not (save and save.start() < to_hit.start()):
        rest = _read_roll_to_hit(reading, text, to_hit)
    elif read_help(reading, text):
        return reading
    elif save and not ITS_OWN_SAVE.search(text[: save.start()]):
        rest = _read_forced_save(reading, text, save)
    else:
        return None
    read_sentences(reading, rest)
    return reading if reading.ability.keys() & {"bonus", "save"} else None


def _read_roll_to_hit(reading: Reading, text: str, to_hit: re.Match[str]) -> str:
    """Read an attack as far as its "Hit:", or where that would be, and return the rest."""
    ability = reading.ability
    ability["bonus"] = int(to_hit["before"] or to_hit["after"])
    hit, effect = HIT.search(text, to_hit.end()), FIRST_EFFECT.search(text, to_hit.end())
    if hit and not (effect and effect.start() < hit.start()):
        head_end, rest = hit.start(), text[hit.end() :]
    else:
        head_end = effect.start() if effect else len(text)
        rest = text[head_end:]
    head = text[:head_end]
    if reach := re.search("(?i)melee|ranged|reach|range", head):
        ability["reach"] = "ranged" if reach[0].lower().startswith("range") else "melee"
    if re.search(r"(?i)\bspell attack", head):
        ability["magic"] = True
    ranges = [words.rstrip(".") for words in RANGE.findall(head) if not USUAL_REACH.match(words)]
    if ranges:
        ability["about"] = ", ".join(ranges)
    words = RANGE.sub("", f"{text[: to_hit.start()]} {text[to_hit.end() : head_end]}")
    words = re.sub(
        r"(?i)(?:melee|ranged|melee or ranged)(?: weapon| spell)?(?: attack:)?", "", words
    )
    if so_many := SO_MANY.search(words):
        ability["targets"] = number_in(so_many["count"])
    _read_whom(reading, words, is_a_weapon=True)
    return rest


def _read_forced_save(reading: Reading, text: str, save: re.Match[str]) -> str:
    """Read whom a save is forced on, and return the prose from the save on."""
    start, whom_after, rest = save.start(), "", text[save.start() :]
    for damage in re.finditer(DAMAGE, text[: save.start()], re.IGNORECASE):
        if damage_before_its_save.wording.match(text, damage.start()):
            start, rest = damage.start(), text[damage.start() :]
    if save[0][-1].isdigit() and "throw:" in save[0].lower():
        # After "Dexterity Saving Throw: DC 13" come its targets, up to the first label.
        label = BEGINS_A_LABEL.search(text, save.end())
        end = label.start() if label else save.end()
        whom_after, *asides = sentences_in(text[save.end() : end]) or [""]
        reading.leave_all(". ".join(asides))
        rest = f"{save[0]}. {text[end:]}"
    before = re.sub(r"(?i)\b(?:takes?|deals?|dealing|taking|suffers?) $", "", text[:start])
    whom = f"{before} {whom_after}"
    reading.ability |= read_area(ASIDE.sub("", whom), reading.guesses)
    if re.search(
        r"(?i)\b(?:magical|magically|this magic)\b", f"{before} {SENTENCE_END.split(rest)[0]}"
    ):
        reading.ability["magic"] = True
    _read_whom(reading, whom, is_a_weapon=False)
    return rest


def _read_whom(reading: Reading, words: str, is_a_weapon: bool) -> None:
    """Read the words around a roll. Terms that are not understood keep Space from using it."""
    ability = reading.ability
    for aside in ASIDE.findall(words):
        reading.leave(aside)
    for sentence in sentences_in(TAKEN_FOR_GRANTED.sub("", ASIDE.sub("", words))):
        limits, rest = read_limits(sentence)
        rest = DISTANCE.sub("", SO_MANY.sub("", rest))
        if is_a_weapon:
            rest = KIND_OF_ATTACK.sub("", rest)
        if PROVISO.search(rest) or ANY_CONDITION.search(rest) or ONLY_SOME.search(rest):
            terms = re.sub(
                r"(?i)^[\s,:.]*|[\s,]*(?:must )?(?:succeed on|make) an?\s*$", "", sentence
            )
            ability["only_when"] = f"{ability.get('only_when', '')} {terms}".strip()
            ability["unplayed"] = True
            continue
        ability |= limits
        if "needs" in limits and re.search(r"(?i)\b(?:by|grappling)\b", sentence):
            reading.guesses.append("A condition that an action needs may have come from anyone.")
        if has_rules(rest):
            reading.leave(sentence.strip(" ,:"))
