"""Whose orders an amendment has changed."""

from collections.abc import Iterable

from affray_rules.engine.event import Event
from affray_rules.engine.events.time import Ordered
from affray_rules.engine.fight import Fight


def orders_in(events: Iterable[Event]) -> dict[str, Ordered]:
    """Return the last order that each was given among some events, by their tag."""
    return {event.who: event for event in events if isinstance(event, Ordered)}


class Redirections:
    """Those who follow the orders that they now have, and not the ones that the table recorded.

    That lasts until the two fights give them the same order again.
    """

    def __init__(self) -> None:
        self.tags: frozenset[str] = frozenset()
        self._ending_with_the_round: set[str] = set()

    def begin(self, events: Iterable[Event]) -> None:
        """Redirect everyone who is given an order in the corrected step, or was in the old one."""
        self.tags = self.tags.union(orders_in(events))

    def note_a_command(self, old: Iterable[Event], new: Iterable[Event]) -> None:
        """Take note of a later command, given its events as they were and as they now are."""
        again = orders_in(new)
        for tag, given in orders_in(old).items():
            if tag in again and again[tag].order != given.order:
                continue  # It builds on the changed one, as a second spell does.
            if given.waits:
                self._ending_with_the_round.add(tag)
            else:
                self.tags -= {tag}

    def note_a_beat(self, then: Fight, now: Fight, events: Iterable[Event]) -> None:
        """Take note of a beat that is about to be played again. `then` is how it first began.

        Where the GM's order had given way to a suggestion, it does so still, unless the correction
        has given another in its place.
        """
        for tag, declared in orders_in(events).items():
            given = then[tag].order
            gave_way = declared.order.suggested and given and not given.suggested
            if (
                gave_way
                and tag in now.everyone
                and not (declared.order.instead_of or now[tag].declared)
            ):
                self.tags -= {tag}

    def note_a_new_round(self) -> None:
        self.tags -= self._ending_with_the_round
        self._ending_with_the_round.clear()
