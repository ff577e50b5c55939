"""Telling where a trait or an action begins, by the name that starts its line."""

import re

from affray_saves.importing.block import Passage
from affray_saves.importing.prose.words import SAVE
from affray_saves.importing.written.lines import Line

# What starts a line as a name would, but goes on with the passage before.
NOT_A_NAME = re.compile(
    r"(?i)(?:(?:first |second |subsequent )?failures?|success|hit|miss|trigger|response"
    r"|(?:melee|ranged)(?![.:] [a-z])(?! (?!or|weapon|spell|attack(?![.]))(?-i:[A-Z]))"
    r"|\w+ saving throw|(?:weapon|spell) attack|attack roll"
    r"|saving throws?|dc|to hit|cantrips|at will|\d\w*)(?![\w-])(?! and run| spray)"
)
STARTS_A_SENTENCE = re.compile(
    r"(?i)(?:the|an?|it|its|if|on|in|at|each|while|when|until|this|they|he|she|any|after|or|and"
    r"|otherwise|one|half|no|to|with|for|of|by|plus|reach|range|target|make|take|must)s?\b"
)
WORD = r"[^\W\d_][\w'/-]{0,24}"
LIMIT = r"(?:\.? ?\([^()]{1,70}\)){0,2}"
NAME = rf"(?P<name>{WORD}(?:,? {WORD}){{0,5}}?{LIMIT})"
NAME_AND_STOP = re.compile(rf"{NAME}(?:[.:!](?: |$)| [-—] )")
NAME_AND_ATTACK = re.compile(
    rf"{NAME}[.:,]{{0,2}} (?:[-—] )?(?=(?i:(?:melee|ranged)(?: or ranged)?(?: weapon| spell)?[ :,]"
    r"(?:attack|[-+ ]+\d)|\(?[-+]\d{1,2}(?: to hit|,? \(?\d*d\d|,? \d+ \()))"
)
NAME_AND_SAVE = re.compile(rf"{NAME}[.:,]? (?:[-—] )?(?=(?i:{SAVE}))")
NAME_AND_USES = re.compile(rf"(?P<name>{WORD}(?: {WORD}){{0,3}} \((?i:rech|\d/)[^()]{{1,40}}\)) ")
MULTIATTACK = re.compile(rf"(?i)(?P<name>multi-?attack{LIMIT})(?:[.:,]? (?:- )?|\.?$)")
REGENERATION = re.compile(r"(?i)regen(?:erates?|eration)? \d+(?: ?hp)?(?: ?/| per |$)")
SMALL_WORDS = ("of", "the", "and", "or", "to", "in", "a", "an", "with", "from", "on", "for", "by")
ENDS_A_SENTENCE = re.compile(r"""[.!]["')]?$""")
ENDS_IN_THE_MIDDLE = re.compile(
    rf"(?i)(?:[,(+-]|\b(?:{'|'.join(SMALL_WORDS)}|its|plus|be|is|melee|ranged|weapon|spell))$"
)
MOST_WORDS_IN_LOWER_CASE = 3


def is_unfinished(text: str) -> bool:
    """Say whether a line ends with a word or a sign that cannot end a sentence."""
    return bool(ENDS_IN_THE_MIDDLE.search(text[-8:]))


def ends_a_sentence(text: str) -> bool:
    return bool(ENDS_A_SENTENCE.search(text[-2:]))


def starts_an_attack(text: str) -> re.Match[str] | None:
    """Match a line that starts with a multiattack, or with a name and then a roll to hit."""
    found = MULTIATTACK.match(text) or NAME_AND_ATTACK.match(text)
    return found if found and not _is_a_sentence(found["name"]) else None


def start_of_a_passage(
    line: Line, before: str = "", is_after_spells: bool = False
) -> Passage | None:
    """Return the name that a line starts with and the rest of it, if a passage starts here.

    `before` is the line before, if this one could be the wrapped end of it. A list of spells ends
    with no full stop, so a name `is_after_spells` needs none before it.
    """
    text = line.text
    if NOT_A_NAME.match(text):
        return None
    if REGENERATION.match(text) and not is_unfinished(before):
        return Passage("Regeneration", text)
    if line.level:
        return Passage(text, "")
    if line.bold:
        return _split_after_bold(line)
    is_after_a_stop = not before or ends_a_sentence(before)
    if not is_after_a_stop and (is_unfinished(before) or text[0].islower()):
        return None
    if found := starts_an_attack(text):
        return Passage(found["name"], text[found.end() :])
    found = NAME_AND_STOP.match(text) or NAME_AND_SAVE.match(text) or NAME_AND_USES.match(text)
    if not found or _is_a_sentence(found["name"]):
        return None
    name, rest = found["name"], text[found.end() :]
    if _is_in_title_case(name):
        is_a_name = is_after_a_stop or (is_after_spells and bool(rest))
    else:
        is_a_name = is_after_a_stop and bool(rest)
    return Passage(name, rest) if is_a_name else None


def _split_after_bold(line: Line) -> Passage:
    """Return the words in bold, with any limits in brackets after them, and then the rest."""
    rest = line.text.removeprefix(line.bold)
    limit = re.match(LIMIT, rest)
    assert limit  # It can match nothing.
    return Passage(f"{line.bold.rstrip('.:')}{limit[0]}", rest[limit.end() :].lstrip(".:- "))


def _is_in_title_case(name: str) -> bool:
    words = name.partition("(")[0].split()
    return not name[0].islower() and all(word in SMALL_WORDS for word in filter(str.islower, words))


def _is_a_sentence(name: str) -> bool:
    """Say whether what could be a name reads more like the start of a sentence."""
    if _is_in_title_case(name):
        return bool(STARTS_A_SENTENCE.fullmatch(name))
    words = name.partition("(")[0].split()
    return len(words) > MOST_WORDS_IN_LOWER_CASE or bool(STARTS_A_SENTENCE.match(name))
