"""Turning a command into its events. Nothing here changes the fight that it is given."""

from collections.abc import Callable
from functools import cache

from affray_rules.commands import coin, conditions, flow, health, overrule, roster
from affray_rules.engine.draft import Draft
from affray_rules.engine.game import Game
from affray_rules.engine.turns import update_turn
from affray_rules.errors import Refusal
from affray_rules.language.command import Command, parse
from affray_rules.language.library import Library

Decision = Callable[[Draft], None]
"""What a step does: it reads the draft's fight, rolls, and emits events."""

COMMON = (
    *flow.COMMANDS,
    *health.COMMANDS,
    *conditions.COMMANDS,
    *roster.COMMANDS,
    *overrule.COMMANDS,
    *coin.COMMANDS,
)


@cache
def commands_of(game: Game) -> dict[str, Command]:
    """Return a game's commands by name. One of its own replaces a common one of that name."""
    return {command.name: command for command in (*COMMON, *game.commands)}


def decision_of(text: str, library: Library) -> Decision:
    """Return the decision that reads this line as a command, and runs it."""

    def decision(draft: Draft) -> None:
        parse(text, commands_of(draft.fight.game), draft.fight, library).run(draft)

    return decision


def decide(draft: Draft, decision: Decision) -> None:
    """Run a decision and all that follows from it. Refuse it if nothing would happen."""
    decision(draft)
    if not draft.events:
        raise Refusal("That would change nothing.")
    update_turn(draft)
