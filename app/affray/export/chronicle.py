"""A party's chronicle: its fights, the times between them, and what each member achieved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from affray.export import html, markdown, story
from affray.export.report import format_date
from affray_rules.readers.account import Account
from affray_rules.readers.chronicle import Chronicle, Moment, chronicle_of
from affray_rules.readers.interludes import Interlude, Nights, interludes_of, nights_slept
from affray_rules.readers.players.story import whole_story
from affray_rules.text import counted
from affray_saves.fights.replaying import SavedFight
from affray_saves.party.records import Party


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


def _place_interludes(
    party: Party | None, fights: Sequence[SavedFight], players: bool, evening: bool
) -> list[Interlude]:
    """Return what came before the first of these fights, and then what came after each.

    What followed a fight that cannot be found is joined to what came before it.
    """
    placed: list[Interlude] = [[]]
    for saved in fights:
        nights = nights_slept(saved.history.events_in_effect())
        placed.append([Nights(nights)] if nights else [])
    if party is None:
        return placed
    places = {saved.header.identity: place for place, saved in enumerate(fights, 1)}
    place = 0
    interludes = interludes_of(party.saved.history, players, party.founding_steps)
    for fight, interlude in interludes.items():
        place = places.get(fight, place)
        if evening and fights and place == 0:
            placed[0].clear()  # Only the last of these leads up to the evening.
        placed[place] += interlude
    return placed


def _retell_interlude(heading: str, interlude: Interlude) -> Iterator[ChroniclePart]:
    if interlude:
        yield Heading(3, heading)
        yield Bullets(story.tell_interlude(interlude))


def _title_of(saved: SavedFight, players: bool) -> str:
    """Return a fight's title. For the players it is empty, unless the GM has given them one."""
    return saved.history.now.title if players else saved.header.title


def _retell_rounds(saved: SavedFight, account: Account) -> Iterator[ChroniclePart]:
    """Yield a fight's story as the players' page told it, with an item for each round."""
    rounds = [
        f"Round {number}. {' '.join(map(str, paragraphs))}"
        for number, paragraphs in whole_story(saved.history, account.names).items()
    ]
    if rounds:
        yield Bullets(rounds)


def _retell_story(
    chronicle: Chronicle, fights: Sequence[SavedFight], interludes: list[Interlude], players: bool
) -> Iterator[ChroniclePart]:
    """Yield the title, date, story and gains of each fight, with the interludes in their places."""
    yield Heading(2, "The story")
    if not fights:
        yield Paragraph("There are no fights to tell of.")
    yield from _retell_interlude("Before the first fight", interludes[0])
    for number, (saved, account) in enumerate(zip(fights, chronicle.accounts, strict=True), 1):
        title = _title_of(saved, players)
        yield Heading(3, f"Fight {number}: {title}" if title else f"Fight {number}")
        yield Paragraph(format_date(saved))
        yield Paragraph(story.tell_story(account, players))
        if players:
            yield from _retell_rounds(saved, account)
        if gains := story.list_gains(account):
            yield Bullets(gains)
        heading = "Between fights" if number < len(fights) else "Since the last fight"
        yield from _retell_interlude(heading, interludes[number])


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
        left_out = f"The totals leave out {how_many} that cannot be found"
        if players:
            yield Paragraph(f"{left_out}.")
        else:
            yield Paragraph(f"{left_out}:")
            yield Bullets(missing)


def _describe_moment(moment: Moment, chronicle: Chronicle, titles: Sequence[str]) -> str:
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
    where = ", ".join(filter(None, (f"fight {moment.fight + 1}", titles[moment.fight])))
    return f"{moment.feat.capitalize()}: {moment.amount}{detail} ({where})"


def _list_best_moments(chronicle: Chronicle, titles: Sequence[str]) -> Iterator[ChroniclePart]:
    """Yield a heading and a list for each member who has any best moments."""
    notable = [career for career in chronicle.careers if career.best]
    if notable:
        yield Heading(2, "Best moments")
    for career in notable:
        yield Heading(3, career.name)
        yield Bullets([_describe_moment(moment, chronicle, titles) for moment in career.best])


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
    party: Party | None = None,
    evening: bool = False,
) -> str:
    """Return the chronicle of these fights, which come oldest first.

    `missing` are the titles of fights that cannot be found. With `players`, it tells only what
    the players saw. The `party` has what happened between them, of which an `evening` tells
    nothing from before any earlier fight.
    """
    if players:  # A fight that has not started is only the GM's plan.
        fights = [saved for saved in fights if saved.history.now.round]
    histories = [saved.history for saved in fights]
    chronicle = chronicle_of(histories, players, party.saved.history.now if party else None)
    interludes = _place_interludes(party, fights, players, evening)
    parts = [
        Heading(1, title),
        *_retell_story(chronicle, fights, interludes, players),
        *_list_totals(chronicle, missing, players),
        *_list_best_moments(chronicle, [_title_of(saved, players) for saved in fights]),
    ]
    if form == "html":
        return html.render_page("chronicle.html", title, parts=parts)
    return markdown.join_blocks(map(_as_markdown, parts))
