"""A recap for a campaign wiki."""

import re
from collections.abc import Iterable, Sequence

from affray.draw.cells import harmless
from affray.export.report import Report
from affray_rules.text import plain

ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Markup, the start of a list, and what wikis turn into links or emoji by themselves.
LIVE = re.compile(
    r"[\\`*_\[\]{}<>#|~$@^%]|&(?=\S)|"
    r"^[-+=](?=[-+= ])|(?<=\d)[.)](?= )|:(?=\S)|(?<=www)\.|=(?==)"
)


def text(words: str) -> str:
    return LIVE.sub(lambda found: ENTITIES.get(found[0], "\\" + found[0]), harmless(words).strip())


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---" if column in ("name", "side", "status", "state") else "--:" for column in heading]
    lines = [heading, rule, *([text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in lines)


def written(report: Report) -> str:
    heading, *rows = report.table
    blocks = [
        f"# {text(report.title)}",
        " · ".join(map(text, report.facts)),
        table(heading, rows),
    ]
    if report.turning_points:
        blocks += ["## Turning points", "\n".join(f"- {text(p)}" for p in report.turning_points)]
    for title, lines in report.rounds:
        items = (
            f"{'  ' * said.depth if place else ''}- {text(plain(said.words))}"
            for place, said in enumerate(lines)
        )
        blocks += [f"## {title}", "\n".join(items)]
    return "\n\n".join(blocks) + "\n"
