"""From a command to its events. Nothing here changes the fight that it is given."""

from collections.abc import Callable
from functools import cache

from affray_rules.commands import conditions, flow, health, overrule, roster
from affray_rules.engine.game import Game
from affray_rules.engine.table import Table
from affray_rules.engine.turns import settle
from affray_rules.errors import Refusal
from affray_rules.language.command import Command, parse
from affray_rules.language.library import Library

Deed = Callable[[Table], None]
"""What a step does at the table."""

COMMON = (
    *flow.COMMANDS,
    *health.COMMANDS,
    *conditions.COMMANDS,
    *roster.COMMANDS,
    *overrule.COMMANDS,
)


@cache
def commands_of(game: Game) -> dict[str, Command]:
    return {command.name: command for command in (*COMMON, *game.commands)}


def deed_of(text: str, library: Library) -> Deed:
    def deed(table: Table) -> None:
        call = parse(text, commands_of(table.fight.game), table.fight, library)
        call.command.run(table, *call.arguments())

    return deed


def decide(table: Table, deed: Deed) -> None:
    deed(table)
    if not table.events:
        raise Refusal("That would change nothing.")
    settle(table)
