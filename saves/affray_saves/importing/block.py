"""The one shape that every entry is put in, and the tidying of its text."""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_saves.files import decoding, toml_reader

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# A pattern for dice and up to five terms after them, such as `2d6 + 1d4 - 1`.
DICE = r"\d{1,4} ?d ?\d{1,4}(?: ?[-+] ?\d{1,4}(?: ?d ?\d{1,4})?){0,5}"
MOST_VALUES = 20_000
MOST_CHARACTERS = 1_000_000
MOST_PROSE = 4000  # Patterns read no further than this into a passage.

# The titles of the sections that are played.
TRAITS = "Traits"
ACTIONS = "Actions"
BONUS_ACTIONS = "Bonus actions"
REACTIONS = "Reactions"
LEGENDARY_ACTIONS = "Legendary actions"
SECTION_TITLES = {
    "traits": TRAITS,
    "special_abilities": TRAITS,
    "special_traits": TRAITS,
    "features": TRAITS,
    "abilities": TRAITS,
    "actions": ACTIONS,
    "attacks": ACTIONS,
    "bonus_actions": BONUS_ACTIONS,
    "reactions": REACTIONS,
    "legendary_actions": LEGENDARY_ACTIONS,
    "mythic_actions": "Mythic actions",
    "villain_actions": "Villain actions",
    "lair_actions": "Lair actions",
    "regional_effects": "Regional effects",
}

PLAIN_PUNCTUATION = {
    **toml_reader.STRAIGHT,
    **str.maketrans("−–‑‐\xa0\u2009\u202f", "----   ", "\xad\u200b"),
    **{ord(ligature): normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
# A dash or a quote that some program read in the wrong encoding before it saved the file.
GARBLED_PUNCTUATION = re.compile("â(?:€[“”™˜œ]|ˆ’)")
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")  # [[words]] or [[page|words]]
MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")  # [words](address)
# 5etools' links, as other programs leave them: "Cover|XPHB|Total Cover".
HALF_CONVERTED_LINK = re.compile(r"\b(?:Short Rest|\w{1,20}(?: \[Area of Effect\])?)\|XPHB\|")
HTML_BREAK = re.compile(r"(?i)<(?:br ?/?|/p|/li|/div|/tr|/h[1-6])>")
HTML_BOLD = re.compile(r"(?i)</?(?:b|strong)>")
HTML_TAG = re.compile(
    r"(?i)</?(?:p|i|em|u|a|ul|ol|li|div|span|table|tbody|thead|t[rdh]|h[1-6r]|statblock-[a-z-]+)"
    r"(?: [^<>]{0,300})?>"
)
HTML_ENTITY = re.compile(r"&#?\w{1,32};")
DICE_ROLLER = re.compile(r"`dice(?:-mod)?: ?([^`|]{1,40})(?:\|[^`]{0,80})?`")  # An Obsidian plugin.
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
EMPHASIS = re.compile(r"[*_`]")


class Passage(NamedTuple):
    """A trait or an action: a name, and the prose that says what it does."""

    name: str
    text: str
    figures: str = ""  # What the source gives as data, put in a stat block's usual words.


@dataclass
class Block:
    """A stat block or a spreadsheet's row, as it was read and before it is fitted to any game."""

    values: Raw  # Its figures, under the source's own headings.
    sections: dict[str, list[Passage]] = field(default_factory=dict)  # By title, such as "Traits".
    is_row: bool = False  # A row may be in Affray's own terms, such as `from`.
    guesses: list[str] = field(default_factory=list)
    base: str = ""  # The name of the monster that it starts from, if it gives only changes.
    added_to: set[str] = field(default_factory=set)  # The sections that add to that one's.
    removed: list[str] = field(default_factory=list)  # The abilities of that one which it lacks.

    @property
    def name(self) -> str:
        return as_text(self.values.get("name"))

    @property
    def is_a_pointer(self) -> bool:
        """Whether it only names the monster that it starts from, and changes nothing."""
        has_changes = self.sections or self.removed or self.values.keys() - {"name", "source"}
        return bool(self.base) and self.name in ("", self.base) and not has_changes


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


def as_markdown(text: str) -> str:
    """Return text with plain punctuation and no links. Of any HTML, only breaks and bold stay."""
    if not text.isascii():
        text = normalize("NFC", text)
        text = GARBLED_PUNCTUATION.sub(lambda found: found[0].encode("cp1252").decode(), text)
    if "<" in text:
        text = HTML_TAG.sub("", HTML_BOLD.sub("**", HTML_BREAK.sub("\n", text)))
    if "&" in text:
        text = HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "`dice" in text:
        text = DICE_ROLLER.sub(r"\1", text)
    if "|X" in text:
        text = HALF_CONVERTED_LINK.sub("", text)
    if "[" in text:
        text = MARKDOWN_LINK.sub(r"\1", WIKI_LINK.sub(r"\1", text))
    return BEYOND_ASCII.sub(lambda found: found[0].translate(PLAIN_PUNCTUATION), text)


def without_markup(text: str) -> str:
    """Return text without Markdown, HTML or typography."""
    text = EMPHASIS.sub("", as_markdown(text))
    return re.sub("  +", " ", text.replace("\t", " ")).strip()


def strip_markup(text: str) -> str:
    """Return the start of some prose without its markup, for patterns to read."""
    return without_markup(text[:MOST_PROSE])
