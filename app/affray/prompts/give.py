"""An order for someone other than the active combatant, or for all copies of a monster."""

from collections.abc import Callable, Mapping
from functools import partial

from affray.prompts.prompt import KeyChoice, Prompt
from affray.prompts.slots import PartialCommand
from affray.prompts.who import WhoPrompt
from affray_rules.engine.fight import Combatant
from affray_rules.language.command import Command
from affray_rules.language.slots import Who
from affray_rules.text import Line, accent, dim, line, listed, strong


class GivePrompt(WhoPrompt):
    def __init__(
        self,
        so_far: PartialCommand,
        orders: Mapping[str, Command],
        begin: Callable[[Command, list[Combatant]], Prompt | None],
    ) -> None:
        any_order = next(iter(orders.values()))
        super().__init__(so_far, so_far.session.parse(any_order.name), Who("who"))
        self.question = line(accent("Give an order to › "))
        self._orders, self._begin = orders, begin

    def go_on(self, people: list[Combatant]) -> Prompt:
        ways = {
            key: (order.name, partial(self._begin, order, people))
            for key, order in self._orders.items()
            if key
        }
        question = line(
            accent("Which order for "), strong(listed(c.name for c in people)), accent("?")
        )
        choice = KeyChoice(question, ways)
        choice.marked = tuple(one.tag for one in people)
        return choice

    def context(self) -> list[Line]:
        return [line(dim("A tag picks one, and its capital picks all their copies."))]
