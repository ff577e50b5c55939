"""The stat blocks in a note written for Obsidian's Fantasy Statblocks."""

import re

import yaml

from affray_rules import limits
from affray_rules.errors import Refusal, quoted
from affray_saves.importing.block import check_size

# It makes only text, lists and tables, so no tag runs anything, and `010` and `no` stay as written.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
MOST_CHARACTERS = 200_000
OPENING = re.compile(r"([> \t]{0,20})(?:`{3,}|~{3,}) ?statblock\s*")
FIGURES = re.compile(r"(?mi)^(hp|hit_dice|hd|ac):")


def blocks_in(note: str) -> list[tuple[int, str]]:
    """The YAML of each, with the line that it starts on."""
    lines = note.split("\n")
    fenced: list[tuple[int, list[str]]] = []
    margin = None  # Within a fence, the width of what a callout puts before each line.
    for number, line in enumerate(lines, 1):
        if margin is None:
            if opening := OPENING.fullmatch(line):
                margin = len(opening[1])
                fenced.append((number + 1, []))
        elif line[margin:].startswith(("```", "~~~")):
            margin = None
        else:
            fenced[-1][1].append(line[margin:])
    found = [(number, "\n".join(inside)) for number, inside in fenced]
    if lines[0].strip() == "---" and not any(FIGURES.search(text) for _, text in found):
        front = "\n".join(lines[1:]).partition("\n---")[0]
        if FIGURES.search(front) or re.search(r"(?m)^statblock: *true", front):
            return [(2, front)]
    return found


def parsed(text: str, first_line: int) -> object:
    if len(text) > MOST_CHARACTERS:
        raise Refusal("is far too large for a stat block.")
    depth = 0
    try:
        for event in yaml.parse(text, LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.NESTING:
                raise Refusal(f"is nested too deeply; the limit is {limits.NESTING} levels.")
            if tag := getattr(event, "tag", None):
                raise Refusal(f"has the YAML tag {quoted(tag)}, and tags are not read.")
        value = yaml.load(text, LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {first_line + mark.line}" if mark else ""
        problem = getattr(error, "problem", None) or "it has a character that is not allowed"
        raise Refusal(f"is not YAML{where}: {problem[:100]}.") from None
    check_size(value)
    return value
