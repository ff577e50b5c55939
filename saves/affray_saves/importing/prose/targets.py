"""Reading whom an ability is for: "each non-undead creature", "one Large or smaller target"."""

from affray_rules.engine.model import Raw
from affray_saves.importing.prose.words import (
    CONDITION,
    FEET,
    NUMBER,
    OWNER,
    conditions_in,
    list_of,
    number_in,
    pattern,
)

AREA_CATCHES = 2
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
KIND_NAME = (
    "(?:aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid"
    "|monstrosity|ooze|plant|undead|elf)"
)
KIND = rf"{KIND_NAME}\b"
ANY_KIND = pattern(rf"\b{KIND}")
KINDS = list_of(rf"(?:an? )?{KIND}")
CONDITION_LIST = list_of(rf"{CONDITION}(?: by the \w+(?=,))?")

NO_LARGER = pattern(rf"\b(?P<size>{'|'.join(SIZES)}) or smaller\b")
NOT_OF_A_KIND = pattern(rf"\bnon-?{KIND}|\b(?:isn't|is not|other than) {KINDS}")
WITHOUT_A_CONDITION = pattern(rf"\b(?:not|that isn't|that is not) {CONDITION}(?: by the \w+)?")
LIVING = pattern(r"\bliving(?= creature| target)")
OF_A_KIND = pattern(
    rf"(?:^|\b(?:one|each|any|every|all|an?) ){KINDS}"
    r"(?=$|,| (?:that|within|in|the|it|she|he|must)\b)"
)
WITH_A_CONDITION = pattern(
    rf"^{CONDITION_LIST}$|(?:^|\b(?:one|each|any|an?) ){CONDITION_LIST}(?= (?:creature|target))"
    rf"|(?:(?<=creature)|(?<=creatures)|(?<=target)|(?<=feet)|(?<=ft)|(?<=ft\.)|(?<=see)) "
    r"(?:(?:that|who|which) is willing or )?"
    rf"(?:(?:that|who|which) (?:is|are|has the) )?{CONDITION_LIST}"
    rf"(?: condition)?(?: by {OWNER}\b)?"
)
HELD = pattern(r"\b(?:that )?(?:it|he|she|the \w+) is grappling\b")
WILLING = pattern(r"\b(?:one|a) willing creature,? or\b|\bor a willing creature")
FILLER = pattern(r"\b(?:an?|creature|target|that|and|or a flammable object[\w' ]*)\b|[ ,]")

# Whatever else picks out some creatures from the rest, as in "each sleeping creature".
ONLY_SOME = pattern(
    r"\b(?:one|each|any|every|all) "
    r"(?!(?:or more|other|hostile|enemy|nearby|living|adjacent|additional|target|creature)\b)"
    r"[a-z-]+ (?:creature|target)|\bnon-?(?!magical)[a-z]{3}"
    rf"|\b{KIND_NAME}s\b|\b(?:creature|target)s? (?:that (?:is|are) )?"
    r"(?:wearing|holding|carrying|wielding|flying|swimming|asleep|made of"
    r"|with(?! the)|without|on the)\b"
)

SO_MANY = pattern(rf"\b(?:up to )?(?P<count>{NUMBER}) (?:creatures|targets|enemies|foes)\b")
AN_AREA = pattern(
    r"\b(?:each|every|all|any|everyone|one or more|creatures (?:in|within)|cone|line|radius|sphere"
    r"|cube|emanation)\b(?! (?:other|of its turns|round|turn))"
)
JUST_ONE = pattern(r"\bone (?!or more)(?:[\w-]+ ){0,4}?(?:creature|target|humanoid)\b")
DISTANCE = pattern(
    rf"\d{{1,4}}[ -]?{FEET}(?:[ -]?(?:long|radius))?(?:, \d{{1,3}}-{FEET}-?(?:wide|high))? "
    rf"(?:cone|line|radius|sphere|cube|emanation|cylinder)|within \d{{1,4}} {FEET}"
)


def read_limits(words: str) -> tuple[Raw, str]:
    """Return the fields that say whom an ability can work on, and the words that are left."""
    spares: list[str] = []
    needs: list[str] = []
    only: list[str] = []
    words = WILLING.sub("", words)
    if found := NO_LARGER.search(words):
        spares += SIZES[SIZES.index(found["size"].lower()) + 1 :]
        words = words.replace(f"{found[0]} ", "").replace(found[0], "")
    if found := NOT_OF_A_KIND.search(words):
        spares += ANY_KIND.findall(found[0].lower().replace("non", " "))
        words = words.replace(found[0], "")
    if found := WITHOUT_A_CONDITION.search(words):
        spares += conditions_in(found[0])
        words = words.replace(found[0], "")
    if LIVING.search(words):
        spares += ["undead", "construct"]
    if found := OF_A_KIND.search(words):
        only += ANY_KIND.findall(found[0].lower())
        words = words.replace(found[0], "a creature")
    if found := WITH_A_CONDITION.search(words):
        needs += conditions_in(found[0])
        words = words.replace(found[0], "")
    if found := HELD.search(words):
        needs.append("grappled")
        words = words.replace(found[0], "")
    limits = {"spares": spares, "needs": needs, "only": only}
    return {key: names for key, names in limits.items() if names}, words


def read_description(words: str) -> Raw | None:
    """Return the limits in "a Large or smaller creature", or None if the words say more."""
    limits, rest = read_limits(words)
    return None if FILLER.sub("", LIVING.sub("", rest)) else limits


def read_area(words: str, guesses: list[str]) -> Raw:
    """Return how many targets a save catches, and how far it reaches."""
    fields: Raw = {}
    if distance := DISTANCE.search(words):
        fields["about"] = distance[0].lower().rstrip(".")
    if so_many := SO_MANY.search(words):
        fields["targets"] = number_in(so_many["count"])
    elif AN_AREA.search(words) and not JUST_ONE.search(words):
        fields["targets"] = AREA_CATCHES
        guesses.append(f"An area is taken to catch {AREA_CATCHES}, unless you say whom.")
    return fields
