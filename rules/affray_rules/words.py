"""Splitting a line into words, and finding the thing that a word means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from affray_rules.errors import Refusal, hint, quoted
from affray_rules.text import listed

# In straight quotes, in the curly ones that phones and word processors type, or bare.
WORD = re.compile(r'"((?:[^"\\]|""|\\.)*)("?)|[“”„«]([^“”»"]*)([“”»"]?)|\S+', re.DOTALL)
LOOKALIKES = str.maketrans("’‘´“”„‐‑–—", "'''\"\"\"----")
# Letters whose accent Unicode does not split off.
BARE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ʼ": "'"})
GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([, ][0-9]{3})+")
EXPONENT = re.compile(r"[-+]?[0-9](\.[0-9]{1,15})?[eE]\+[0-9]{1,2}")
WHOLE = re.compile(r"([-+]?)\s*([0-9]{1,15})(?:[.,](0+))?\s*%?")


class Word(NamedTuple):
    text: str
    start: int
    end: int
    quoted: bool = False
    open: bool = False  # Its closing quote is missing.


def split(text: str) -> list[Word]:
    """Double quotes hold a name with spaces. An apostrophe is an ordinary letter."""
    return [_word(found) for found in WORD.finditer(text)]


def _word(found: re.Match[str]) -> Word:
    if found[1] is not None:
        return Word(re.sub(r'["\\](["\\])', r"\1", found[1]), *found.span(), True, not found[2])
    if found[3] is not None:
        return Word(found[3], *found.span(), True, not found[4])
    return Word(found[0], *found.span())


def quote(text: str) -> str:
    """The one word that `split` reads back as this text."""
    if re.fullmatch(r'[^\s"“”„«@*,]+', text):
        return text
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def folded(text: str) -> str:
    """Without case, spare spaces, or the difference between curly and straight marks."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(LOOKALIKES)
    return " ".join(text.casefold().split())


def unaccented(text: str) -> str:
    """Folded, and without accents: `eowyn` finds Éowyn."""
    if (text := folded(text)).isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(BARE_LETTERS)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def squashed(text: str) -> str:
    """Unaccented, and without spaces: `goblin1` is Goblin 1."""
    return unaccented(text).replace(" ", "").replace("_", "").replace("-", "")


def holds_every_word(text: str, typed: str) -> bool:
    text = unaccented(text)
    return all(word in text for word in unaccented(typed).split())


def plain_key(written: object) -> str:
    return folded(str(written).replace("_", " ").replace("-", " ")).replace(" ", "_")


def plain_signs(text: str) -> str:
    """With the digits and signs of an ordinary keyboard."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()


def is_signed(text: str) -> bool:
    return plain_signs(text).startswith(("+", "-"))


def matches(word: str, names: Iterable[str]) -> list[str]:
    """An exact name wins. Otherwise, every name that the word begins."""
    choices = list(names)
    for form in (folded, squashed):
        wanted = form(word)
        if exact := [name for name in choices if form(name) == wanted]:
            return exact
    return [name for name in choices if wanted and squashed(name).startswith(wanted)]


def pick(word: str, names: Iterable[str], what: str) -> str:
    choices = list(names)
    match matches(word, choices):
        case [only]:
            return only
        case []:
            raise Refusal(f"There is no {what} {quoted(word)}. {hint(word, choices)}")
        case several:
            raise Refusal(f"{quoted(word)} could be {listed(several, 'or')}.")


def told_apart(things: Sequence[tuple[str, str]]) -> list[str]:
    """A word to pick each (name, kind) by. Namesakes become `Mend (spell)`, or else `Mail #2`."""
    names = Counter(squashed(name) for name, _ in things)
    kinds = Counter((squashed(name), kind) for name, kind in things)
    words, seen = [], Counter[str]()
    for name, kind in things:
        seen[key := squashed(name)] += 1
        mark = f"({kind})" if kinds[key, kind] == 1 else f"#{seen[key]}"
        words.append(name if names[key] == 1 else f"{name} {mark}")
    return words


def search(typed: str, names: Iterable[str]) -> list[str]:
    """Fuzzy search: names that begin with it, then hold it, then hold its letters in order."""
    wanted = squashed(typed)

    def rank(name: str) -> int | None:
        text = squashed(name)
        letters = iter(text)
        tests = (text == wanted, text.startswith(wanted), wanted in text)
        if any(tests):
            return tests.index(True)
        return 3 if all(letter in letters for letter in wanted) else None

    ranked = [(place, name) for name in names if (place := rank(name)) is not None]
    return [name for _, name in sorted(ranked, key=lambda pair: pair[0])]


def whole_number(value: object) -> int | None:
    """7, 7.0, "7", "+7", "45%" and "2,333". Not "1.000", which could be one or a thousand."""
    if isinstance(value, bool):
        return None
    if isinstance(value, int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    text = plain_signs(str(value))
    if len(text) < 20 and GROUPED.fullmatch(text):
        return int(re.sub("[, ]", "", text))
    if found := WHOLE.fullmatch(text):
        return None if found[3] == "000" else int(found[1] + found[2])
    return whole_number(float(text)) if EXPONENT.fullmatch(text) else None
