"""Working out which attacks a multiattack is made of."""

import re
from typing import NamedTuple

from affray_saves.importing.prose.words import (
    NUMBER,
    figures_in,
    has_rules,
    number_in,
    pattern,
    sentences_in,
)

MOST_REPEATS = 20
# Each attack's name is replaced by its place in the list, as in "two with its <0>".
NAME = r"<(?P<name>\d+)>"
ITS = r"(?:(?:its|his|her|their|an?|the) )?"
TIMES = rf"(?P<times>once|twice|thrice|{NUMBER}(?= times))(?: times)?"
KIND = r"(?:(?:melee|ranged|weapon|other|spell) )*"
EITHER_NAME = pattern(
    rf"(?:either )?(?P<first>(?:with )?{ITS}<\d+>)(?:, {ITS}<\d+>)*"
    rf"(?:(?: attack(?= or {ITS}<))?,? or (?:with )?{ITS}(?:<\d+>|spellcasting)| and <\d+>"
    r"(?= in any combination))"
)
ITEMS = [
    pattern(rf"\b(?P<times>{NUMBER}|an?) ?(?:x|×)? ?{KIND}{NAME}"),
    pattern(
        rf"\b(?P<times>{NUMBER}|once|twice|an?)(?: times)? {KIND}(?:attacks?,? )?"
        rf"(?:with|to|using) {ITS}{NAME}"
    ),
    pattern(rf"{NAME}(?: attacks?)? {TIMES}"),
    pattern(rf"{NAME} ?\(?(?:x|×) ?(?P<times>\d{{1,2}})"),
]
USES = pattern(rf"\buses? {ITS}{NAME}(?! (?:in place|instead))")
USES_ANYTHING = pattern(r"\b(?:uses?|casts?)\b")
TOTAL = pattern(rf"(?<![\w<])(?P<count>{NUMBER}) {KIND}attacks|\battacks {TIMES}")
HEAD_COUNT = pattern(rf"has (?P<count>{NUMBER}) heads")
ONE_FOR_EACH_HEAD = pattern(r"as many (?P<attacks>.{1,40}) as it has heads")
ALTERNATIVE = pattern(r"[,—-]* ?\bor\b|,? (?:only|each of which|each one)\b")
ANOTHER_CHOICE = pattern(
    r"^(?:or|alternatively|in \w+ form)\b|\b(?:replace|in place of|instead of)\b"
)
CONDITIONAL = pattern(r"\b(?:if|when|while|unless)\b(?! available| it can)")
DENIAL = pattern(r"\b(?:can't|cannot|doesn't|never|not)\b")
FOLLOWS_ON = pattern(r"\b(?:then|also)\b")
# A count, or an attack that the monster does not have.
LEFT_OVER_COUNT = pattern(
    rf"(?<![\w<])(?:{NUMBER}|twice|thrice|an? (?:[a-z]+ ){{1,2}}attack\b|and +an? [a-z])"
)


class Multiattack(NamedTuple):
    """What a multiattack comes to."""

    routine: list[str]  # The name of each attack, as often as it is made.
    extras: list[str]  # What can be used beside them.
    unread: list[str]


def _stem(name: str) -> str:
    return name.lower().partition("(")[0].strip().removesuffix("s")


def mark_names(text: str, names: list[str]) -> str:
    """Replace each attack's name by its number in angle brackets. "Stinger" is a Tail Stinger."""
    numbers: dict[str, int] = {}
    for number, name in enumerate(names):
        numbers.setdefault(_stem(name), number)
    for number, name in enumerate(names):
        numbers.setdefault(_stem(name).rpartition(" ")[2], number)
    text = re.sub("[<>]", "", text).replace("--", "—").replace("a pair of", "two")
    lowered = text.lower()
    stems = [stem for stem in numbers if stem not in ("", "attack") and stem in lowered]
    if not stems:
        return text
    any_stem = "|".join(map(re.escape, sorted(stems, key=len, reverse=True)))

    def mark(found: re.Match[str]) -> str:
        is_its_owner = lowered[: found.start()] == "the "
        return found[0] if is_its_owner else f"<{numbers.get(found[1].lower(), 0)}>"

    return re.sub(rf"(?i)(?<![\w'-])({any_stem})(?:e?s)?(?![\w'-])", mark, text)


