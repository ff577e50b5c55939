"""The words that stat blocks are made of, and telling which of them could change a fight."""

import re

from affray_saves.importing.block import ABILITIES, DICE


def pattern(text: str) -> re.Pattern[str]:
    """Compile a pattern that ignores case, as all that read prose do."""
    return re.compile(text, re.IGNORECASE)


def list_of(item: str) -> str:
    """Return a pattern for `a`, `a and b` or `a, b, or c`."""
    return rf"{item}(?:(?:,? (?:and|or) |, ){item}){{0,8}}"


NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
OTHER_NUMBER_WORDS = {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
NUMBER = rf"(?:{'|'.join(NUMBER_WORDS)}|[1-9]\d?)\b"
ABILITY_NAMES = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in ABILITIES)
ABILITY = rf"(?:{ABILITY_NAMES})\b"
CONDITION_NAMES = (
    *("blinded", "charmed", "deafened", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "paralysed", "petrified", "poisoned", "prone", "restrained", "stunned"),
    *("unconscious", "cursed", "diseased", "swallowed", "engulfed", "possessed"),
)
CONDITION = rf"(?:{'|'.join(CONDITION_NAMES)})\b"
DAMAGE_TYPE = (
    "(?:acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant"
    r"|slashing|thunder)\b"
)
_NOT_OF_A_NAME = (
    "the|an?|each|every|all|any|no|its|their|other|nearby|in|at|on|with|during|if|when|while|unless"
    "|only|never|not|(?:target|creature|victim|attacker|character|foe|friend|other)s?"
    "|all(?:y|ies)|enem(?:y|ies)"
)
_WORD_OF_A_NAME = rf"(?!(?:{_NOT_OF_A_NAME})\b)[\w-]+(?:'(?![st]\b)\w+)?"
# Whoever has the stat block: "it", "the ogre", "the ogre chief" or "Grum".
OWNER = rf"(?:the )?{_WORD_OF_A_NAME}(?: (?!(?:it|s?he|they)\b){_WORD_OF_A_NAME}){{0,2}}?"
FEET = r"(?:feet|foot|ft\b\.?)"
SAVING_THROW = r"sav(?:ing throws?|es?)\b"

# "7 (2d6) fire damage", "2d6 fire" or "1 damage"
_AMOUNT = rf"(?:\d{{1,4}} ?\( ?{DICE} ?\)|{DICE}(?: ?\(\d{{1,4}}\))?)"
_KIND = rf"(?: points? of)?(?: magical)? (?:{DAMAGE_TYPE}(?: or {DAMAGE_TYPE})?|\w+(?= damage))"
_WORD_DAMAGE = r" (?:damage|dmg)\b"
DAMAGE = (
    rf"(?:{_AMOUNT}(?:{_KIND})?(?:{_WORD_DAMAGE})?"
    rf"|\d{{1,4}}(?:{_KIND}(?:{_WORD_DAMAGE})?|{_WORD_DAMAGE}))"
)
DAMAGES = rf"{DAMAGE}(?:,? (?:plus|and|\+) {DAMAGE}){{0,4}}"
HIT_POINTS = rf"(?:{_AMOUNT}|\d{{1,4}})"

# "DC 13 Dexterity saving throw", "Dexterity Saving Throw: DC 13" or "Dex save (DC 13)"
SAVE = (
    rf"(?:\bDC:? ?\d{{1,3}} {ABILITY}(?: or {ABILITY})?"
    r"(?! (?:\(\w[\w ]{3,20}\) )?check| or \w+ (?:\(|check))"
    rf"(?: {SAVING_THROW})?"
    rf"|\b{ABILITY}(?: {SAVING_THROW})?[:,]? (?:\(DC:? ?\d{{1,3}}\)|DC:? ?\d{{1,3}}\b))"
)

ANY_DICE = pattern(DICE)
ANY_DC = pattern(r"\bDC:? ?(\d{1,3})")
ANY_SAVE = pattern(SAVE)
ANY_CONDITION = pattern(rf"\b{CONDITION}")
ANY_ABILITY = pattern(rf"\b{ABILITY}")
NOT_AGAIN_THIS_ROUND = r"can't (?:take|use) this action again until the start of \w+ next turn"
HALF_DAMAGE = pattern(r"\bhal(?:f|ve[sd])\b(?! (?:its|his|her|their|of its|cover)\b|-)")
SENTENCE_END = re.compile(r"(?<!\b[Ff]t)\.(?:\s+|$)|(?<=\b[Ff]t)\.(?:\s+(?=[A-Z])|$)|\s*\n\s*")
TYPE_BY_SHORT_NAME = {
    "slash": "slashing",
    "pierce": "piercing",
    "bludg": "bludgeoning",
    "bludgeon": "bludgeoning",
    "necro": "necrotic",
}
SHORT_TYPE = re.compile(rf"(?<=\d )(?:{'|'.join(TYPE_BY_SHORT_NAME)})\b")
# Each loose way of writing, with what takes its place, in the order in which they are mended.
MENDS = (
    (re.compile(r"(?<=[a-z,]) ?\n(?=[a-z]+\b(?!:| will:))"), " "),  # A break in a sentence.
    (re.compile(r"(?<=[-+]) (?=\d{1,2} to hit)"), ""),  # + 4 to hit
    (re.compile(r"^([-+]\d{1,2}) d(?=\d)"), r"\1 1d"),  # +4 d6, where the 4 counts no dice.
    (pattern(r"(?:\ba )?(?<![\w-])(?<!\d )d(?=(?:4|6|8|10|12|100)\b)"), "1d"),  # d6
    (re.compile(r"(?<=[a-z]) \+(?=\d+d\d)"), " + "),  # fire +1d6
    (pattern(rf"(d\d+ ?[-+] ?\d+) ?\+ ?(?=\d+d\d+ {DAMAGE_TYPE})"), r"\1 plus "),  # 1d8+3+1d6 fire
)

