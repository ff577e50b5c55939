"""The steps of a fight, and the state after any of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from affray_rules.engine.event import Event, evolve
from affray_rules.engine.fight import Fight, Names
from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.text import Line, line, plain

CHECKPOINT = 32
"""A state is kept every so many steps, so that any step is a short fold away."""


class LogLine(NamedTuple):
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
    active: str

    @property
    def gist(self) -> str:
        """`next` alone would not say what happened."""
        is_beat = self.command in ("next", "round") and self.told
        return plain(self.told[0].words) if is_beat else self.command

    @cached_property
    def told(self) -> list[LogLine]:
        """Its lines of the log. Those before its first action have nothing to stand under."""
        told, has_an_action = [], False
        for event in self.events:
            if words := event.tell(self.names):
                has_an_action |= not event.depth
                told.append(LogLine(event, words, event.depth if has_an_action else 0))
        return told


class History:
    """Step 0 is the line-up. The steps after `position` have been undone."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.steps: list[Step] = []
        self.position = -1
        self.now: Fight = Fight(game, game.settings())
        self._checkpoints: list[Fight] = []

    @staticmethod
    def begun_with(command: str, events: Iterable[Event], after: Fight) -> "History":
        history = History(after.game)
        history.add(command, events, after)
        return history

    @property
    def in_effect(self) -> list[Step]:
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
            del self._checkpoints[(self.position + CHECKPOINT - 1) // CHECKPOINT :]
        self.steps.append(
            Step(command, tuple(events), after.names, after.rounds_fought, after.turn.who)
        )
        if self.position % CHECKPOINT == 0:
            self._checkpoints.append(after.copy())
        self.now = after
        return self.steps[-1]

    def replay(self, command: str, events: Iterable[Event]) -> None:
        """Add a saved step, folding it into the present state in place."""
        for event in events:
            evolve(self.now, event)
        self.add(command, events, self.now)

    def at(self, step: int) -> Fight:
        fight = self._checkpoints[step // CHECKPOINT].copy()
        for later in self.steps[step - step % CHECKPOINT + 1 : step + 1]:
            for event in later.events:
                evolve(fight, event)
        return fight

    def go_to(self, step: int) -> None:
        self.position, self.now = step, self.at(step)

    def undo(self) -> Step:
        if self.position == 0:
            raise Refusal("There is nothing to undo.")
        self.go_to(self.position - 1)
        return self.steps[self.position + 1]

    def redo(self) -> Step:
        if not self.can_redo:
            raise Refusal("There is nothing to redo.")
        self.go_to(self.position + 1)
        return self.steps[self.position]