def read_multiattack(
    text: str, names: list[str], weapons: list[str], traits: str, guesses: list[str]
) -> Multiattack:
    """Read a multiattack. Of several choices the first is taken, and that is said.

    `names` are all the monster's actions, and `weapons` those that "three attacks" could mean, the
    likeliest first. `traits` is the prose of its traits.
    """
    has_choices = False
    if heads := HEAD_COUNT.search(traits):
        text, has_heads = ONE_FOR_EACH_HEAD.subn(rf"{heads['count']} \g<attacks>", text)
        has_choices = bool(has_heads)
    found = Multiattack([], [], [])
    for sentence in sentences_in(text):
        marked = mark_names(sentence, names)
        if found.routine and ANOTHER_CHOICE.search(sentence) and not figures_in(sentence):
            has_choices = True
            continue
        choice, *others = ALTERNATIVE.split(EITHER_NAME.sub(r"\g<first>", marked), maxsplit=1)
        if CONDITIONAL.search(choice) or DENIAL.search(choice) or figures_in(sentence):
            found.unread.append(sentence)
            continue
        routine, is_sure = _read_routine(choice, names, _free_weapons(marked, names, weapons))
        if routine and found.routine and not FOLLOWS_ON.search(sentence):
            found.unread.append(sentence)  # It may add to the first routine, or be another.
            continue
        if "different weapon" in sentence and len(set(routine)) == 1:
            routine = weapons[: len(routine)]
        extras = _read_extras(marked, names, routine)
        uses_something_else = USES_ANYTHING.search(choice) and not (extras or USES.search(choice))
        if not is_sure or uses_something_else or (not (routine or extras) and has_rules(sentence)):
            found.unread.append(sentence)
        is_guessed = routine and len(weapons) > 1 and not any(i.search(choice) for i in ITEMS)
        has_choices |= bool(others or is_guessed or (routine and EITHER_NAME.search(marked)))
        found.routine.extend(routine)
        found.extras.extend(extras)
    if has_choices and found.routine:
        counts = (f"{found.routine.count(name)} {name}" for name in dict.fromkeys(found.routine))
        guesses.append(f"Its multiattack has choices, and is taken as {', '.join(counts)}.")
    return found


def _free_weapons(marked: str, names: list[str], weapons: list[str]) -> list[str]:
    """Return the weapons but for any that "only one of which can be a bite" limits."""
    _, _, limit = marked.partition(" only ")
    limited = {names[int(number)] for number in re.findall(NAME, limit)}
    return [name for name in weapons if name not in limited]


def _read_routine(choice: str, names: list[str], weapons: list[str]) -> tuple[list[str], bool]:
    """Return the attacks in one choice, and whether they account for all of its numbers."""
    items: dict[int, tuple[str, int]] = {}  # Each name and count, by where the name stands.
    rest = choice
    for wording in ITEMS:
        for item in wording.finditer(rest):
            items[item.start("name")] = names[int(item["name"])], number_in(item["times"])
        rest = wording.sub(lambda item: " " * len(item[0]), rest)
    routine = [name for _, (name, times) in sorted(items.items()) for _ in range(times)]
    total = TOTAL.search(rest)
    rest = USES.sub("", TOTAL.sub("", rest, count=1))
    mentioned = [names[int(number)] for number in re.findall(NAME, rest)]
    count = number_in(total["count"] or total["times"]) if total else 0
    if mentioned and len(routine) + len(mentioned) == (count or len(routine) + len(mentioned)):
        routine += mentioned  # As in "two attacks: bite and claw".
    elif count and not routine and (mentioned or weapons):
        routine = [(mentioned or weapons)[0]] * count
    is_sure = count in (0, len(routine)) and not LEFT_OVER_COUNT.search(rest)
    return routine[:MOST_REPEATS], is_sure and len(routine) <= MOST_REPEATS


def _read_extras(marked: str, names: list[str], routine: list[str]) -> list[str]:
    """Return what a sentence says that the monster "uses" beside its attacks."""
    uses = re.search(r"(?i)(?<!\bor )(?<!\bor it )\buses? (.*?)(?:\bmakes\b|$)", marked)
    used = [names[int(number)] for number in re.findall(NAME, uses[1])] if uses else []
    return [name for name in used if name not in routine]
