"""Working out which attacks a multiattack is made of, from its data or else from its words."""

import re

from affray_saves.importing.block import Passage, strip_markup

MOST_REPEATS = 20
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBER = rf"\b(?P<number>{'|'.join(NUMBER_WORDS)}|[1-9])\b"
# What comes before an attack's name: "two ", "one with its ", "two melee attacks with her "
COUNT_BEFORE_A_NAME = re.compile(
    rf"{NUMBER} (?:(?:melee |ranged )?(?:attacks? )?(?:with|to) (?:its |his |her |their |an? )?)?"
)
TOTAL_COUNT = re.compile(rf"{NUMBER} (?:melee |ranged |weapon )*attacks")  # "three melee attacks"
HEAD_COUNT = re.compile(rf"has {NUMBER} heads")
ONE_FOR_EACH_HEAD = re.compile(r"as many (?P<attacks>.{1,40}) as it has heads")
ALSO_MAKE_ONE = re.compile(r"\balso make an? ")
# Any of these words shows that there is more to the multiattack than one list of attacks.
CHOICE = re.compile(r"\b(?:or|if|can|only|uses?|instead|alternatively|different|form)\b")


def _stem(name: str) -> str:
    """Return a name as prose would have it: in lower case, singular, and with no brackets."""
    before_brackets, _, _ = name.lower().partition("(")
    return before_brackets.strip().removesuffix("s")


def _parse_number(word: str) -> int:
    return int(word) if word.isdigit() else NUMBER_WORDS.index(word) + 1


def find_leading_name(text: str, names: list[str]) -> str | None:
    """Return the longest of these attacks' names that the text starts with, if there is one."""
    fitting = [name for name in names if _stem(name) and text.lower().startswith(_stem(name))]
    first_word = _stem(re.split(r"\W", text)[0])
    if not fitting and first_word:  # "Its stinger" is a Tail Stinger.
        fitting = [name for name in names if _stem(name).endswith(f" {first_word}")]
    return max(fitting, key=lambda name: len(_stem(name)), default=None)


def read_multiattack(
    action: Passage, names: list[str], traits: str, guesses: list[str]
) -> list[str]:
    """Return the name of each attack that is made, in order, or none if fewer than two are.

    `names` are the attacks that it can be made of, and `traits` is the prose of the monster's
    traits. Of several choices, the first is taken.
    """
    text = strip_markup(action.text).lower()
    if heads := HEAD_COUNT.search(traits):
        # The "if" is there for CHOICE to find, since heads can be lost.
        text = ONE_FOR_EACH_HEAD.sub(rf"{heads['number']} \g<attacks> if whole", text)
    routine, is_sure = _routine_from_data(action, text, names)
    if not routine:
        routine, is_sure = _routine_from_words(text, names)
    if not routine:
        guesses.append("Its multiattack is only text, so it makes one attack a turn.")
    elif not is_sure or CHOICE.search(text):
        taken = ", ".join(f"{routine.count(name)} {name}" for name in dict.fromkeys(routine))
        guesses.append(f"Its multiattack says more than a sheet holds, and is taken as {taken}.")
    return routine if len(routine) > 1 else []


def _routine_from_data(action: Passage, text: str, names: list[str]) -> tuple[list[str], bool]:
    """Return the attacks that the source lists, and whether all of its list was understood."""
    # Where the data's count is at odds with the words, the words are right.
    _, *further_attacks = ALSO_MAKE_ONE.split(text)
    made_once = [find_leading_name(words, names) for words in further_attacks]
    routine = []
    is_sure = True
    for listed_name, count in action.parts:
        name = find_leading_name(listed_name, names)
        if not name or not count:
            is_sure = False
        if name:
            times = 1 if name in made_once else min(count, MOST_REPEATS)
            routine += [name] * times
    return routine, is_sure


def _first_choice(text: str) -> str:
    """Return the first sentence that says what the monster makes, up to any "or"."""
    for sentence in text.split(". "):
        if re.search(r"\bmakes?\b", sentence):
            return re.split(r"\bor\b", sentence)[0]
    return ""


def _routine_from_words(text: str, names: list[str]) -> tuple[list[str], bool]:
    """Return the attacks that the prose names, and whether they account for all of its numbers."""
    choice = _first_choice(text)
    counts = list(COUNT_BEFORE_A_NAME.finditer(choice))
    routine = []
    for count in counts:
        if name := find_leading_name(choice[count.end() :], names):
            routine += [name] * _parse_number(count["number"])
    stated_total = TOTAL_COUNT.search(choice)
    if not stated_total:
        return routine, len(counts) == len(set(routine))
    total = _parse_number(stated_total["number"])
    if routine or not names:
        return routine, len(routine) == total
    return [_likeliest_attack(choice, names)] * total, len(names) == 1


def _likeliest_attack(choice: str, names: list[str]) -> str:
    """Guess which attack "makes three attacks" means: one that it mentions, and does not limit."""
    mentioned, _, limited = choice.partition("only")
    return min(names, key=lambda name: (_stem(name) not in mentioned, _stem(name) in limited))
