"""Sorting the lines of one stat block into its name, its figures, its scores and its prose."""

import re

from affray_rules.engine.model import Raw
from affray_saves.importing.prose.targets import KIND_NAME, SIZES
from affray_saves.importing.prose.words import ABILITY_NAMES
from affray_saves.importing.written import names, passages, scores, shorthand
from affray_saves.importing.written.labels import OF_NUMBERS, Labelled, split_at_labels
from affray_saves.importing.written.lines import Line, unwrapped

SIZE = f"(?:{'|'.join(SIZES)})"
SIZE_AND_TYPE = re.compile(
    rf"(?i)(?P<size>{SIZE}(?: or {SIZE})?) (?P<type>(?:{KIND_NAME}|swarm of|\w+(?=,| \())"
    r"[^,(]{0,60}(?:\([^()]*\))?)(?:, ?(?P<alignment>.*))?"
)
AFTER_A_NAME = re.compile(rf"[.:] |, (?=(?i:{SIZE}) [a-z])| [-—] ")
LABEL_AFTER_A_COMMA = re.compile(r"[,;] (?:MV|SV|ML|AL|XP|LV|THAC0|HD|HP|Att|ATK)\b")
# "2x claw +6 2d4", "mace x2 +5 (1d6)" or "Bite: +4 to hit"
SHORT_ATTACK = (
    r"(?:\d[x×]? )?[a-z][a-z' ]{1,30}(?:\(?[x×] ?\d\)?)?:? [-+]\d{1,2}(?: to hit|,? \(?\d*d\d)"
)
BEFORE_AN_ATTACK = re.compile(
    rf"(?i)[,;.] (?=multi-?attack|(?-i:immune|resist|vuln|regen) |{SHORT_ATTACK})"
    rf"|(?<=\d)(?<![,;.] \d) (?:and )?(?=(?-i:regen) |{SHORT_ATTACK})"
)
UNFINISHED_FIGURE = re.compile(r"(?i)(?:[,;]|\b(?:and|or|passive|from|nonmagical|that))$|^$")
LEAVES_OFF = re.compile(r"(?:[,;(]|\b(?:or|and|ATK|Att))$")
LIST_OF_SAVES = re.compile(rf"(?i)(?:{ABILITY_NAMES}):? ?[-+]|\d")
SCORE = re.compile(r"(?<![-+\d])\d")  # A number with no sign.
LATE_FIGURES = (
    *("CR", "XP", "HP", "AC", "Speed", "Morale", "Initiative", "Habitat", "Treasure"),
    *("Damage resistances", "Damage immunities", "Damage vulnerabilities", "Condition immunities"),
)
"""People who type their own may put these among the actions, or after them."""
LONGEST_LATE_FIGURE = 60
# A rule that someone has typed among the figures, such as "Regenerates 5 hp/round".
STRAY_RULE = re.compile(r"(?i:regen)|[A-Z][a-z]+\b.*(?:\dd\d|\bDC ?\d)")
FEWEST_WORDS_OF_PROSE = 6


def size_and_type(text: str) -> Raw:
    """Return the `size`, `type` and any `alignment` in "Large fiend, evil", or else nothing."""
    found = SIZE_AND_TYPE.fullmatch(text.rstrip(",;. "))
    return {key: words for key, words in found.groupdict().items() if words} if found else {}


def _stands_alone(line: Line, before: str) -> bool:
    """Say whether a line starts something new, and does not go on with the line before."""
    if line.follows_a_gap or line.is_bulleted or names.starts_an_attack(line.text):
        return True
    lead, _ = split_at_labels(line.text)
    starts_with_a_label = line.text[0].islower() and not lead
    starts_afresh = starts_with_a_label or shorthand.COUNTED_ATTACK.match(line.text)
    return bool(starts_afresh) and not LEAVES_OFF.search(before)


