"""A party's chronicle: its fights retold, with each member's totals and best moments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from affray.export import html, markdown, story
from affray_rules.readers.chronicle import Chronicle, Moment, chronicle_of
from affray_rules.text import counted
from affray_saves.fights.replaying import SavedFight


@dataclass
class Heading:
    kind = "heading"
    level: int
    words: str


@dataclass
class Paragraph:
    kind = "paragraph"
    words: str


@dataclass
class Bullets:
    kind = "bullets"
    items: Sequence[str]


@dataclass
class TotalsTable:
    kind = "table"
    headings: list[str]
    rows: list[list[str]]


ChroniclePart = Heading | Paragraph | Bullets | TotalsTable
"""One piece of a chronicle, in either format. The HTML template tells them apart by `kind`."""


def _retell_fights(
    chronicle: Chronicle, fights: Sequence[SavedFight], players: bool
) -> Iterator[ChroniclePart]:
    """Yield the title, date and story of each fight, and what was gained by it."""
    yield Heading(2, "The fights")
    if not fights:
        yield Paragraph("There are no fights to tell of.")
    for number, (saved, account) in enumerate(zip(fights, chronicle.accounts, strict=True), 1):
        yield Heading(3, f"Fight {number}: {saved.header.title}")
        yield Paragraph(f"{saved.header.local_time:%d %B %Y}".lstrip("0"))
        yield Paragraph(story.tell_story(account, players))
        if gains := story.list_gains(account):
            yield Bullets(gains)


def _list_totals(
    chronicle: Chronicle, missing: Sequence[str], players: bool
) -> Iterator[ChroniclePart]:
    """Yield the table of each member's totals, and say what it leaves out."""
    if chronicle.careers:
        yield Heading(2, "Totals")
        yield TotalsTable(chronicle.totals.headings, chronicle.totals.rows)
        if players:
            yield Paragraph("Only what the players saw is counted.")
    if missing:
        how_many = counted(len(missing), "fight")
        yield Paragraph(f"The totals leave out {how_many} that cannot be found:")
        yield Bullets(missing)


def _describe_moment(moment: Moment, chronicle: Chronicle, fights: Sequence[SavedFight]) -> str:
    """Return a line such as "Hardest blow: 10 to Orc (fight 1, The ford)"."""
    other = chronicle.accounts[moment.fight].names(moment.other) if moment.other else ""
    if moment.feat == "hardest blow":
        detail = f" to {other}"
    elif moment.feat == "worst wound" and other:
        detail = f" from {other}"
    elif moment.feat == "closest call":
        detail = f" of {moment.full} health left"
    else:
        detail = ""
    where = f"fight {moment.fight + 1}, {fights[moment.fight].header.title}"
    return f"{moment.feat.capitalize()}: {moment.amount}{detail} ({where})"


def _list_best_moments(
    chronicle: Chronicle, fights: Sequence[SavedFight]
) -> Iterator[ChroniclePart]:
    """Yield a heading and a list for each member who has any best moments."""
    notable = [career for career in chronicle.careers if career.best]
    if notable:
        yield Heading(2, "Best moments")
    for career in notable:
        yield Heading(3, career.name)
        yield Bullets([_describe_moment(moment, chronicle, fights) for moment in career.best])


def _as_markdown(part: ChroniclePart) -> str:
    match part:
        case Heading(level, words):
            return f"{'#' * level} {markdown.escape(words)}"
        case Paragraph(words):
            return markdown.escape(words)
        case Bullets(items):
            return markdown.format_bullets(items)
        case TotalsTable(headings, rows):
            return markdown.format_table(headings, rows)


def format_chronicle(
    title: str,
    fights: Sequence[SavedFight],
    missing: Sequence[str],
    form: Literal["md", "html"],
    players: bool,
) -> str:
    """Return the chronicle of these fights, which come oldest first.

    `missing` are the titles of fights that cannot be found. With `players`, it tells only what
    the players saw.
    """
    chronicle = chronicle_of([saved.history for saved in fights], players)
    parts = [
        Heading(1, title),
        *_retell_fights(chronicle, fights, players),
        *_list_totals(chronicle, missing, players),
        *_list_best_moments(chronicle, fights),
    ]
    if form == "html":
        return html.render_page("chronicle.html", title, parts=parts)
    return markdown.join_blocks(map(_as_markdown, parts))
