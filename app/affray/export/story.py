"""The sentences of a party's chronicle: a paragraph for a fight, and a line for each deed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from affray_rules.engine.events.action import StatusChanged
from affray_rules.readers.account import DOWN, Account, TurningPoint
from affray_rules.readers.deeds import PART_WITH, Happening, gather
from affray_rules.readers.interludes import Interlude, run_together
from affray_rules.readers.players.sentences import name_people
from affray_rules.readers.summary import GRAVEST_FIRST
from affray_rules.text import counted, listed, plain, with_count

MOST_TURNING_POINTS = 6
OUT_OF_THE_FIGHT = "†»+z"  # The signs of the turning points that put someone out of the fight.
IRREGULAR_VERBS = {"reach": "reaches", "now have": "now has", PART_WITH: "parts with"}


def _list_in_full(words: Iterable[str]) -> str:
    """Join words with commas and an "and", however many there are."""
    every_word = list(words)
    return listed(every_word, most=len(every_word))


def _join_clauses(clauses: Sequence[str]) -> str:
    """Join clauses as a list. If any is a list itself, a comma goes before the last "and" too."""
    *first, last = clauses
    if first and any(" and " in clause for clause in clauses):
        return f"{', '.join(first)}, and {last}"
    return _list_in_full(clauses)


def _tell_line_up(account: Account, players: bool) -> str:
    """Say who faced whom at the outset, or return an empty string if nobody fought."""
    tags = [tag for tag in account.fought if tag not in account.arrivals]
    people = [account.people[tag] for tag in tags]
    if not people:
        return ""
    if players:  # They are not told who is on which side.
        party = [one.tag for one in people if one.sheet.player]
        verb = "meet"
    else:
        party_sides = {one.side for one in people if one.sheet.player}
        party = [one.tag for one in people if one.side in party_sides]
        verb = "face"
    others = [tag for tag in tags if tag not in party]
    if not party or not others:
        return f"On the field: {name_people(account.names, tags)}."
    if len(party) == 1:
        verb += "s"
    return f"{name_people(account.names, party)} {verb} {name_people(account.names, others)}."


def _tell_ambush(account: Account) -> str:
    """Say who was surprised, or return an empty string if nobody was."""
    tags = [tag for tag in account.fought if tag in account.surprised]
    if not tags:
        return ""
    return f"{name_people(account.names, tags)} {'is' if len(tags) == 1 else 'are'} surprised."


def _describe_arrivals(account: Account, number: int) -> Iterator[str]:
    """Yield a clause for those who arrived in a round, if any did."""
    if tags := [tag for tag in account.fought if account.arrivals.get(tag) == number]:
        yield f"{name_people(account.names, tags)} {'arrives' if len(tags) == 1 else 'arrive'}"


def _describe_turning_point(account: Account, point: TurningPoint) -> tuple[str, str]:
    """Return a clause in two parts, such as "Ari kills" and "Orc". The second may be empty."""
    event = point.event
    names = account.names
    if isinstance(event, StatusChanged) and point.by:
        verb = "kills" if event.status == "dead" else "fells"
        return f"{names(point.by)} {verb}", names(event.who)
    if isinstance(event, StatusChanged) and event.status == "dead":
        return f"{names(event.who)} dies", ""
    if isinstance(event, StatusChanged):
        event = event.replace(why="")
    return plain(event.tell(names)), ""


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


def _tell_rounds(account: Account) -> Iterator[str]:
    """Yield a sentence for each round that has an arrival or a turning point worth telling."""
    chosen = _choose_turning_points(account)
    rounds = {point.round for point in chosen}
    rounds.update(account.arrivals[tag] for tag in account.fought if tag in account.arrivals)
    for number in sorted(rounds):
        when = f"In round {number}" if number else "Before the fight"
        points = (point for point in chosen if point.round == number)
        halves = (_describe_turning_point(account, point) for point in points)
        clauses = list(_describe_arrivals(account, number))
        clauses += [
            f"{start} {_list_in_full(victim for _, victim in alike if victim)}".strip()
            for start, alike in groupby(halves, lambda half: half[0])
        ]
        yield f"{when}, {_join_clauses(clauses)}."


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
            yield f"{status.capitalize()}: {name_people(account.names, tags)}."


def tell_story(account: Account, players: bool) -> str:
    """Return a paragraph that says who fought, what turned the fight, and how it ended."""
    sentences = [
        _tell_line_up(account, players),
        _tell_ambush(account),
        *_tell_rounds(account),
        *_tell_ending(account),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _for_one_person(verb: str) -> str:
    """Return the form of a verb that goes with one name, such as "learns" for "learn"."""
    return IRREGULAR_VERBS.get(verb, f"{verb}s")


def _tell_happening(happening: Happening) -> str:
    """Return a sentence such as "Ari gets rope and Dagger, and reaches level 2"."""
    who, deeds, together = happening
    clauses = []
    for verb, objects in deeds:
        things = (with_count(name, count) for name, count in Counter(objects).items())
        clauses.append(f"{verb if len(who) > 1 else _for_one_person(verb)} {_list_in_full(things)}")
    each = " each" if len(who) > 1 and not together else ""
    return f"{_list_in_full(who)}{each} {_join_clauses(clauses)}."


def list_gains(account: Account) -> list[str]:
    """Return a sentence for each who gained by the fight, or for several who gained the same."""
    deeds = {account.names(tag): gains for tag, gains in account.gains.items()}
    return [_tell_happening(happening) for happening in gather(deeds)]


def tell_interlude(interlude: Interlude) -> list[str]:
    """Return a sentence for each thing that happened between two fights."""
    sentences = []
    for entry in run_together(interlude):
        if isinstance(entry, Happening):
            sentences.append(_tell_happening(entry))
        elif entry.slept == 1:
            sentences.append("A night passes.")
        else:
            sentences.append(f"{entry.slept:,} nights pass.")
    return sentences
