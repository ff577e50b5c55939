"""Commands that give a plain order."""

from collections.abc import Callable, Sequence
from typing import Any

from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import C, Combatant, Fight, Order, S
from affray_rules.engine.orders import give
from affray_rules.language.command import Command
from affray_rules.language.slots import Slot, Who
from affray_rules.text import Line

ACTIVE = Who("who", many=True, by_key="active")


def order_command(
    verb: str,
    about: str,
    slots: Sequence[Slot],
    odds_of: Callable[[Fight[C, S], C, Order], Line],
) -> Command:
    """Make the command that gives the order `verb`, to the active combatant or to those named.

    `slots` read the order's target and then its detail, as far as it has them.
    """

    def make_order(target: Combatant | None = None, detail: str = "") -> Order:
        return Order(verb=verb, target=target.tag if target else "", area=detail)

    def run(draft: Draft, people: list[Combatant], *details: Any) -> None:
        for one in people:
            give(draft, one, make_order(*details))

    def odds(fight: Fight[C, S], people: list[C], *details: Any) -> Line:
        return odds_of(fight, people[0], make_order(*details))

    return Command(verb, (ACTIVE, *slots), run, about, "Orders", odds)
