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
    """Something that the GM can do, with the slots that have to be filled for it.

    `run` takes the draft, and then the slots' values. `odds` takes the fight, and then the same
    values.
    """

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
    revises: bool = False  # Running it decides an earlier step again, with the same dice.
    hint: str = ""  # What goes beside its key on the screen, if that is not its name.

    @property
    def plain_about(self) -> str:
        """Return what it does, without the marks by which the manual sets code apart."""
        return self.about.replace("`", "")

    @property
    def usage(self) -> str:
        """Return its name and its slots as help shows them, such as `hurt WHO AMOUNT`."""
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
    hint: str = "",
) -> Callable[[Callable[..., object]], Command]:
    """Return a decorator that makes a `Command` of a function."""
    return lambda run: Command(
        name, slots, run, about, topic, odds, uses_library, instead, alias, hint=hint
    )


class Call(NamedTuple):
    """A command with the values that have been read for it so far."""

    command: Command
    scope: Scope
    waiting: Sequence[Slot]  # The slots for which the words ran out.

    def run(self, draft: Draft) -> None:
        """Run it in a draft of the fight that it was read against, first rolling any dice given."""
        arguments = [
            value.rolled(draft) if isinstance(value, ToRoll) else value
            for value in self.arguments()
        ]
        self.command.run(draft, *arguments)

    def arguments(self) -> list[object]:
        """Return what the command is given after the draft, or refuse if a needed slot is empty."""
        if missing := [slot for slot in self.waiting if not slot.optional]:
            raise Refusal(f"{missing[0]} is missing: {self.command.usage}.")
        library = [self.scope.library] if self.command.uses_library else []
        return [*library, *self.scope.values, *(slot.default for slot in self.waiting)]

    def odds(self) -> Line:
        """Return the preview of what running it would do, or nothing if it has none."""
        depends_on_dice = any(isinstance(value, ToRoll) for value in self.scope.values)
        if not self.command.odds or depends_on_dice:
            return ()
        return self.command.odds(self.scope.fight, *self.arguments())


def parse(text: str, commands: Mapping[str, Command], fight: Fight, library: Library) -> Call:
    """Read a line as a command, filling as many of its slots as there are words for."""
    if len(text) > limits.TEXT:
        raise Refusal(f"The command is too long; the limit is {limits.TEXT:,} characters.")
    scope = Scope(fight, library, text, split(text))
    if not scope.words:
        raise Refusal("The command is empty.")
    found = _find_command(scope.words.pop(0).text, commands)
    waiting = list(found.slots)
    while waiting and scope.words:
        slot = waiting.pop(0)
        if scope.words[0].open and not isinstance(slot, Rest):
            raise Refusal(f"A closing quote is missing after {quoted(scope.words[0].text)}.")
        needed_later = sum(not later.optional for later in waiting)
        spare = max(0, len(scope.words) - 1 - needed_later)
        start = scope.words[0].start
        scope.values.append(slot.take(scope, spare))
        end = scope.words[0].start if scope.words else len(text)
        scope.places.append(slice(start, len(text[:end].rstrip())))
    if scope.words:
        raise Refusal(f"{quoted(text[scope.words[0].start :])} is too much: {found.usage}.")
    return Call(found, scope, waiting)


def _find_command(name: str, commands: Mapping[str, Command]) -> Command:
    """Return the command with this name, or else with this alias, or refuse."""
    wanted = name.casefold()
    if wanted in commands:
        return commands[wanted]
    for candidate in commands.values():
        if candidate.alias and candidate.alias == wanted:
            return candidate
    raise Refusal(f"There is no command {quoted(name)} here. {hint(name, commands)}")
