"""The stat blocks of Obsidian's Fantasy Statblocks, in notes and in the plugin's own data."""

import re
from typing import NamedTuple

import yaml

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_saves.importing.block import (
    ABILITIES,
    MARKDOWN_LINK,
    SECTION_TITLES,
    TRAITS,
    Block,
    Passage,
    as_text,
    refuse_if_too_large,
    strip_markup,
)
from affray_saves.importing.formats.tables import (
    as_list,
    as_number,
    make_block,
    name_of,
    read_passages,
    with_snake_case_keys,
)
from affray_saves.importing.written.lines import HTML_COMMENT, without_comments

PROGRAM = "Fantasy Statblocks"
DATA_FILES = ".obsidian/plugins/*/data.json"
# It makes only text, lists and tables, so no tag runs anything, and `010` and `no` stay as written.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
MOST_CHARACTERS = 200_000
# The line that opens a ```statblock fence. In a callout, it has a margin such as "> ".
OPENING_FENCE = re.compile(r"(?P<margin>[> \t]{0,20})(?:`{3,}|~{3,}) ?statblock\s*")
LINE_OF_FIGURES = re.compile(r"(?mi)^(hp|hit_dice|hd|ac):")
MARKED_AS_STAT_BLOCK = re.compile(r"(?m)^statblock: *true")
# A link would be taken for a list inside a list. A real one has quotes or commas in it.
LINK = re.compile(r"!?\[\[(?:[^\[\]|\"\n]*\|)?([^\[\]\",\n]*)\]\]")
# Only a comment that starts a line can run on, so that no `%%` in a value hides the next.
COMMENT_IN_YAML = re.compile(rf"(?m)%%.*?%%|^ *%%(?s:.*?)%%|{HTML_COMMENT}")
FIFTH_EDITION_LAYOUT = re.compile("(?i)5e|^basic( layout)?$")
KEYS_OF_A_BASE = ("monster", "creature", "extends")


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


def find_stat_blocks(note: str, has_one_in_words: bool) -> list[YamlText]:
    """Return a note's fenced stat blocks, or its front matter if the figures are there instead.

    If the note `has_one_in_words`, its front matter has to have a name, or be marked as one.
    """
    lines = note.split("\n")
    fenced = _find_fenced_blocks(lines)
    has_front_matter = lines[0].strip() == "---"
    if has_front_matter and not any(LINE_OF_FIGURES.search(block.text) for block in fenced):
        front_matter, _, _ = "\n".join(lines[1:]).partition("\n---")
        block = YamlText(first_line=2, text=front_matter)
        could_be_another = name_in(block) or not has_one_in_words
        has_figures = could_be_another and LINE_OF_FIGURES.search(front_matter)
        if has_figures or MARKED_AS_STAT_BLOCK.search(front_matter):
            return [block]
    return fenced


def name_in(block: YamlText) -> str:
    """Return the name that some YAML gives, if any, without parsing it."""
    found = re.search("(?mi)^name:(.*)", block.text)
    return found[1].strip(" \"'") if found else ""


def without_front_matter(note: str) -> str:
    """Return a note with blank lines in place of its front matter."""
    end = note.find("\n---", 3) if note.startswith("---\n") else -1
    if end < 0 or not re.match(r"---\n[\w-]+:", note):
        return note
    return "\n" * note.count("\n", 0, end) + note[end:]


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
    text = MARKDOWN_LINK.sub(r"\1", LINK.sub(r"\1", without_comments(text, COMMENT_IN_YAML)))
    try:
        _check_depth_and_tags(text)
        value = yaml.load(text, LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        advice = "Check its indents, and put quotes around any text that has a colon"
        if re.search("flow|quoted", getattr(error, "context", None) or ""):
            mark = getattr(error, "context_mark", None)
            advice = "Check that each bracket and quote that opens there is closed"
        where = f" at line {first_line + mark.line}" if mark else ""
        raise Refusal(f"is not YAML{where}. {advice}.") from None
    refuse_if_too_large(value)
    return value


def read(entry: object, note_name: str) -> Block:
    """Return the block of one stat block's table. `note_name` is for one that has no name."""
    if not isinstance(entry, dict):
        raise Refusal("is not a stat block.")
    values = with_snake_case_keys(entry)
    bases = [strip_markup(as_text(values.pop(key))) for key in KEYS_OF_A_BASE if key in values]
    guesses: list[str] = []
    if FIFTH_EDITION_LAYOUT.search(as_text(values.get("layout", "5e"))):
        _spell_out_scores(values, guesses)
    # `actions+` adds to the list of the monster that it starts from, and `actions-` takes away.
    changes = {
        key: values.pop(key)
        for key in list(values)
        if key.rstrip("+-~") in SECTION_TITLES and key[-1] in "+-~"
    }
    spells = values.pop("spells", None)
    block = make_block(values)
    block.guesses += guesses
    block.base = next(filter(None, bases), "")
    for key, passages in changes.items():
        title = SECTION_TITLES[key.rstrip("+-~")]
        if key.endswith("-"):
            block.removed += [as_text(name_of(each)) for each in as_list(passages)]
            continue
        if title not in block.sections:
            block.added_to.add(title)
        block.sections.setdefault(title, []).extend(read_passages(passages, title))
    if spells:
        if TRAITS not in block.sections:
            block.added_to.add(TRAITS)
        block.sections.setdefault(TRAITS, []).append(_spellcasting(spells))
    if not (block.name or block.is_a_pointer):
        _name_after_its_note(block, note_name)
    return block


def _spell_out_scores(values: Raw, guesses: list[str]) -> None:
    scores = [as_number(score) for score in as_list(values.get("stats"))]
    if len(scores) == len(ABILITIES) and min(scores) > 0:
        values.update(zip(ABILITIES, values.pop("stats"), strict=True))
    elif scores and len(scores) != len(ABILITIES):
        guesses.append(f"Its stats are {len(scores)} figures and not 6, so they are only text.")
    if "modifier" in values:
        values["initiative"] = values.pop("modifier")


def _spellcasting(spells: object) -> Passage:
    """Return the lines under `spells` as one passage. Each is words, or a heading with its list."""
    lines = []
    for line in as_list(spells):
        if isinstance(line, dict):
            lines += [f"{heading}: {as_text(names)}" for heading, names in line.items()]
        else:
            lines.append(as_text(line))
    return Passage("Spellcasting", "\n".join(lines))


def _name_after_its_note(block: Block, note_name: str) -> None:
    """Name a block that has no name, so that it does not take the place of one that it changes."""
    is_apt = block.base.lower() in note_name.lower()
    block.values["name"] = note_name if is_apt else f"{block.base} ({note_name})"
    block.guesses.append("It has no name, so it is named after its note.")
