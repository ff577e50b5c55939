"""Reading ability scores, in a row or a column, and with or without their modifiers and saves."""

import re

from affray_rules.engine.model import Raw
from affray_saves.importing.block import ABILITIES
from affray_saves.importing.prose.words import ABILITY_NAMES

NAMES = [name[:3] for name in ABILITIES]
TOKEN = re.compile(
    rf"(?i)\b(?P<name>{ABILITY_NAMES})(?![a-z])|\b(?P<word>mod(?:ifier)?|save|score|stat|ability)s?\b"
    r"|(?P<signed>[-+] ?\d{1,2}|\b0\b(?! ?\())|(?P<score>\b\d{1,2}\b)"
)
BROKEN_NAME = re.compile(r"(?i)\b(?:s tr|d ex|c on|i nt|w is|c ha)\b")  # Small capitals, in a PDF.
# Shadowdark's modifiers: S +2, D +1, C +0, I -1, W +0, Ch -2
INITIALS = re.compile(
    ",? ".join(rf"\b{letter} ([-+]?\d)" for letter in ("S", "D", "C", "I", "W", "Ch"))
)


def with_whole_names(text: str) -> str:
    """Spell out the abilities in a line that gives only their initials, or has them broken."""
    if found := " Ch " in text and INITIALS.search(text):
        modifiers = (f"{int(modifier):+}" for modifier in found.groups())
        spelt = " ".join(f"{name} {each}" for name, each in zip(NAMES, modifiers, strict=True))
        return f"{text[: found.start()]}Scores {spelt}{text[found.end() :]}"
    has_saves = text.count("+") + text.count("-") > 1
    return BROKEN_NAME.sub(lambda name: name[0].replace(" ", ""), text) if has_saves else text


def is_only_scores(text: str) -> bool:
    """Say whether a line has nothing on it but abilities, their figures and their headings."""
    starts_so = not text[:1].isalpha() or TOKEN.match(text)
    return bool(starts_so) and not TOKEN.sub("", text).strip(" (),;:/.=")


def read_scores(text: str, guesses: list[str]) -> Raw:
    """Return each score by its ability, and under `saves` any saves that are given with them."""
    waiting: list[str] = []  # The abilities that have been named, and have no score yet.
    scores: dict[str, int] = {}
    after_scores: dict[str, list[int]] = {}  # Each one's modifier, and then its save.
    rows: dict[str, list[int]] = {}  # Of a table that has a row for modifiers, and one for saves.
    row = ""
    for token in TOKEN.finditer(text):
        if token["name"]:
            waiting.append(token["name"][:3].lower())
            row = ""
        elif token["word"]:
            row = token["word"].lower()[:3]
        elif token["score"] and waiting:
            scores[waiting[0]] = int(token["score"])
            after_scores[waiting.pop(0)] = []
        elif token["signed"]:
            number = int(token["signed"].replace(" ", ""))
            if scores and row in ("mod", "sav"):
                rows.setdefault(row, []).append(number)
            elif after_scores:
                after_scores[next(reversed(after_scores))].append(number)
            elif waiting:
                scores[waiting.pop(0)] = 10 + 2 * number
                guesses.append("It gives only modifiers, so each score is the lowest that fits.")
    saves = {name: numbers[1] for name, numbers in after_scores.items() if len(numbers) == 2}
    if len(rows.get("sav", ())) == len(scores):
        saves = dict(zip(scores, rows.get("sav", ()), strict=True))
    return scores | {"saves": saves} if saves else dict(scores)
