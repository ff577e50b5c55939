"""Writing Markdown for a campaign wiki: escaped text, lists, tables, and a fight's report."""

import re
from collections.abc import Iterable, Sequence

from affray.draw.cells import harmless
from affray.export.report import FightReport
from affray_rules.engine.history import LogLine
from affray_rules.text import plain

ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
SPECIAL_CHARACTER = re.compile(
    r"""
    [\\`*_\[\]{}<>#|~$@^%]  # Markup, wherever it stands.
    | &(?=\S)               # The start of an entity.
    | ^[-+=](?=[-+= ])      # The start of a list or a rule.
    | (?<=\d)[.)](?=[ ])    # What follows the number in a numbered list.
    | :(?=\S)               # What a wiki turns into a link or an emoji by itself.
    | (?<=www)\.            # Likewise, a link with no scheme.
    | =(?==)                # The start of ==highlighting==.
    """,
    re.VERBOSE,
)
LEFT_ALIGNED_COLUMNS = ("name", "side", "status", "state")


def _escape_character(found: re.Match[str]) -> str:
    return ENTITIES.get(found[0], "\\" + found[0])


def escape(words: str) -> str:
    """Return Markdown that shows these words as they are, with nothing in them read as markup."""
    return SPECIAL_CHARACTER.sub(_escape_character, harmless(words).strip())


def format_bullets(items: Iterable[str]) -> str:
    """Return a bulleted list, with its items escaped."""
    return "\n".join(f"- {escape(item)}" for item in items)


def format_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table with its cells escaped, and its columns of figures aligned to the right."""
    alignments = ["---" if heading in LEFT_ALIGNED_COLUMNS else "--:" for heading in headings]
    escaped_rows = [[escape(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, alignments, *escaped_rows])


def join_blocks(blocks: Iterable[str]) -> str:
    """Return a whole document, with a blank line between its headings, lists and paragraphs."""
    return "\n\n".join(blocks) + "\n"


def _format_log(lines: Sequence[LogLine]) -> str:
    """Return a log as a nested list. The first line is never indented, as it has no parent."""
    items = []
    for place, log_line in enumerate(lines):
        indent = "  " * log_line.depth if place > 0 else ""
        items.append(f"{indent}- {escape(plain(log_line.words))}")
    return "\n".join(items)


def format_report(report: FightReport) -> str:
    """Return a fight's report as Markdown, which has no charts."""
    blocks = [
        f"# {escape(report.title)}",
        " · ".join(map(escape, report.facts)),
        format_table(report.people.headings, report.people.rows),
    ]
    if report.turning_points:
        blocks += ["## Turning points", format_bullets(report.turning_points)]
    for title, lines in report.rounds:
        blocks += [f"## {title}", _format_log(lines)]
    return join_blocks(blocks)
