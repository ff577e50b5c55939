"""Who is standing and who is set on whom, kept up to date so that no beat looks at everyone."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from typing import Generic

from affray_rules.engine.fight import C, Fight

CHOOSING_A_FOE = "Each keeps to one foe, then turns on an attacker or on whoever has the fewest."
"""`foes_of`, as a forecast says it."""
Rank = tuple[bool, int, int, str]
"""Whether they are hidden, how many foes are on them, their place in the list, and their tag."""


class Census(Generic[C]):
    def __init__(self, fight: Fight[C]) -> None:
        self._everyone = fight.everyone
        self._place = {
            tag: n for n, tag in enumerate(dict.fromkeys((*fight.lineup, *fight.everyone)))
        }
        self._side = {tag: one.side for tag, one in fight.everyone.items()}
        self.standing: dict[str, set[str]] = {side: set() for side in self._side.values()}
        self._dying, self._with_conditions = set[str](), set[str]()
        self._aims: dict[str, str] = {}
        self._foes_on, self._friends_on = (
            defaultdict[str, set[str]](set),
            defaultdict[str, set[str]](set),
        )
        self._ranks: dict[str, list[Rank]] = {}  # A heap for each side. Stale entries are skipped.
        for tag, one in fight.everyone.items():
            if one.conditions or not one.gone:
                self.count(tag)

    def count(self, tag: str) -> None:
        """Take in whatever has changed about this combatant."""
        one, standing = self._everyone[tag], self.standing[self._side[tag]]
        is_up, was_up = one.standing, tag in standing
        (standing.add if is_up else standing.discard)(tag)
        (self._with_conditions.add if one.conditions else self._with_conditions.discard)(tag)
        (self._dying.add if one.status == "dying" and one.present else self._dying.discard)(tag)
        old, new = self._aims.get(tag, ""), one.order.aimed_at if is_up and one.order else ""
        if old != new:
            self._aims[tag] = new
            for target in filter(None, (old, new)):
                on = self._friends_on if self._side[target] == self._side[tag] else self._foes_on
                on[target] ^= {tag}
                self._rank_again(target)
        if is_up and not was_up:
            self._rank_again(tag)

    def _rank(self, tag: str) -> Rank:
        return self._everyone[tag].sheet.hidden, len(self._foes_on[tag]), self._place[tag], tag

    def _rank_again(self, tag: str) -> None:
        if self._side[tag] in self._ranks:
            heappush(self._ranks[self._side[tag]], self._rank(tag))

    def _least_engaged(self, side: str) -> Rank:
        standing = self.standing[side]
        if side not in self._ranks:
            self._ranks[side] = list(map(self._rank, standing))
            heapify(self._ranks[side])
        heap = self._ranks[side]
        while heap[0][-1] not in standing or heap[0] != self._rank(heap[0][-1]):
            heappop(heap)
        return heap[0]

    def _in_order(self, tags: set[str]) -> list[C]:
        return [self._everyone[tag] for tag in sorted(tags, key=self._place.__getitem__)]

    def sides_standing(self) -> list[str]:
        return [side for side, tags in self.standing.items() if tags]

    def dying(self) -> list[C]:
        return self._in_order(self._dying) if self._dying else []

    def with_conditions(self) -> list[C]:
        return self._in_order(self._with_conditions) if self._with_conditions else []

    def friends_of(self, one: C) -> list[C]:
        """Those standing on their side, themselves included."""
        return self._in_order(self.standing[one.side])

    def is_tended(self, patient: C, besides: C) -> bool:
        """Whether some other friend's order is aimed at them."""
        return bool(self._friends_on[patient.tag] - {besides.tag})

    def foes_of(self, one: C) -> Iterator[C]:
        """Those standing, in the order that they would take them on. Some come more than once.

        First comes the one that they are on, then anyone who is attacking them, then the rest from
        the least engaged up, with the hidden last.
        """
        ours, aim = self._side[one.tag], one.order.target if one.order else ""
        if aim and self._side[aim] != ours and aim in self.standing[self._side[aim]]:
            yield self._everyone[aim]
        for foe in self._in_order(self._foes_on[one.tag]):
            if foe.order and foe.order.target and not foe.sheet.hidden:
                yield foe
        if hostile := [side for side in self.sides_standing() if side != ours]:
            yield self._everyone[min(map(self._least_engaged, hostile))[-1]]
        for *_, tag in sorted(self._rank(tag) for side in hostile for tag in self.standing[side]):
            yield self._everyone[tag]


def census(fight: Fight[C]) -> Census[C]:
    memo = fight.memo
    if memo.census is None:
        memo.census = Census(fight)
        memo.uncounted.clear()
    counted: Census[C] = memo.census
    while memo.uncounted:
        counted.count(memo.uncounted.pop())
    return counted
