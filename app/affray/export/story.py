"""Retelling one fight in a paragraph, for a party's chronicle."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.naming import kind_of
from affray_rules.readers.account import DOWN, Account, TurningPoint
from affray_rules.readers.summary import GRAVEST_FIRST
from affray_rules.text import counted, listed, plain

MOST_TURNING_POINTS = 6
OUT_OF_THE_FIGHT = "†»+z"  # The signs of the turning points that put someone out of the fight.


def _list_in_full(words: Iterable[str]) -> str:
    """Join words with commas and an "and", however many there are."""
    every_word = list(words)
    return listed(every_word, most=len(every_word))


def _name_people(account: Account, tags: Sequence[str]) -> str:
    """Name the player characters and then the rest, counting the copies of a foe together."""
    roles = [account.names[tag] for tag in tags]
    player_names = [role.name for role in roles if role.player]
    other_names = [role.name for role in roles if not role.player]
    copies = Counter(kind_of(name) for name in other_names)
    labels = []
    for name in other_names:
        kind = kind_of(name)
        labels.append(f"{kind} ×{copies[kind]}" if copies[kind] > 1 else name)
    return _list_in_full([*player_names, *dict.fromkeys(labels)])


def _tell_line_up(account: Account, players: bool) -> str:
    """Say who fought whom, or return an empty string if nobody fought."""
    people = [account.people[tag] for tag in account.fought]
    if not people:
        return ""
    if players:  # They are not told who is on which side.
        party = [one.tag for one in people if one.sheet.player]
        verb = "meet"
    else:
        party_sides = {one.side for one in people if one.sheet.player}
        party = [one.tag for one in people if one.side in party_sides]
        verb = "face"
    others = [tag for tag in account.fought if tag not in party]
    if not party or not others:
        return f"On the field: {_name_people(account, account.fought)}."
    if len(party) == 1:
        verb += "s"
    return f"{_name_people(account, party)} {verb} {_name_people(account, others)}."


def _describe_turning_point(account: Account, point: TurningPoint) -> str:
    """Return a clause such as "Ari kills Orc"."""
    event = point.event
    names = account.names
    if isinstance(event, StatusChanged) and point.by:
        verb = "kills" if event.status == "dead" else "fells"
        return f"{names(point.by)} {verb} {names(event.who)}"
    if isinstance(event, StatusChanged) and event.status == "dead":
        return f"{names(event.who)} dies"
    if players_words := event.tell_players(names):
        return players_words
    return plain(event.tell(names))


def _choose_turning_points(account: Account) -> list[TurningPoint]:
    """Return the gravest few in the order in which they happened, preferring the party's own."""
    points = account.turning_points

    def rank(place: int) -> tuple[bool, int, bool]:
        """Return a key by which the point that is most worth telling sorts first."""
        event = points[place].event
        sign = event.turning_point()
        concerns_party = any(account.names[tag].player for tag in event.concerns())
        loses_a_member = concerns_party and sign in OUT_OF_THE_FIGHT
        return not loses_a_member, GRAVEST_FIRST.find(sign), not concerns_party

    gravest_places = sorted(range(len(points)), key=rank)[:MOST_TURNING_POINTS]
    return [points[place] for place in sorted(gravest_places)]


def _tell_turning_points(account: Account) -> Iterator[str]:
    """Yield a sentence for each round that has a turning point worth telling."""
    for number, points in groupby(_choose_turning_points(account), lambda point: point.round):
        when = f"In round {number}" if number else "Before the fight"
        clauses = [_describe_turning_point(account, point) for point in points]
        yield f"{when}, {_list_in_full(clauses)}."


def _tell_ending(account: Account) -> Iterator[str]:
    """Yield sentences that say how long it lasted, how it came out, and who fell or fled."""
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
            yield f"{status.capitalize()}: {_name_people(account, tags)}."


def tell_story(account: Account, players: bool) -> str:
    """Return a paragraph that says who fought, what turned the fight, and how it ended."""
    sentences = [
        _tell_line_up(account, players),
        *_tell_turning_points(account),
        *_tell_ending(account),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def list_gains(account: Account) -> list[str]:
    """Return a line for each who gained by the fight, such as "Ari gains: XP 0 → 20"."""
    lines = []
    for tag, gains in account.gains.items():
        changes = ", ".join(f"{name} {before:,} → {after:,}" for name, before, after in gains)
        lines.append(f"{account.names(tag)} gains: {changes}")
    return lines
