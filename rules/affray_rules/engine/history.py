"""The steps of a fight, and the state after any of them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from math import ceil
from typing import NamedTuple

from affray_rules.engine.event import Event, evolve
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game
from affray_rules.engine.model import Sheet
from affray_rules.engine.step import Step
from affray_rules.errors import Refusal

STEPS_PER_CHECKPOINT = 32
"""A copy of the fight is kept this often, so that reaching any step replays only a few."""


def _fold(
    fight: Fight, events: Iterable[Event], check: Callable[[Event], None] | None = None
) -> dict[int, Sheet]:
    """Apply events to a fight. Return, by their places, the sheets by which any are to be told."""
    sheets = {}
    for place, event in enumerate(events):
        if event.IS_TOLD_BY_A_SHEET and (sheet := event.sheet_to_tell_by(fight)):
            sheets[place] = sheet
        evolve(fight, event)
        if check:
            check(event)
    return sheets


class Version(NamedTuple):
    """The steps of a fight on the other side of an amendment, to which undo or redo can return."""

    command: str  # That of the amendment.
    steps: list[Step]
    position: int
    reached_from: int  # The position from which one undo, or one redo, leads to it.


class History:
    """The steps of one fight, and how far through them it now stands.

    Step 0 is the line-up. The steps after `position` have been undone. An amendment replaces many
    steps at once, and is undone and redone whole.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.steps: list[Step] = []
        self.position = -1
        self.now: Fight = Fight(game, game.settings())
        self._checkpoints: list[Fight] = []
        self._before_amendments: list[Version] = []  # The latest is last.
        self._undone_amendments: list[Version] = []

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
    def latest(self) -> Step:
        """The last step that has not been undone."""
        return self.steps[self.position]

    @property
    def can_redo(self) -> bool:
        return self.position < len(self.steps) - 1 or self.amendment_is_next_to_redo

    @property
    def amendment_is_next_to_undo(self) -> bool:
        versions = self._before_amendments
        return bool(versions) and self.position <= versions[-1].reached_from

    @property
    def amendment_is_next_to_redo(self) -> bool:
        versions = self._undone_amendments
        return bool(versions) and self.position >= versions[-1].reached_from

    @property
    def before_the_amendment(self) -> list[Step] | None:
        """The steps that were in effect, if the last thing done to the fight was to amend it."""
        if not self.amendment_is_next_to_undo:
            return None
        version = self._before_amendments[-1]
        return version.steps[: version.position + 1]

    def events_in_effect(self) -> Iterator[Event]:
        """Yield the events of every step that has not been undone, in order."""
        for step in self.in_effect:
            yield from step.events

    def add(self, command: str, events: Iterable[Event], after: Fight) -> Step:
        """Add the step that these events make, which leave the fight as `after`, and return it."""
        step = Step.of(command, events, after)
        self.append(step, after)
        return step

    def append(self, step: Step, after: Fight) -> None:
        """Add a step whose result is already known. What was undone can no longer be redone."""
        if after is not self.now and any(event.IS_TOLD_BY_A_SHEET for event in step.events):
            step.note_sheets(_fold(self.now.copy(), step.events))
        self.position += 1
        self._undone_amendments.clear()
        if self.position < len(self.steps):
            self._drop_from(self.position)
        self.steps.append(step)
        if self.position % STEPS_PER_CHECKPOINT == 0:
            self._checkpoints.append(after.copy())
        self.now = after

    def _drop_from(self, step: int) -> None:
        """Forget this step and all that follow it."""
        del self.steps[step:]
        del self._checkpoints[ceil(step / STEPS_PER_CHECKPOINT) :]

    def replay(
        self, command: str, events: Iterable[Event], check: Callable[[Event], None] | None = None
    ) -> None:
        """Add a saved step, folding it into the present state in place.

        `check` is called with each event, just after it has been applied.
        """
        sheets = _fold(self.now, events, check)
        self.add(command, events, self.now).note_sheets(sheets)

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

    def begin_amendment(self, command: str, kept: int, count: int) -> None:
        """Set aside the steps after `kept`. The next `count` to be added take their place."""
        version = Version(command, list(self.steps), self.position, reached_from=kept + count)
        self._before_amendments.append(version)
        self._undone_amendments.clear()
        self._drop_from(kept + 1)
        self.go_to(kept)

    def undo(self) -> str:
        """Undo the last step in effect, or the last amendment, and return a few words for it."""
        if self.amendment_is_next_to_undo:
            return self._change_version(self._before_amendments, self._undone_amendments)
        if self.position == 0:
            raise Refusal("There is nothing to undo.")
        self.go_to(self.position - 1)
        return self.steps[self.position + 1].gist

    def redo(self) -> str:
        """Redo the step or the amendment that was undone last, and return a few words for it."""
        if self.amendment_is_next_to_redo:
            return self._change_version(self._undone_amendments, self._before_amendments)
        if not self.can_redo:
            raise Refusal("There is nothing to redo.")
        self.go_to(self.position + 1)
        return self.latest.gist

    def _change_version(self, coming: list[Version], left: list[Version]) -> str:
        """Go to the last of the `coming` versions, and keep the present one among those `left`."""
        version = coming.pop()
        left.append(Version(version.command, list(self.steps), self.position, version.position))
        pairs = zip(self.steps, version.steps, strict=False)
        shared = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
        self._drop_from(shared)
        fight = self.at(shared - 1)
        for step in version.steps[shared:]:
            for event in step.events:
                evolve(fight, event)
            if len(self.steps) % STEPS_PER_CHECKPOINT == 0:
                self._checkpoints.append(fight.copy())
            self.steps.append(step)
        self.go_to(version.position)
        return version.command
