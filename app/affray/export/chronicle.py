"""A party's fights retold, with each member's totals and best moments."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from affray.export import html, markdown
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.naming import kind_of
from affray_rules.readers.account import DOWN, Account, TurningPoint
from affray_rules.readers.chronicle import Chronicle, Moment, Totals, chronicle_of
from affray_rules.readers.summary import GRAVEST_FIRST
from affray_rules.text import counted, listed, plain
from affray_saves.fights.replaying import Saved

MOST_TURNING_POINTS = 6
OUT_OF_THE_FIGHT = "†»+z"


class Heading(NamedTuple):
    level: int
    words: str


Block = Heading | Totals | list[str] | str
"""A list has bullets, and a string is a paragraph."""


def _all(words: Iterable[str]) -> str:
    every = list(words)
    return listed(every, most=len(every))


def _crowd(account: Account, tags: Sequence[str]) -> str:
    """Name people, counting the copies of a foe together."""
    roles = [account.names[tag] for tag in tags]
    copies = Counter(kind_of(role.name) for role in roles if not role.player)
    others = (
        f"{kind} ×{copies[kind]}" if copies[kind := kind_of(role.name)] > 1 else role.name
        for role in roles
        if not role.player
    )
    return _all([*(role.name for role in roles if role.player), *dict.fromkeys(others)])


def _line_up(account: Account, players: bool) -> str:
    people = [account.people[tag] for tag in account.fought]
    sides = {one.side for one in people if one.sheet.player}
    # The players are not told who is on which side.
    ours = [c.tag for c in people if c.sheet.player or (c.side in sides and not players)]
    theirs = [tag for tag in account.fought if tag not in ours]
    if not (ours and theirs):
        return f"On the field: {_crowd(account, account.fought)}." if people else ""
    verb = ("meet" if players else "face") + "s" * (len(ours) == 1)
    return f"{_crowd(account, ours)} {verb} {_crowd(account, theirs)}."


def _happening(account: Account, point: TurningPoint) -> str:
    event, names = point.event, account.names
    if isinstance(event, StatusChanged) and point.by:
        verb = "kills" if event.status == "dead" else "fells"
        return f"{names(point.by)} {verb} {names(event.who)}"
    if isinstance(event, StatusChanged) and event.status == "dead":
        return f"{names(event.who)} dies"
    return event.tell_players(names) or plain(event.tell(names))


def _turning_points(account: Account) -> Iterator[str]:
    """Tell the gravest few in order, preferring what befell the party."""
    points = account.turning_points

    def rank(place: int) -> tuple[bool, int, bool]:
        event = points[place].event
        sign, ours = event.turning_point(), any(account.names[t].player for t in event.concerns())
        return not (ours and sign in OUT_OF_THE_FIGHT), GRAVEST_FIRST.find(sign), not ours

    chosen = sorted(sorted(range(len(points)), key=rank)[:MOST_TURNING_POINTS])
    for number, some in groupby((points[place] for place in chosen), lambda point: point.round):
        when = f"In round {number}" if number else "Before the fight"
        yield f"{when}, {_all(_happening(account, point) for point in some)}."


def _ending(account: Account) -> Iterator[str]:
    if not account.rounds:
        yield "No round was fought."
    elif account.over:
        yield f"It ends after {counted(account.rounds, 'round')}."
    else:
        yield f"It is still undecided in round {account.rounds}."
    if account.verdict:
        yield f"{account.verdict.rstrip('.')}."
    for status in (*DOWN, "fled"):
        if tags := [tag for tag in account.fought if account.statuses.get(tag) == status]:
            yield f"{status.capitalize()}: {_crowd(account, tags)}."


def _story(account: Account, players: bool) -> list[Block]:
    sentences = [_line_up(account, players), *_turning_points(account), *_ending(account)]
    gains = [
        f"{account.names(tag)} gains: "
        + ", ".join(f"{name} {was:,} → {now:,}" for name, was, now in risen)
        for tag, risen in account.gains.items()
    ]
    return [" ".join(filter(None, sentences)), gains]


def _moment(moment: Moment, chronicle: Chronicle, titles: Sequence[str]) -> str:
    other = chronicle.accounts[moment.fight].names(moment.other) if moment.other else ""
    detail = {
        "hardest blow": f" to {other}",
        "worst wound": other and f" from {other}",
        "closest call": f" of {moment.full} health left",
    }.get(moment.feat, "")
    where = f"fight {moment.fight + 1}, {titles[moment.fight]}"
    return f"{moment.feat.capitalize()}: {moment.amount}{detail} ({where})"


def _blocks(fights: Sequence[Saved], missing: Sequence[str], players: bool) -> Iterator[Block]:
    chronicle = chronicle_of([saved.history for saved in fights], players)
    titles = [saved.header.title for saved in fights]
    yield Heading(2, "The fights")
    if not fights:
        yield "There are no fights to tell of."
    for place, (saved, account) in enumerate(zip(fights, chronicle.accounts, strict=True), 1):
        yield Heading(3, f"Fight {place}: {saved.header.title}")
        yield f"{saved.header.local_time:%d %B %Y}".lstrip("0")
        yield from _story(account, players)
    if chronicle.careers:
        yield from (Heading(2, "Totals"), chronicle.totals)
        yield "Only what the players saw is counted." if players else ""
    if missing:
        yield f"The totals leave out {counted(len(missing), 'fight')} that cannot be found:"
        yield list(missing)
    if notable := [career for career in chronicle.careers if career.best]:
        yield Heading(2, "Best moments")
    for career in notable:
        yield Heading(3, career.name)
        yield [_moment(moment, chronicle, titles) for moment in career.best]


def _as_html(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level}>{html.text(block.words)}</h{block.level}>"
    if isinstance(block, Totals):
        return html.table(*block)
    if isinstance(block, str):
        return f"<p>{html.text(block)}</p>"
    return f"<ul>{''.join(f'<li>{html.text(item)}</li>' for item in block)}</ul>"


def _as_markdown(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {markdown.text(block.words)}"
    if isinstance(block, Totals):
        return markdown.table(*block)
    if isinstance(block, str):
        return markdown.text(block)
    return "\n".join(f"- {markdown.text(item)}" for item in block)


def written(
    title: str,
    fights: Sequence[Saved],
    missing: Sequence[str],
    form: Literal["md", "html"],
    players: bool,
) -> str:
    """Write the chronicle of these fights in turn. `missing` are the titles of those lost."""
    blocks = [Heading(1, title), *filter(None, _blocks(fights, missing, players))]
    if form == "html":
        return html.page(title, ["report.css", "chronicle.css"], map(_as_html, blocks))
    return "\n\n".join(map(_as_markdown, blocks)) + "\n"
