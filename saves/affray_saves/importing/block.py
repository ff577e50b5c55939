"""The one shape that every entry is put in, and what there is to say of an import."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.text import listed
from affray_saves.files import decoding, toml_reader

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
DICE = r"\d{1,4} ?d ?\d{1,4}(?: ?[-+] ?\d{1,4}(?: ?d ?\d{1,4})?){0,5}"
MOST_VALUES, MOST_CHARACTERS = 20_000, 1_000_000
PLAIN = toml_reader.STRAIGHT | str.maketrans("−–\xa0", "-- ")


class Action(NamedTuple):
    """A trait or an action."""

    name: str
    text: str
    figures: str = ""  # What the source gives as data, put in the usual words.
    parts: tuple[tuple[str, int], ...] = ()  # Of a multiattack, where the source lists them.


@dataclass
class Block:
    values: Raw  # Under the source's own headings.
    sections: dict[str, list[Action]] = field(default_factory=dict)
    is_row: bool = False  # A row may be in Affray's own terms, such as `from`.
    guesses: list[str] = field(default_factory=list)


@dataclass
class Report:
    skipped: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    kept: dict[str, None] = field(default_factory=dict)  # Headings, in the order met.
    guesses: dict[str, list[str]] = field(default_factory=dict)  # Each with whom it is about.

    def lines(self) -> list[str]:
        kept = [f"Kept as text: {listed(self.kept, most=100)}."] * bool(self.kept)
        guesses = [f"{some_of(names)}: {guess}" for guess, names in self.guesses.items()]
        return [*self.remarks, *(f"Skipped {each}" for each in self.skipped), *kept, *guesses]


def some_of(names: list[str]) -> str:
    return (
        listed(names) if len(names) < 7 else f"{', '.join(names[:5])} and {len(names) - 5:,} more"
    )


def check_size(value: object) -> None:
    """Refuse what is too deep or too large to walk, as YAML's aliases can be in a few lines."""
    waiting, values, characters = [(value, 0)], 0, 0
    while waiting:
        item, depth = waiting.pop()
        if depth > limits.NESTING:
            raise Refusal(f"is nested too deeply; the limit is {limits.NESTING} levels.")
        if isinstance(item, dict | list):
            inside = [*item, *item.values()] if isinstance(item, dict) else item
            values += len(inside)
            waiting += [(each, depth + 1) for each in inside]
        elif isinstance(item, str):
            characters += len(item)
        if values > MOST_VALUES or characters > MOST_CHARACTERS:
            raise Refusal("is far too large for a stat block.")


def words(value: object) -> str:
    """Any value as text that a file can hold."""
    if isinstance(value, dict):
        pairs: Iterable[str] = (f"{key} {said}" for key, it in value.items() if (said := words(it)))
        return decoding.storable(", ".join(pairs))
    if isinstance(value, list):
        return ", ".join(filter(None, map(words, value)))
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return decoding.storable(f"{value:g}" if isinstance(value, float) else str(value)).strip()


def unmarked(text: str) -> str:
    """The start of some prose, without Markdown, HTML or typography, for patterns to read."""
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text[:4000].translate(PLAIN))
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text.replace("<br>", "\n"))
    return re.sub(r"[ \t]+", " ", re.sub(r"[*_`]|</?[a-z]{1,6}>", "", text)).strip()
