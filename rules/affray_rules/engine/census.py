"""Who is standing and who is set on whom, kept up to date so that no beat looks at everyone."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Final, Generic

from affray_rules.engine.fight import C, Fight

CHOOSING_A_FOE = "Each keeps to one foe, then turns on an attacker or on whoever has the fewest."
"""What `Census.foes_of` does, in the words of a forecast's list of tactics."""
Rank = tuple[bool, int, int, str]
"""How good a target someone is, the lowest being best. It is a bare tuple for the sake of speed.

It holds whether they are hidden, how many foes are on them, their place in the list, and their tag.
"""
TAG: Final = 3
"""The index of the tag in a `Rank`."""


class Census(Generic[C]):
    """An index of one fight's combatants. `census` returns the one that is up to date."""

    def __init__(self, fight: Fight[C]) -> None:
        self._everyone = fight.everyone
        tags = dict.fromkeys((*fight.lineup, *fight.everyone))  # Those who left come last.
        self._place = {tag: place for place, tag in enumerate(tags)}
        self._side = {tag: one.side for tag, one in fight.everyone.items()}
        self.standing: dict[str, set[str]] = {side: set() for side in self._side.values()}
        self._dying: set[str] = set()
        self._with_conditions: set[str] = set()
        self._aims: dict[str, str] = {}  # Whom each one's order is aimed at.
        # For each tag, the foes and the friends whose orders are aimed at it.
        self._foes_on: defaultdict[str, set[str]] = defaultdict(set)
        self._friends_on: defaultdict[str, set[str]] = defaultdict(set)
        self._ranks: dict[str, list[Rank]] = {}  # A heap for each side. Stale entries are skipped.
        for tag, one in fight.everyone.items():
            if one.conditions or not one.gone:
                self.recount(tag)

    def recount(self, tag: str) -> None:
        """Bring the index up to date with whatever has changed about this combatant."""
        one = self._everyone[tag]
        standing = self.standing[self._side[tag]]
        is_up = one.standing
        if not is_up:
            standing.discard(tag)
        elif tag not in standing:
            standing.add(tag)
            self._rank_again(tag)

        if one.conditions:
            self._with_conditions.add(tag)
        else:
            self._with_conditions.discard(tag)

        if one.status == "dying" and one.present:
            self._dying.add(tag)
        else:
            self._dying.discard(tag)

        old_aim = self._aims.get(tag, "")
        new_aim = one.order.aimed_at if is_up and one.order else ""
        if old_aim != new_aim:
            self._change_aim(tag, old_aim, new_aim)

    def _change_aim(self, tag: str, old: str, new: str) -> None:
        """Note that this combatant has left their `old` target for a `new` one, or for none."""
        self._aims[tag] = new
        side = self._side[tag]
        if old:
            aiming_at = self._friends_on if self._side[old] == side else self._foes_on
            aiming_at[old].discard(tag)
            self._rank_again(old)
        if new:
            aiming_at = self._friends_on if self._side[new] == side else self._foes_on
            aiming_at[new].add(tag)
            self._rank_again(new)

    def _rank(self, tag: str) -> Rank:
        return self._everyone[tag].sheet.hidden, len(self._foes_on[tag]), self._place[tag], tag

    def _rank_again(self, tag: str) -> None:
        """Add a combatant's present rank to their side's heap, if it has one yet."""
        if self._side[tag] in self._ranks:
            heappush(self._ranks[self._side[tag]], self._rank(tag))

    def _least_engaged(self, side: str) -> Rank:
        """Return the lowest rank among those who are standing on this side."""
        standing = self.standing[side]
        if side not in self._ranks:
            self._ranks[side] = list(map(self._rank, standing))
            heapify(self._ranks[side])
        heap = self._ranks[side]
        while heap[0][TAG] not in standing or heap[0] != self._rank(heap[0][TAG]):
            heappop(heap)
        return heap[0]

    def _in_order(self, tags: set[str]) -> list[C]:
        """Return the combatants with these tags, in the order of the line-up."""
        return [self._everyone[tag] for tag in sorted(tags, key=self._place.__getitem__)]

    def sides_standing(self) -> list[str]:
        return [side for side, tags in self.standing.items() if tags]

    def dying(self) -> list[C]:
        return self._in_order(self._dying) if self._dying else []

    def with_conditions(self) -> list[C]:
        return self._in_order(self._with_conditions) if self._with_conditions else []

    def friends_of(self, one: C) -> list[C]:
        """Return those who are standing on their side, themselves included."""
        return self._in_order(self.standing[one.side])

    def is_tended(self, patient: C, besides: C) -> bool:
        """Say whether the order of any friend, other than `besides`, is aimed at the patient."""
        return bool(self._friends_on[patient.tag] - {besides.tag})

    def foes_of(self, one: C) -> Iterator[C]:
        """Yield their standing foes, in the order in which they would take them on.

        First comes the one that they are on, then anyone who is attacking them, then the rest from
        the least engaged up, with the hidden last. A foe can come more than once.
        """
        own_side = self._side[one.tag]
        aim = one.order.target if one.order else ""
        if aim and self._side[aim] != own_side and aim in self.standing[self._side[aim]]:
            yield self._everyone[aim]
        for foe in self._in_order(self._foes_on[one.tag]):
            if foe.order and foe.order.target and not foe.sheet.hidden:
                yield foe
        hostile = [side for side, tags in self.standing.items() if tags and side != own_side]
        if hostile:  # The first is usually taken, and the heaps give it without a sort.
            yield self._everyone[min(map(self._least_engaged, hostile))[TAG]]
        for rank in sorted(self._rank(tag) for side in hostile for tag in self.standing[side]):
            yield self._everyone[rank[TAG]]


def census(fight: Fight[C]) -> Census[C]:
    """Return the fight's census, after recounting anyone whom an event has changed."""
    memo = fight.memo
    if memo.census is None:
        memo.census = Census(fight)
        memo.uncounted.clear()
    index: Census[C] = memo.census
    while memo.uncounted:
        index.recount(memo.uncounted.pop())
    return index
