"""Cutting text into lines, and taking off the markup of Markdown, Homebrewery and HTML."""

import re
from typing import NamedTuple

from affray_rules.errors import Refusal
from affray_saves.importing.block import as_markdown

MOST_LINES = 1_000_000
HTML_COMMENT = r"(?s:<!--(?:(?!<!--).)*?-->)"
COMMENT = re.compile(rf"(?s:%%.*?%%)|{HTML_COMMENT}")
MARGIN = re.compile(r"[>\s]*(?:\[![\w-]+\][-+]?)?\s*")  # Of a quote, or of Obsidian's callout.
# A rule, the dashes of a table, a fence, or Homebrewery's frames and breaks.
DECORATION = re.compile(r"[-_*=:|\s]*|\\(?:page|column)|```\w*")
HEADING = re.compile(r"(#{1,6}) ")
BULLET = re.compile(r"(?:\*\s|[-+]\s(?!\d+(?:\)|d\d| to hit| [a-z]))|[•●▪■▶]\s?)\s*")
BOLD_START = re.compile(r"[*_]{2,3}([^*_]{1,100})[*_]{2,3}")
BETWEEN_CELLS = re.compile(r"\||::|\t")
# An asterisk after hit dice marks a special ability, and means nothing here either.
EMPHASIS = re.compile(r"[*_`]|\{\{[\w,-]*|\}\}")


class Line(NamedTuple):
    """One line that has words on it, and what its markup said of it."""

    number: int
    text: str
    level: int = 0  # That of its heading, if it is one.
    bold: str = ""  # The words in bold that it starts with.
    is_bulleted: bool = False
    follows_a_gap: bool = False


def without_comments(text: str, comments: re.Pattern[str] = COMMENT) -> str:
    """Return text without Obsidian's comments or HTML's, and with its lines numbered as before."""
    return comments.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def lines_of(text: str) -> list[Line]:
    """Return the lines of some text that have words on them."""
    if text.count("\n") > MOST_LINES:
        raise Refusal(f"is too long; the limit is {MOST_LINES:,} lines.")
    lines = []
    follows_a_gap = True
    for number, raw in enumerate(as_markdown(without_comments(text)).splitlines(), 1):
        raw = MARGIN.sub("", raw, count=1).rstrip()
        if DECORATION.fullmatch(raw):
            follows_a_gap = True
            continue
        heading, bullet = HEADING.match(raw), BULLET.match(raw)
        if marker := heading or bullet:
            raw = raw[marker.end() :]
        bold = BOLD_START.match(raw.lstrip("| "))
        lines.append(
            Line(
                number,
                " ".join(EMPHASIS.sub("", BETWEEN_CELLS.sub(" ", raw)).split()),
                level=len(heading[1]) if heading else 0,
                bold=bold[1].strip() if bold else "",
                is_bulleted=bool(bullet),
                follows_a_gap=follows_a_gap,
            )
        )
        follows_a_gap = False
    return [line for line in lines if line.text]


def unwrapped(pieces: list[str]) -> str:
    """Join lines that were wrapped, and mend any word that was broken at the end of one."""
    text = re.sub(r"(?<=[a-z]{2})(?<!\bnon)(?<!foot)-\0(?=[a-z])", "", "\0".join(pieces))
    return re.sub(r"(?<=\w-)\0", "", text).replace("\0\n", "\n").replace("\0", " ").strip()