# Affray has no map, no clock and no ability checks, so these words leave nothing unplayed.
HARMLESS = pattern(
    r"(?:up to )?\d{1,4}\+?[ -]?"
    rf"(?:{FEET}|inch(?:es)?|miles?|minutes?|hours?|days?|years?|pounds?)"
    r"|half (?:its|his|her|their) (?:\w+ )?speed|speed (?:is|becomes) (?:halved|0)"
    r"|opportunity attacks?|(?:dis)?advantage on (?:\w+ \(\w+\)|ability)"
    r"(?: and \w+ \(\w+\))? checks"
    r"|double damage to objects|to (?:cast|use) (?:its )?spells|after a ranged attack"
    r"|\d{1,4}'|\d(?:st|nd|rd|th)[ -]level"
)
RULE_WORDS = {
    *("half", "halve", "halves", "halved", "recharge", "recharges", "dc", "twice", "hp"),
    *("advantage", "disadvantage", "damage", "damages", "damaged", "save", "saves", "saving"),
    *("attack", "attacks", "attacked", "action", "actions", "reaction", "reactions", "die", "dies"),
    *("ac", "immune", "immunity", "resistant", "resistance", "vulnerable", "vulnerability"),
    *(
        "hit",
        "bonus",
        "penalty",
        "exhaustion",
        "cast",
        "casts",
        "critical",
        "heal",
        "heals",
        "regain",
    ),
    *("regains", "regenerate", "regenerates", "paralysis", "poison", "initiative", "round"),
    *(
        "rounds",
        "concentration",
        "summon",
        "summons",
        "surprise",
        *NUMBER_WORDS[1:],
        *CONDITION_NAMES,
    ),
}
WORD_OR_DIGIT = re.compile(r"half-|[a-z]+|\d")
# In what is left of an attack, these too show that it does more or less than is played.
QUALIFYING_WORD = pattern(
    r"\b(?:if|only|unless|instead|except|extra|double[sd]?|again|turns?|minutes?|can't|cannot|must"
    r"|doesn't|once|until|while|when)\b"
)


def number_in(word: str) -> int:
    """Return the number that a word such as `three`, `twice` or `3` stands for."""
    word = word.casefold().replace("ı", "i").replace("\u0307", "")  # As patterns ignore case.
    if word in NUMBER_WORDS:
        return NUMBER_WORDS.index(word) + 1
    return OTHER_NUMBER_WORDS.get(word) or int(word)


def tidy(text: str) -> str:
    """Return loosely typed prose in the spelling that the patterns expect."""
    text = SHORT_TYPE.sub(lambda short: TYPE_BY_SHORT_NAME[short[0]], text)
    for loose, mended in MENDS:
        text = loose.sub(mended, text)
    return text.strip()


def sentences_in(text: str) -> list[str]:
    """Return the sentences of some prose, without their full stops or any bullets."""
    return [bare for sentence in SENTENCE_END.split(text) if (bare := sentence.strip(" -•"))]


def condition_named(word: str) -> str:
    """Return a condition's name as the sheets spell it."""
    return word.lower().replace("lysed", "lyzed")


def conditions_in(text: str) -> list[str]:
    return list(map(condition_named, ANY_CONDITION.findall(text)))


def dice_in(text: str) -> list[str]:
    """Return each group of dice in some text, as a sheet writes it."""
    return [dice.replace(" ", "").lower() for dice in ANY_DICE.findall(text)]


def figures_in(text: str) -> set[str]:
    """Return the dice and the DCs in some text, such as `2d6+1` and `DC 13`."""
    return {*dice_in(text), *(f"DC {dc}" for dc in ANY_DC.findall(text))}


def has_rules(text: str) -> bool:
    """Say whether some words could change a fight, and are more than colour or movement."""
    # Most colour has no such word at all, and that is far quicker to see.
    return _has_a_rule_word(text) and (
        bool(ANY_DICE.search(text)) or _has_a_rule_word(HARMLESS.sub("", text))
    )


def _has_a_rule_word(text: str) -> bool:
    return any(word in RULE_WORDS or word.isdigit() for word in WORD_OR_DIGIT.findall(text.lower()))


def find_save(text: str) -> re.Match[str] | None:
    """Find the first saving throw in some prose."""
    return ANY_SAVE.search(text) if "dc" in text.lower() else None
