"""Cutting a stat block's prose into its sections, and each of those into named passages."""

import re
from typing import NamedTuple

from affray_rules.text import sentence_case
from affray_saves.importing.block import ACTIONS, MOST_PROSE, SECTION_TITLES, TRAITS, Passage
from affray_saves.importing.prose import spells
from affray_saves.importing.prose.gates import TO_HIT
from affray_saves.importing.prose.words import find_save, pattern
from affray_saves.importing.written import names
from affray_saves.importing.written.lines import Line, lines_of, unwrapped

LONGEST_TITLE = 40
WIDEST_PAGE = 130
FULL_LINE = 0.6
"""A line that is wrapped is at least this share of the longest, since letters differ in width."""
LONGEST_MENDED_LINE = 300
WORDS_OF_A_BOOK = re.compile(r"(?:Weapon|Spell) Attack:|Attack Roll:|Saving Throw:")
# Where the next action starts, in a line that has lost its breaks: ". Bow. Ranged"
BETWEEN_ACTIONS = re.compile(r" (?<=\. )(?=[A-Z][^.:]{0,40}[.:] (?:Melee|Ranged)\b)")
PAGE_NUMBER = pattern(r"\d{1,3}|(?:\d{1,3} )?system reference document [\d. ]+")
FOOTER = re.compile(r"(?:\d{1,3} )?(?:CHAPTER|APPENDIX) \w{1,3}\b[^a-z]*")
NAME_OF_AN_ACTION = pattern(r"multi-?attack|\brech|breath\b(?<!hold breath)")
HAPPENS_BY_ITSELF = pattern(r"\b(?:starts?|dies|hits|reduces|moves|touches|spell ?cast\w*)\b")


class _Unjoined(NamedTuple):
    """A passage whose lines are still being gathered."""

    section: str
    name: str
    pieces: list[str]
    is_bulleted: bool  # If so, the next bullet starts another passage and is no item of this one.


def section_of(line: Line) -> str:
    """Return the title of the section that a line begins, or an empty string."""
    words, bracket, aside = line.text.partition("(")
    ends_a_sentence = line.text[0].islower() and line.text.endswith(".")
    if len(line.text) > LONGEST_TITLE or ends_a_sentence or (bracket and not aside.endswith(")")):
        return ""
    key = words.lower().strip(" :.").replace(" ", "_")
    return SECTION_TITLES.get(key) or SECTION_TITLES.get(f"{key}s", "")


def read_sections(lines: list[Line], title: str = TRAITS) -> dict[str, list[Passage]]:
    """Return the passages of each section. Those before any heading are under `title`."""
    width = max((len(line.text) for line in lines), default=0)
    lines = _with_breaks_mended(lines)
    is_from_a_book = any(WORDS_OF_A_BOOK.search(line.text) for line in lines)
    has_sentences = any(names.ends_a_sentence(line.text) or ". " in line.text for line in lines)
    is_wrapped = is_from_a_book or any(
        _breaks_a_sentence(line) if has_sentences else names.is_unfinished(line.text)
        for line in lines
    )
    has_bold_names = sum(bool(line.bold) for line in lines) > 1
    found: list[_Unjoined] = []
    before = ""  # The line before, unless a section starts here.
    for line in lines:
        if heading := section_of(line):
            title, before = heading, ""
            continue
        could_be_wrapped = is_wrapped and _could_be_wrapped(before, line, width)
        is_after_spells = bool(before) and any(map(spells.HEADING.search, found[-1].pieces[-4:]))
        start = names.start_of_a_passage(line, before if could_be_wrapped else "", is_after_spells)
        if before and not TO_HIT.search(line.text):
            is_an_item = line.is_bulleted and not found[-1].is_bulleted
            if is_an_item or (has_bold_names and not (line.bold or line.level)):
                start = None
        if before and not start and TO_HIT.search(found[-1].pieces[0]):
            start = _another_attack(line.text)
        if start or not before:
            name, text, _ = start or Passage("", line.text)
            found.append(_Unjoined(title, sentence_case(name), [text], line.is_bulleted))
        else:
            is_a_paragraph = _starts_a_paragraph(line, before, is_after_spells)
            found[-1].pieces.append(f"\n{line.text}" if is_a_paragraph else line.text)
        before = line.text
    sections: dict[str, list[Passage]] = {}
    for passage in found:
        joined = Passage(passage.name, unwrapped(passage.pieces))
        sections.setdefault(passage.section, []).append(joined)
    return sections


