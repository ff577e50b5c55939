"""The one shape that every entry is put in, the report of an import, and tidying of their text."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.text import listed
from affray_saves.files import decoding, toml_reader

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# A pattern for dice and up to five terms after them, such as `2d6 + 1d4 - 1`.
DICE = r"\d{1,4} ?d ?\d{1,4}(?: ?[-+] ?\d{1,4}(?: ?d ?\d{1,4})?){0,5}"
MOST_VALUES = 20_000
MOST_CHARACTERS = 1_000_000
MOST_PROSE = 4000  # Patterns read no further than this into a passage.
MOST_HEADINGS_NAMED = 100
NAMES_BEFORE_THE_COUNT = 5

PLAIN_PUNCTUATION = toml_reader.STRAIGHT | str.maketrans("−–\xa0", "-- ")
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")  # [[words]] or [[page|words]]
MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")  # [words](address)
EMPHASIS_OR_TAG = re.compile(r"[*_`]|</?[a-z]{1,6}>")


class Passage(NamedTuple):
    """A trait or an action: a name, and the prose that says what it does."""

    name: str
    text: str
    figures: str = ""  # What the source gives as data, put in a stat block's usual words.
    parts: tuple[tuple[str, int], ...] = ()  # A multiattack's attacks and their counts, if listed.


@dataclass
class Block:
    """A stat block or a spreadsheet's row, as it was read and before it is fitted to any game."""

    values: Raw  # Its figures, under the source's own headings.
    sections: dict[str, list[Passage]] = field(default_factory=dict)  # By title, such as "Traits".
    is_row: bool = False  # A row may be in Affray's own terms, such as `from`.
    guesses: list[str] = field(default_factory=list)


@dataclass
class ImportReport:
    """What the user should be told about an import, gathered as it goes on."""

    skipped: list[str] = field(default_factory=list)  # Each entry that was left out, and why.
    remarks: list[str] = field(default_factory=list)
    kept: dict[str, None] = field(default_factory=dict)  # The headings kept as text, in order.
    guesses: dict[str, list[str]] = field(default_factory=dict)  # Each with whom it is about.

    def lines(self) -> list[str]:
        """Return the whole report as sentences."""
        lines = list(self.remarks)
        lines += [f"Skipped {entry}" for entry in self.skipped]
        if self.kept:
            lines.append(f"Kept as text: {listed(self.kept, most=MOST_HEADINGS_NAMED)}.")
        lines += [f"{list_first_few(names)}: {guess}" for guess, names in self.guesses.items()]
        return lines


def list_first_few(names: list[str]) -> str:
    """List these names, or if there are many, list the first few and count the rest."""
    left_over = len(names) - NAMES_BEFORE_THE_COUNT
    if left_over <= 1:
        return listed(names)
    return f"{', '.join(names[:NAMES_BEFORE_THE_COUNT])} and {left_over:,} more"


def refuse_if_too_large(value: object) -> None:
    """Refuse what is too deep or too large to walk, as YAML's aliases can be in a few lines."""
    waiting = [(value, 0)]
    values = 0
    characters = 0
    while waiting:
        item, depth = waiting.pop()
        if depth > limits.NESTING:
            raise Refusal(f"is nested too deeply; the limit is {limits.NESTING} levels.")
        if isinstance(item, dict | list):
            children = [*item.keys(), *item.values()] if isinstance(item, dict) else item
            values += len(children)
            waiting += [(child, depth + 1) for child in children]
        elif isinstance(item, str):
            characters += len(item)
        if values > MOST_VALUES or characters > MOST_CHARACTERS:
            raise Refusal("is far too large for a stat block.")


def as_text(value: object) -> str:
    """Return any value as text that a file can hold. None and False give an empty string."""
    if isinstance(value, dict):
        texts = {key: as_text(item) for key, item in value.items()}
        return decoding.storable(", ".join(f"{key} {text}" for key, text in texts.items() if text))
    if isinstance(value, list):
        return ", ".join(text for text in map(as_text, value) if text)
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    text = f"{value:g}" if isinstance(value, float) else str(value)
    return decoding.storable(text).strip()


def strip_markup(text: str) -> str:
    """Return the start of some prose without Markdown, HTML or typography, for patterns to read."""
    text = text[:MOST_PROSE].translate(PLAIN_PUNCTUATION)
    text = WIKI_LINK.sub(r"\1", text)
    text = text.replace("<br>", "\n")
    text = MARKDOWN_LINK.sub(r"\1", text)
    text = EMPHASIS_OR_TAG.sub("", text)
    return re.sub(r"[ \t]+", " ", text).strip()