def _with_figures_on_one_line(lines: list[Line]) -> list[Line]:
    """Mend a block whose figures run on with commas: unwrap them, and set any attacks apart."""
    first, *rest = lines
    _, pairs = split_at_labels(first.text)
    if len(pairs) < 2 or not (
        re.search(r"[,;] ", first.text) or BEFORE_AN_ATTACK.search(first.text)
    ):
        return lines
    pieces = [first.text]
    for line in rest:
        runs_on = pieces[-1].endswith((",", ";")) or not line.text[0].isupper()
        if _stands_alone(line, pieces[-1]) or not (
            runs_on or LABEL_AFTER_A_COMMA.search(line.text)
        ):
            break
        pieces.append(line.text)
    text = unwrapped(pieces)
    has_a_label_for_attacks = any(heading == "Attacks" for heading, _ in split_at_labels(text)[1])
    text, *attacks = [text] if has_a_label_for_attacks else BEFORE_AN_ATTACK.split(text)
    own_lines = [Line(first.number, attack, follows_a_gap=True) for attack in attacks]
    return [first._replace(text=text), *own_lines, *rest[len(pieces) - 1 :]]


class Header:
    """The top of a stat block, down to where its `prose` begins."""

    def __init__(self, lines: list[Line], anchor: int) -> None:
        """Sort a block's lines. `anchor` is the place of its first line of AC or hit points."""
        self.prose: list[Line] = []
        self._figures: dict[str, list[str]] = {}  # The lines of each, by its heading.
        self._score_lines: list[str] = []
        self._last: list[str] = []  # The figure that a wrapped line would go on with.
        self._strays: list[Line] = []
        lines = [*lines[:anchor], *shorthand.spelt_out(_with_figures_on_one_line(lines[anchor:]))]
        for place, line in enumerate(lines):
            if self.prose and not (self._is_a_late_figure(line) or self._has_late_scores(line)):
                self.prose.append(line)
            else:
                self._take(line, is_first=not place, is_past_the_anchor=place > anchor)
        self.prose[:0] = self._strays

    def values(self, guesses: list[str]) -> Raw:
        """Return each figure by its heading, with the size, the type and the scores."""
        values: Raw = {}
        for heading, pieces in self._figures.items():
            value = unwrapped(pieces).rstrip(",;")
            values[heading] = value.removesuffix(".") if heading in OF_NUMBERS else value
        values |= size_and_type(values.pop("Kind", ""))
        all_scores = " ".join([*self._score_lines, values.pop("Scores", "")])
        return values | scores.read_scores(all_scores, guesses)

    def _take(self, line: Line, is_first: bool, is_past_the_anchor: bool) -> None:
        lead, pairs = split_at_labels(line.text)
        if self._last == [""] and line.text[0].isdigit():
            self._last[0] = lead  # Its label was alone on the line before.
        elif self._is_of_scores(line, pairs):
            self._score_lines.append(scores.with_whole_names(line.text))
            self._last = []
            return
        elif is_past_the_anchor and not self.prose and self._begins_the_prose(line, lead):
            self.prose.append(line)
            return
        elif is_past_the_anchor and STRAY_RULE.match(lead) and not self._is_unfinished():
            self._strays.append(line._replace(follows_a_gap=True))
            return
        elif is_past_the_anchor and (lead or _is_a_wrapped_word(line, pairs)):
            self._add_to(self._last or self._figures.setdefault("Description", []), line.text)
            return
        elif lead:
            self._take_opening_words(lead, is_first)
        if lead.endswith("(") and pairs:  # As in "Goblins (AC 6, HD 1)".
            *others, (heading, value) = pairs
            pairs = [*others, (heading, value.rstrip(".").removesuffix(")"))]
        for heading, value in pairs:
            pieces = self._figures.setdefault(heading, [])
            self._add_to(pieces, f"; {value}" if pieces else value)

    def _is_of_scores(self, line: Line, pairs: list[Labelled]) -> bool:
        """Say whether a line has only scores on it, and is not of the saves or another figure."""
        if pairs and pairs[0][0] == "Saving throws" and LIST_OF_SAVES.match(pairs[0][1]):
            return False
        text = scores.with_whole_names(line.text)
        if not scores.is_only_scores(text):
            return False
        could_be_wrapped = self._last is self._figures.get("Saving throws") and "+" in text
        is_a_wrapped_figure = self._last and not text[0].isalpha()
        return not (is_a_wrapped_figure or (could_be_wrapped and not SCORE.search(text)))

    def _add_to(self, pieces: list[str], text: str) -> None:
        pieces.append(text)
        self._last = pieces

    def _take_opening_words(self, words: str, is_first: bool) -> None:
        """Keep words from before the figures as the name, the size and type, or a description."""
        if is_first and not ("," in words and size_and_type(words)):
            name, *rest = AFTER_A_NAME.split(words, maxsplit=1)
            self._figures["Name"] = [name]
            words = "".join(rest)
        if words:
            is_of_its_kind = size_and_type(words) or ("Kind" in self._figures and words.islower())
            heading = "Kind" if is_of_its_kind else "Description"
            self._add_to(self._figures.setdefault(heading, []), words)

    def _is_unfinished(self) -> bool:
        """Say whether the last figure has to go on in the next line."""
        return bool(self._last and UNFINISHED_FIGURE.search(self._last[-1][-12:]))

    def _begins_the_prose(self, line: Line, lead: str) -> bool:
        """Say whether a line is the first that is not about the figures."""
        is_unfinished = self._is_unfinished()
        if passages.section_of(line):  # But "attacks" may end a wrapped resistance.
            return not (is_unfinished and line.text.lower() == "attacks")
        start = names.start_of_a_passage(line)
        if not lead:
            return (
                not is_unfinished
                and start is not None
                and _has_a_label_in_its_name(line, start.name)
            )
        if is_unfinished:
            return False
        if line.text[0].islower():
            return bool(start and re.search("[-+:]", line.text))
        is_long = len(line.text.split()) >= FEWEST_WORDS_OF_PROSE
        return bool(start) or line.follows_a_gap or line.is_bulleted or is_long

    def _has_late_scores(self, line: Line) -> bool:
        """Say whether a line among the prose gives the scores, which none has so far."""
        has_several = len(SCORE.findall(line.text)) > 1 and line.text[0].isalpha()
        return has_several and not self._score_lines and scores.is_only_scores(line.text)

    def _is_a_late_figure(self, line: Line) -> bool:
        """Say whether a line among the prose is a figure that was typed there, such as "CR 2"."""
        if len(line.text) > LONGEST_LATE_FIGURE or names.is_unfinished(self.prose[-1].text):
            return False
        lead, pairs = split_at_labels(line.text)
        if lead:
            return False
        heading, value = pairs[0]
        is_a_figure = value and (heading in OF_NUMBERS or not names.ends_a_sentence(line.text))
        is_wrapped = line.text[0].islower() and len(self.prose[-1].text) > LONGEST_LATE_FIGURE
        is_new = heading in LATE_FIGURES and heading not in self._figures
        return bool(is_new and is_a_figure and not (is_wrapped or ". " in value))


def _is_a_wrapped_word(line: Line, pairs: list[Labelled]) -> bool:
    """Say whether a line that starts with a label's word only goes on with the figure before."""
    heading, value = pairs[0]
    if heading == "Attacks":  # As in "from nonmagical attacks that aren't silvered".
        return not re.search(r"[:\d]", line.text)
    return line.text[0].islower() and not value


def _has_a_label_in_its_name(line: Line, name: str) -> bool:
    """Say whether a line that starts with a label is a trait, as "Damage Transfer." is."""
    lead, pairs = split_at_labels(name)
    is_more_than_a_label = lead or pairs[0][1][:1].isalpha()
    return bool(
        is_more_than_a_label and (line.bold or line.text[len(name) :].startswith((".", ":")))
    )
