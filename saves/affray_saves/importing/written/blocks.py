"""Finding where each stat block in some text starts and ends, and making a `Block` of it."""

import re
from collections.abc import Iterator
from string import capwords

from affray_rules.errors import quoted
from affray_saves.importing.block import MOST_PROSE, Block
from affray_saves.importing.prose.words import figures_in
from affray_saves.importing.written import passages, scores
from affray_saves.importing.written.header import Header, size_and_type
from affray_saves.importing.written.labels import split_at_labels
from affray_saves.importing.written.lines import Line, lines_of

LINES_BETWEEN_AC_AND_HP = 12
LINES_BACK_TO_A_NAME = 8
LONGEST_WAY_TO_A_FIGURE = 300
LONGEST_NAME = 60
MOST_WORDS_IN_A_NAME = 8
MENTIONS_A_FIGURE = re.compile(
    r"(?i)\b(?=[ah])(?:ac|armou?r class|hp|hit (?:points|dice)|hd|health)(?![a-z])"
)
# A web or a tentacle can have an AC and hit points too.
OF_AN_OBJECT = re.compile(r"(?i)(?:immunity|vulnerability|resistance) to\b|\d hit points[,;)]")
IN_A_SENTENCE = re.compile(r"(?i:\(|\b(?:with|at|to|on))$|\b(?:has|have|had|is|are|was|were)\b")
GOES_ON_AS_A_SENTENCE = re.compile(r"\b(?:AC|HP) \d+ [a-z][a-z ,']+\.$")
WHAT_IS_LEFT = re.compile(r"(?i)\bHP \d+ (?:left|remaining)\b")
OTHER_TOPIC = re.compile(
    r"(?i)(?:description|secrets?|lore|tactics|notes|background|history|loot|appearance|hooks):?"
)
ONLY_SAYS_WHAT_FOLLOWS = re.compile(r"(?i)stat ?block|stat(?:istic)?s")
COUNT_IN_A_NAME = re.compile(r"^\d+ ?[x×]? (?=\D)| [x×] ?\d+$| ?\((?:\d+|\d+d\d+|\d+-\d+)\)")


def find_blocks(text: str, usual_name: str) -> Iterator[tuple[int, Block]]:
    """Yield each stat block in some text, after the number of the line that it starts on.

    A block is known by its *anchor*, which is its first line of AC or hit points. `usual_name` is
    for one that has no name of its own.
    """
    if not MENTIONS_A_FIGURE.search(text):
        return
    lines = lines_of(text)
    anchors = _find_anchors(lines)
    starts = [
        _find_start(lines, anchor, floor=earlier + 1)
        for earlier, anchor in zip([-1, *anchors], anchors, strict=False)
    ]
    for start, anchor, end in zip(starts, anchors, [*starts[1:], len(lines)], strict=False):
        guesses: list[str] = []
        own_lines = _without_other_topics(lines[start:end], anchor - start, guesses)
        yield lines[start].number, _read_block(own_lines, anchor - start, usual_name, guesses)


def what_it_lacks(text: str) -> str:
    """Say what text with no stat block lacks, if it has a line of AC or of hit points."""
    lines = lines_of(text) if MENTIONS_A_FIGURE.search(text) else []
    figures = {figure for line in lines for figure in _figures_on(line)}
    if figures == {"AC"}:
        return "hit points or hit dice"
    return "AC" if figures and "AC" not in figures else ""


def _figures_on(line: Line) -> set[str]:
    """Return which of AC, HP and HD a line gives, if it gives them as a stat block's own."""
    if not MENTIONS_A_FIGURE.search(line.text, 0, LONGEST_WAY_TO_A_FIGURE):
        return set()
    lead, pairs = split_at_labels(line.text)
    is_a_label = line.text[0].isupper() and not line.text.endswith(".")
    found = {heading for heading, value in pairs if value or is_a_label} & {"AC", "HP", "HD"}
    if "HD" in found:
        return found if not lead or "AC" in found else set()
    is_a_sentence = lead and GOES_ON_AS_A_SENTENCE.search(line.text)
    if is_a_sentence or WHAT_IS_LEFT.search(line.text) or OF_AN_OBJECT.search(line.text):
        return set()
    is_after_a_name = _could_be_a_name(lead.rstrip(":,-—. ")) and not IN_A_SENTENCE.search(lead)
    return found if not lead or (is_after_a_name and len(found) > 1) else set()


