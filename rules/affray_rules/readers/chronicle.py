"""A party across its fights: each member's totals and best moments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from affray_rules.engine.fight import Combatant, Names
from affray_rules.engine.history import History
from affray_rules.readers.account import OPEN_TALLIES, Account, account_of

Feat = Literal["hardest blow", "most felled", "worst wound", "closest call"]
FEATS: tuple[Feat, ...] = ("hardest blow", "most felled", "worst wound", "closest call")


class Moment(NamedTuple):
    feat: Feat
    fight: int  # Its place among the fights.
    amount: int
    other: str = ""  # The tag, in that fight, of whoever gave or took the blow.
    full: int = 1  # The full health, of which a close call left `amount`.

    @property
    def merit(self) -> Fraction:
        return Fraction(self.amount, -self.full if self.feat == "closest call" else 1)


@dataclass(eq=False)
class Career:
    member: str
    name: str  # Their latest.
    former: bool = False
    tags: dict[int, str] = field(default_factory=dict)  # By the place of each fight.
    totals: Counter[str] = field(default_factory=Counter)
    best: list[Moment] = field(default_factory=list)


class Totals(NamedTuple):
    headings: list[str]  # The first is "name".
    rows: list[list[str]]  # One for each member, with a cell under each heading.


class Chronicle(NamedTuple):
    accounts: list[Account]
    careers: list[Career]
    totals: Totals


def _career_of(one: Combatant, place: int, careers: list[Career]) -> Career:
    """Find or begin it. A newcomer can take a renamed member's old name, and is someone else."""
    same = [c for c in careers if c.member == one.member and place not in c.tags]
    if not same:
        careers.append(Career(one.member, one.name))
        return careers[-1]
    return next((career for career in same if career.name == one.name), same[0])


def _moments(account: Account, place: int, tag: str, players: bool) -> Iterator[Moment]:
    if felled := account.felled_by(tag):
        yield Moment("most felled", place, felled)
    for blow in account.blows:
        # The players are never told how much a foe lost.
        if blow.by == tag and not players and not account.names[blow.who].player:
            yield Moment("hardest blow", place, blow.amount, blow.who)
        if blow.who == tag:
            yield Moment("worst wound", place, blow.amount, blow.by)
            if account.people[tag].status != "dead" and 2 * blow.left <= blow.full:
                yield Moment("closest call", place, blow.left, full=blow.full)


def _best(moments: list[Moment]) -> list[Moment]:
    """The first to reach each record keeps it."""
    by_feat = ([moment for moment in moments if moment.feat == feat] for feat in FEATS)
    return [max(some, key=lambda moment: moment.merit) for some in by_feat if some]


def chronicle_of(histories: Sequence[History], players: bool) -> Chronicle:
    """Follow the player characters through these fights, which come oldest first."""
    accounts = [account_of(history, players) for history in histories]
    careers: list[Career] = []
    for place, account in enumerate(accounts):
        for tag, one in account.people.items():
            if not one.sheet.player:
                continue
            career = _career_of(one, place, careers)
            career.name, career.former, career.tags[place] = one.name, one.dismissed, tag
            career.totals.update(account.tallies[tag])
            career.totals.update(fights=int(tag in account.fought), felled=account.felled_by(tag))
            career.best = _best([*career.best, *_moments(account, place, tag, players)])
    # Former members are carried on for the record, and may have fought in none of these.
    careers = [career for career in careers if career.totals["fights"] or not career.former]
    for place, account in enumerate(accounts):
        latest = {career.tags[place]: career.name for career in careers if place in career.tags}
        account.names = Names(
            {tag: r._replace(name=latest.get(tag, r.name)) for tag, r in account.names.items()}
        )
    every = dict.fromkeys(
        column for each in histories for column in each.game.reports.summary_columns
    )
    columns = [column for column in every if not players or column.tally in OPEN_TALLIES]
    headings = ["name", "fights", "felled", *(column.heading for column in columns)]
    rows = [
        [c.name, str(c.totals["fights"]), str(c.totals["felled"])]
        + [column.cell(c.totals) for column in columns]
        for c in careers
    ]
    return Chronicle(accounts, careers, Totals(headings, rows))


def totals(histories: Sequence[History]) -> Totals:
    """Add up each member's figures, for the GM, over fights that come oldest first."""
    return chronicle_of(histories, players=False).totals
