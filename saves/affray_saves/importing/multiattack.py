"""Which attacks a multiattack is made of."""

import re

from affray_saves.importing.block import Action, unmarked

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBER = rf"\b({'|'.join(NUMBERS)}|[1-9])\b"
PART = re.compile(
    rf"{NUMBER} (?:(?:melee |ranged )?(?:attacks? )?(?:with|to) (?:its |his |her |their |an? )?)?"
)
IN_ALL = re.compile(rf"{NUMBER} (?:melee |ranged |weapon )*attacks")
CHOICE = re.compile(r"\b(?:or|if|can|only|uses?|instead|alternatively|different|form)\b")


def _stem(name: str) -> str:
    return name.lower().partition("(")[0].strip().removesuffix("s")


def _number(word: str) -> int:
    return int(word) if word.isdigit() else NUMBERS.index(word) + 1


def attack_named(text: str, names: list[str]) -> str | None:
    """The attack whose name the text starts with."""
    fitting = [name for name in names if _stem(name) and text.lower().startswith(_stem(name))]
    word = _stem(re.split(r"\W", text)[0])  # "Its stinger" is a Tail Stinger.
    fitting = fitting or [name for name in names if word and _stem(name).endswith(f" {word}")]
    return max(fitting, key=lambda name: len(_stem(name)), default=None)


def routine(action: Action, names: list[str], traits: str, guesses: list[str]) -> list[str]:
    """`names` are the attacks that it can be made of. Of several choices, the first is taken."""
    text = unmarked(action.text).lower()
    if heads := re.search(rf"has {NUMBER} heads", traits):
        text = re.sub(r"as many (.{1,40}) as it has heads", rf"{heads[1]} \1 if whole", text)
    parts = [(attack_named(name, names), count) for name, count in action.parts]
    # Where the data's count is at odds with the words, the words are right.
    once = [attack_named(rest, names) for rest in re.split(r"\balso make an? ", text)[1:]]
    made = [n for n, count in parts if n for _ in range(1 if n in once else min(count, 20))]
    is_sure = bool(made) and all(name and count for name, count in parts)
    if not made:
        made, is_sure = _from_words(text, names)
    if not made:
        guesses.append("Its multiattack is only text, so it makes one attack a turn.")
    elif not is_sure or CHOICE.search(text):
        taken = ", ".join(f"{made.count(name)} {name}" for name in dict.fromkeys(made))
        guesses.append(f"Its multiattack says more than a sheet holds, and is taken as {taken}.")
    return made if made[1:] else []


def _from_words(text: str, names: list[str]) -> tuple[list[str], bool]:
    """The attacks, and whether they add up."""
    sentence = next((each for each in text.split(". ") if re.search(r"\bmakes?\b", each)), "")
    first_choice = re.split(r"\bor\b", sentence)[0]
    made = [
        name
        for found in PART.finditer(first_choice)
        if (name := attack_named(first_choice[found.end() :], names))
        for _ in range(_number(found[1]))
    ]
    if not (in_all := IN_ALL.search(first_choice)):
        return made, len(PART.findall(first_choice)) == len(set(made))
    if made or not names:
        return made, len(made) == _number(in_all[1])
    said, _, limited = first_choice.partition("only")
    likeliest = min(names, key=lambda name: (_stem(name) not in said, _stem(name) in limited))
    return [likeliest] * _number(in_all[1]), len(names) == 1
