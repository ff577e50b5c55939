"""Finding and parsing the stat blocks in a note written for Obsidian's Fantasy Statblocks."""

import re
from typing import NamedTuple

import yaml

from affray_rules import limits
from affray_rules.errors import Refusal, quoted
from affray_saves.importing.block import refuse_if_too_large

# It makes only text, lists and tables, so no tag runs anything, and `010` and `no` stay as written.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
MOST_CHARACTERS = 200_000
LONGEST_PROBLEM = 100
# The line that opens a ```statblock fence. In a callout, it has a margin such as "> ".
OPENING_FENCE = re.compile(r"(?P<margin>[> \t]{0,20})(?:`{3,}|~{3,}) ?statblock\s*")
LINE_OF_FIGURES = re.compile(r"(?mi)^(hp|hit_dice|hd|ac):")
MARKED_AS_STAT_BLOCK = re.compile(r"(?m)^statblock: *true")


class YamlText(NamedTuple):
    """The YAML of one stat block, and the line of its file on which it starts."""

    first_line: int
    text: str


def _find_fenced_blocks(lines: list[str]) -> list[YamlText]:
    """Return what is inside each ```statblock fence."""
    fences: dict[int, list[str]] = {}  # The lines of each, by the number of its first.
    inside: list[str] = []
    margin = None  # Within a fence, the width of what a callout puts before each line.
    for number, line in enumerate(lines, 1):
        if margin is None:
            if opening := OPENING_FENCE.fullmatch(line):
                margin = len(opening["margin"])
                inside = []
                fences[number + 1] = inside
        elif line[margin:].startswith(("```", "~~~")):
            margin = None
        else:
            inside.append(line[margin:])
    return [YamlText(number, "\n".join(content)) for number, content in fences.items()]


def find_stat_blocks(note: str) -> list[YamlText]:
    """Return a note's fenced stat blocks, or its front matter if the figures are there instead."""
    lines = note.split("\n")
    fenced = _find_fenced_blocks(lines)
    has_front_matter = lines[0].strip() == "---"
    if has_front_matter and not any(LINE_OF_FIGURES.search(block.text) for block in fenced):
        front_matter, _, _ = "\n".join(lines[1:]).partition("\n---")
        if LINE_OF_FIGURES.search(front_matter) or MARKED_AS_STAT_BLOCK.search(front_matter):
            return [YamlText(first_line=2, text=front_matter)]
    return fenced


def _check_depth_and_tags(text: str) -> None:
    """Refuse YAML that is nested too deeply or has a tag, before any of it is built."""
    depth = 0
    for event in yaml.parse(text, LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
        if depth > limits.NESTING:
            raise Refusal(f"is nested too deeply; the limit is {limits.NESTING} levels.")
        if tag := getattr(event, "tag", None):
            raise Refusal(f"has the YAML tag {quoted(tag)}, and tags are not read.")


def parse_yaml(text: str, first_line: int) -> object:
    """Parse one stat block. `first_line` lets a refusal name a line of the whole file."""
    if len(text) > MOST_CHARACTERS:
        raise Refusal("is far too large for a stat block.")
    try:
        _check_depth_and_tags(text)
        value = yaml.load(text, LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {first_line + mark.line}" if mark else ""
        problem = getattr(error, "problem", None)
        if not problem:
            problem = "it has a character that is not allowed"
        raise Refusal(f"is not YAML{where}: {problem[:LONGEST_PROBLEM]}.") from None
    refuse_if_too_large(value)
    return value