def _another_attack(text: str) -> Passage | None:
    """Return the passage of a line such as "Ranged: +3 to hit", which is named for its kind."""
    kind = re.match(r"(?i)(melee|ranged)(?: attack)?[:,]? [-+]\d", text)
    return Passage(kind[1], text) if kind else None


def _starts_a_paragraph(line: Line, before: str, is_after_spells: bool) -> bool:
    """Say whether a line that goes on with a passage is apart from the one before."""
    is_apart = line.is_bulleted or (line.follows_a_gap and not names.is_unfinished(before))
    starts_a_sentence = line.text[0].isupper() and names.STARTS_A_SENTENCE.match(line.text)
    is_a_footnote = is_after_spells and starts_a_sentence
    return bool(is_apart or is_a_footnote or spells.HEADING.match(line.text))


def _could_be_wrapped(before: str, line: Line, width: int) -> bool:
    """Say whether a line may have been broken off the one before, in text that is this wide."""
    if line.follows_a_gap or line.is_bulleted:
        return False
    first_word, _, _ = line.text.partition(" ")
    was_full = width <= WIDEST_PAGE and len(before) + len(first_word) > FULL_LINE * width
    return was_full or names.is_unfinished(before) or first_word.islower()


def _breaks_a_sentence(line: Line) -> bool:
    """Say whether a line starts or ends in mid-sentence, as in text that is copied from a PDF."""
    if names.is_unfinished(line.text):
        return True
    if line.follows_a_gap or line.is_bulleted or not line.text[0].islower():
        return False
    has_a_name = names.NAME_AND_STOP.match(line.text) and ":" in line.text[:30]
    return not (has_a_name or names.starts_an_attack(line.text))


def _with_breaks_mended(lines: list[Line]) -> list[Line]:
    """Return the lines with each attack on one of its own, and none broken inside brackets.

    Page numbers and footers are dropped.
    """
    mended: list[Line] = []
    for line in lines:
        before = mended[-1].text if mended else ""
        is_between_sentences = not before or names.ends_a_sentence(before)
        if FOOTER.fullmatch(line.text) or (
            is_between_sentences and PAGE_NUMBER.fullmatch(line.text)
        ):
            continue
        is_in_brackets = "(" in before.rpartition(")")[2] and len(before) < LONGEST_MENDED_LINE
        if is_in_brackets and ")" in line.text.partition("(")[0]:
            line = mended.pop()._replace(text=unwrapped([before, line.text]))
        first, *others = BETWEEN_ACTIONS.split(line.text)
        mended.append(line._replace(text=first) if others else line)
        mended += [Line(line.number, text) for text in others]
    return mended


def passages_in_a_cell(text: str, title: str) -> dict[str, list[Passage]]:
    """Return the passages in one cell of a spreadsheet, which may be HTML."""
    return read_sections(lines_of(text), title)


def is_an_ability(name: str, text: str) -> bool:
    """Say whether some prose under a heading is plainly an attack, a breath or a list of spells."""
    return bool(
        NAME_OF_AN_ACTION.search(name) or TO_HIT.search(text) or spells.HEADING.search(text)
    )


def sort_out_actions(sections: dict[str, list[Passage]]) -> None:
    """Move what are plainly actions out of the traits, if no heading has set any apart."""
    if ACTIONS in sections:
        return
    for passage in sections.pop(TRAITS, []):
        text = passage.text[:MOST_PROSE]
        is_an_attack = TO_HIT.search(text) and not spells.HEADING.search(text)
        forces_a_save = find_save(text) and not HAPPENS_BY_ITSELF.search(text)
        is_an_action = is_an_attack or forces_a_save or NAME_OF_AN_ACTION.search(passage.name)
        sections.setdefault(ACTIONS if is_an_action else TRAITS, []).append(passage)