def _find_anchors(lines: list[Line]) -> list[int]:
    """Return the place of each stat block's anchor. It has to have both AC and hit points."""
    anchors: list[int] = []
    first = 0
    seen: set[str] = set()
    for place, line in enumerate(lines):
        figures = _figures_on(line)
        if not figures:
            continue
        if not seen or figures & seen or place - first > LINES_BETWEEN_AC_AND_HP:
            first, seen = place, set()
        seen |= figures
        if "AC" in seen and len(seen) > 1 and first not in anchors[-1:]:
            anchors.append(first)
    return anchors


def _could_be_a_name(text: str) -> bool:
    is_a_sentence = text.endswith((".", ",")) or ". " in text[4:]  # But "St. Ives" is a name.
    is_short = len(text) <= LONGEST_NAME and len(text.split()) <= MOST_WORDS_IN_A_NAME
    return bool(text) and is_short and not is_a_sentence


def _find_start(lines: list[Line], anchor: int, floor: int) -> int:
    """Return the place of a block's name, looking back from its anchor as far as `floor`."""
    lead, _ = split_at_labels(lines[anchor].text)
    if lead and not size_and_type(lead):
        return anchor
    first_figure = anchor
    candidates = []
    for place in range(anchor - 1, max(floor, anchor - LINES_BACK_TO_A_NAME) - 1, -1):
        line = lines[place]
        lead, pairs = split_at_labels(line.text)
        if passages.section_of(line):
            break
        follows_a_name = place > floor and _could_be_a_name(lines[place - 1].text)
        if follows_a_name and size_and_type(line.text) and line.level != 1:
            return place - 1
        is_a_heading = line.level and not ONLY_SAYS_WHAT_FOLLOWS.fullmatch(line.text)
        if is_a_heading or (pairs and pairs[0][0] == "Name"):
            return place
        if (pairs and not lead) or scores.is_only_scores(line.text):
            if first_figure == place + 1:
                first_figure = place
        elif _could_be_a_name(lead) and not line.level:
            candidates.append(place)
    # The wrapped end of a description can look like a name, but for its lack of a capital.
    capitalised = [place for place in candidates if not lines[place].text[0].islower()]
    return next(iter(capitalised or candidates), first_figure)


def _without_other_topics(lines: list[Line], anchor: int, guesses: list[str]) -> list[Line]:
    """Return a stat block's lines without any later parts of the note, such as "## Lore".

    A part stays if it is a section that the block lacks so far, such as "## Actions", or if it is
    a section or an attack that comes straight after a part that stays.
    """
    top = lines[0].level
    starts = [
        place
        for place, line in enumerate(lines)
        if place > anchor
        and line.level
        and (line.level <= (top or line.level) or OTHER_TOPIC.fullmatch(line.text))
    ]
    own = lines[: starts[0]] if starts else lines
    titles = set(map(passages.section_of, own))
    follows_on = True
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        part = lines[start:end]
        text = " ".join(line.text for line in part)[:MOST_PROSE]
        title = passages.section_of(part[0])
        if title:
            follows_on = follows_on or title not in titles
        else:
            follows_on = follows_on and passages.is_an_ability(part[0].text, text)
        if follows_on:
            own += part
            titles.add(title)
        elif figures_in(text):
            guesses.append(f"What is under {quoted(part[0].text)} is not taken as part of it.")
    return own


def _read_block(lines: list[Line], anchor: int, usual_name: str, guesses: list[str]) -> Block:
    header = Header(lines, anchor)
    block = Block({}, guesses=guesses)
    values = header.values(block.guesses)
    name = COUNT_IN_A_NAME.sub("", values.pop("Name", "")).strip(" :,.(-—")
    if not name:
        name = usual_name
        block.guesses.append(f"It has no name, so it is called {name}.")
    block.values = {"name": capwords(name) if name.isupper() or name.islower() else name} | values
    block.sections = passages.read_sections(header.prose)
    passages.sort_out_actions(block.sections)
    return block
