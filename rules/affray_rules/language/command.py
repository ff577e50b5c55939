"""Commands, and reading a line as one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from affray_rules import limits
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.library import Library
from affray_rules.language.slots import Rest, Scope, Slot, ToRoll
from affray_rules.text import Line
from affray_rules.words import split

Topic = Literal["Play", "Orders", "Rolls", "Combatants", "Afterwards", "Files", "Party"]


@dataclass(frozen=True)
class Command:
    """`run` takes the draft, then the slots' values. `odds` takes the fight, then the same."""

    name: str
    slots: Sequence[Slot]
    run: Callable[..., Any]
    about: str
    topic: Topic
    odds: Callable[..., Line] | None = None
    uses_library: bool = False  # `run` and `odds` take it before the values.
    instead: tuple[str, Callable[[Scope], str]] | None = None
    """Another command that the key offers, and its wording when the offer applies."""
    alias: str = ""  # Another word for it on the line, which has no key and is in no list.
    revises: bool = False  # It has the last step decided again, with the same dice.

    @property
    def usage(self) -> str:
        return " ".join((self.name, *map(str, self.slots)))


def command(
    name: str,
    *slots: Slot,
    topic: Topic,
    about: str,
    odds: Callable[..., Line] | None = None,
    uses_library: bool = False,
    instead: tuple[str, Callable[[Scope], str]] | None = None,
    alias: str = "",
) -> Callable[[Callable[..., object]], Command]:
    """Make a command of a function."""
    return lambda run: Command(name, slots, run, about, topic, odds, uses_library, instead, alias)


class Call(NamedTuple):
    command: Command
    scope: Scope
    waiting: Sequence[Slot]  # The slots for which the words ran out.

    def run(self, draft: Draft) -> None:
        """Do it, in a draft of the fight that it was read against."""
        given = self.arguments()
        self.command.run(draft, *(v.rolled(draft) if isinstance(v, ToRoll) else v for v in given))

    def arguments(self) -> list[object]:
        if missing := [slot for slot in self.waiting if not slot.optional]:
            raise Refusal(f"{missing[0]} is missing: {self.command.usage}.")
        library = [self.scope.library] if self.command.uses_library else []
        return [*library, *self.scope.values, *(slot.default for slot in self.waiting)]

    def odds(self) -> Line:
        if not self.command.odds or any(isinstance(v, ToRoll) for v in self.scope.values):
            return ()
        return self.command.odds(self.scope.fight, *self.arguments())


def parse(text: str, commands: Mapping[str, Command], fight: Fight, library: Library) -> Call:
    """Read as much of a command as there is."""
    if len(text) > limits.TEXT:
        raise Refusal(f"The command is too long; the limit is {limits.TEXT:,} characters.")
    scope = Scope(fight, library, text, split(text))
    if not scope.words:
        raise Refusal("The command is empty.")
    name = scope.words.pop(0).text
    aliased = (each for each in commands.values() if name and each.alias == name.casefold())
    if (found := commands.get(name.casefold()) or next(aliased, None)) is None:
        raise Refusal(f"There is no command {quoted(name)} here. {hint(name, commands)}")
    waiting = list(found.slots)
    while waiting and scope.words:
        slot = waiting.pop(0)
        if scope.words[0].open and not isinstance(slot, Rest):
            raise Refusal(f"A closing quote is missing after {quoted(scope.words[0].text)}.")
        needed = sum(not later.optional for later in waiting)
        scope.values.append(slot.take(scope, max(0, len(scope.words) - 1 - needed)))
    if scope.words:
        raise Refusal(f"{quoted(text[scope.words[0].start :])} is too much: {found.usage}.")
    return Call(found, scope, waiting)
