"""The steps of a fight, and the state after any of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import NamedTuple

from affray_rules.engine.event import Event, evolve
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.text import Line, line, plain

STEPS_PER_CHECKPOINT = 32
"""A copy of the fight is kept this often, so that reaching any step replays only a few."""


class LogLine(NamedTuple):
    """One line of the log, and the event that it tells."""

    event: Event
    words: Line
    depth: int

    @property
    def indented(self) -> Line:
        return line("  " * self.depth, self.words)


@dataclass
class Step:
    """One command's events, and enough of the state after them to tell them."""

    command: str
    events: tuple[Event, ...]
    names: Names
    round: int
    active: str  # The tag of whoever has the turn after it.

    @property
    def gist(self) -> str:
        """A few words for the step: its command, or for a beat, its first line of the log.

        A beat's command is only `next` or `round`, which would not say what happened.
        """
        if self.command in ("next", "round") and self.log_lines:
            return plain(self.log_lines[0].words)
        return self.command

    @cached_property
    def log_lines(self) -> list[LogLine]:
        """The step's lines of the log. Any that come before its first action are unindented."""
        lines = []
        has_an_action = False
        for event in self.events:
            if words := event.tell(self.names):
                if event.depth == 0:
                    has_an_action = True
                lines.append(LogLine(event, words, event.depth if has_an_action else 0))
        return lines


class History:
    """The steps of one fight, and how far through them it now stands.

    Step 0 is the line-up. The steps after `position` have been undone.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.steps: list[Step] = []
        self.position = -1
        self.now: Fight = Fight(game, game.settings())
        self._checkpoints: list[Fight] = []

    @staticmethod
    def from_first_step(command: str, events: Iterable[Event], after: Fight) -> "History":
        """Return a new history whose only step is this one."""
        history = History(after.game)
        history.add(command, events, after)
        return history

    @property
    def in_effect(self) -> list[Step]:
        """The steps that have not been undone."""
        return self.steps[: self.position + 1]

    @property
    def can_redo(self) -> bool:
        return self.position < len(self.steps) - 1

    def events_in_effect(self) -> Iterator[Event]:
        """Yield the events of every step that has not been undone, in order."""
        for step in self.in_effect:
            yield from step.events

    def add(self, command: str, events: Iterable[Event], after: Fight) -> Step:
        """Add a step whose result is already known. What was undone can no longer be redone."""
        self.position += 1
        if self.position < len(self.steps):
            del self.steps[self.position :]
            still_true = ceil(self.position / STEPS_PER_CHECKPOINT)
            del self._checkpoints[still_true:]
        self.steps.append(
            Step(command, tuple(events), after.names, after.rounds_fought, after.turn.who)
        )
        if self.position % STEPS_PER_CHECKPOINT == 0:
            self._checkpoints.append(after.copy())
        self.now = after
        return self.steps[-1]

    def replay(self, command: str, events: Iterable[Event]) -> None:
        """Add a saved step, folding it into the present state in place."""
        for event in events:
            evolve(self.now, event)
        self.add(command, events, self.now)

    def at(self, step: int) -> Fight:
        """Return a copy of the fight as it was just after this step."""
        checkpoint, steps_since = divmod(step, STEPS_PER_CHECKPOINT)
        fight = self._checkpoints[checkpoint].copy()
        for later in self.steps[step - steps_since + 1 : step + 1]:
            for event in later.events:
                evolve(fight, event)
        return fight

    def go_to(self, step: int) -> None:
        """Undo or redo until this step is the last one in effect."""
        self.now = self.at(step)
        self.position = step

    def undo(self) -> Step:
        """Undo the last step in effect, and return it."""
        if self.position == 0:
            raise Refusal("There is nothing to undo.")
        self.go_to(self.position - 1)
        return self.steps[self.position + 1]

    def redo(self) -> Step:
        """Redo the first step that was undone, and return it."""
        if not self.can_redo:
            raise Refusal("There is nothing to redo.")
        self.go_to(self.position + 1)
        return self.steps[self.position]
