"""Deciding again each step that came after a correction."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from affray_rules.amending.beats import Table, plays_beats
from affray_rules.amending.dice import OldRoll, RecalledDice, rolls_in
from affray_rules.amending.retaking import Basis, Retake
from affray_rules.decide import Decision, NothingHappens, telling_what_waits
from affray_rules.dice.sources import DiceSource, DiceWanted, WrongFaces
from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event
from affray_rules.engine.events.amending import Amended
from affray_rules.engine.events.time import Ordered
from affray_rules.engine.history import CATCHING_UP, History, Step
from affray_rules.engine.naming import tag_for
from affray_rules.engine.turns import update_turn
from affray_rules.errors import Refusal
from affray_rules.language.library import Library
from affray_rules.party.members import members_of
from affray_rules.party.plans import CAUGHT_UP


class Dropped(NamedTuple):
    """A later step, or one turn in it, that can no longer happen."""

    number: int
    step: Step
    places: range  # Among the step's events.
    why: str
    partly: bool = False


class Retelling:
    """Walks along a fight as it was played, from step `first`, and builds another beside it."""

    def __init__(self, history: History, first: int, library: Library, fresh: DiceSource) -> None:
        self.history = history
        self.then = history.at(first - 1)  # The fight as it was played, so far.
        self.now = self.then.copy()  # The corrected fight, so far.
        self.kept = first - 1  # The last step that is left just as it is.
        self.steps: list[Step] = []  # Those that follow it in the corrected fight.
        self.notes: list[Event] = []  # Of steps that are gone. They wait for a step to go in.
        self.dropped: list[Dropped] = []
        rolls = rolls_in(history.in_effect[first:], first, self.then)
        self.dice = RecalledDice(rolls, fresh, history.now.salt)
        self.table = Table(history.now, self.dice)
        self._library = library
        self._repeated: set[int] = set()  # The numbers of the steps that needed no deciding.

    def follow(self, number: int) -> None:
        """Decide one of the later steps again, or drop it if it can no longer happen."""
        retake = self.retake(number)
        step = retake.step
        if self.now == self.then:
            self._repeat(retake)
        elif plays_beats(step):
            self._play_again(retake)
        else:
            self._give_again(retake)
        if not plays_beats(step):
            self.table.redirected -= ordered_in(step)
        self.move_on(step)

    def _repeat(self, retake: Retake) -> None:
        """Keep a step just as it was, since it starts from the very same fight."""
        draft = self.draft()
        for event in retake.step.events:
            draft.emit(event)
        self._repeated.add(retake.number)
        self.keep(retake.command, draft)

    def _play_again(self, retake: Retake) -> None:
        """Play a step's beats again. Most do just what they did, and so need no trial."""
        if retake.command != CATCHING_UP:
            self.catch_up(is_about_to_play=True)
        self.dice.turn_to(retake.number)
        try:
            step = self.attempt(retake, retake.choices, retake.decision(Basis.BEATS, self.table))
        except DiceWanted:
            retake.basis()
            raise
        if not (step and retake.does_the_same_as(step)):
            retake.basis()

    def _give_again(self, retake: Retake) -> None:
        if retake.command == CAUGHT_UP and members_of(self.now) != members_of(self.then):
            raise Refusal(
                f"Step {retake.number} takes the members afresh from their party, which would "
                "wipe out that change to them. Make it after that step."
            )
        decision = retake.decision(retake.basis(), self.table)
        self.catch_up()
        self.dice.turn_to(retake.number)
        self.attempt(retake, retake.choices, decision)

    def attempt(self, retake: Retake, choices: list[Event], decision: Decision) -> Step | None:
        """Keep the step that a decision makes, if any, and note what drops out of the old one."""
        step, number = retake.step, retake.number
        draft = self.draft(retake)
        uses = len(self.dice.uses)
        kept = None
        self.table.dropped.clear()
        try:
            retake.decide(draft, choices, decision)
        except (DiceWanted, WrongFaces):
            raise
        except Refusal as refusal:
            self.dice.take_back(uses)
            self.notes += [choice for choice in choices if isinstance(choice, Amended)]
            if not (plays_beats(step) and isinstance(refusal, NothingHappens)):
                self.dropped.append(Dropped(number, step, range(len(step.events)), str(refusal)))
        else:
            kept = self.keep(retake.command, draft)
        self.dropped += [Dropped(number, step, *beat) for beat in self.table.dropped]
        return kept

    def catch_up(self, is_about_to_play: bool = False) -> None:
        """Add a step that reaches the turn that the table had reached, if one is needed."""
        if (self.now.round, self.now.turn) == (self.then.round, self.then.turn):
            return
        draft = self.draft()
        with telling_what_waits(draft):
            self.table.catch_up(draft, self.then, is_about_to_play)
        if draft.events:
            self.keep(CATCHING_UP, draft)

    def move_on(self, step: Step) -> None:
        """Move the fight as it was played on, past one of its steps."""
        in_round = self.then.round
        self.table.advance(self.then, step.events)
        if self.table.redirects_for_a_round and self.then.round != in_round:
            self.table.redirected.clear()

    def finish(self) -> None:
        """Bring the corrected fight to the present turn, and leave it ready for play."""
        if self.now != self.then:
            self._reach_the_present()
        if not self.steps and self.kept:  # The step before has to carry the note of an omission.
            self.steps.append(self.history.steps[self.kept])
            self.kept -= 1
        if self.steps:
            draft = self.draft()
            self.dice.shake(draft)
            last = self.steps[-1]
            self.steps[-1] = replace(last, events=(*last.events, *draft.events, *self.notes))
            self.now = draft.fight

    def _reach_the_present(self) -> None:
        """Catch up with the table, but leave the turn only where the rules would keep it."""
        draft = self.draft()
        with telling_what_waits(draft):
            self.table.catch_up(draft, self.then)
            update_turn(draft)
        if draft.fight != self.now:
            self.keep(CATCHING_UP, draft)

    def rolls_dropped(self) -> list[OldRoll]:
        """Return the rolls that were in effect, and that nothing now calls for."""
        unused = self.dice.unused()
        return [roll for roll in unused if not (roll.step in self._repeated or roll.is_set_aside)]

    # Steps and drafts.

    def retake(self, number: int) -> Retake:
        """Return the old step that the walk has reached, ready to be decided again."""
        return Retake(self.history.steps[number], number, self.then, self._library)

    def draft(self, retake: Retake | None = None) -> Draft:
        """Return a draft of the corrected fight. Whoever joined in the `retake` keeps their tag."""
        draft = self.dice.draft_of(self.now)
        draft.tags_on_offer = chain(retake.tags_given if retake else (), self._tags_never_used())
        return draft

    def _tags_never_used(self) -> Iterator[str]:
        used = self.history.now.everyone
        return (tag for tag in map(tag_for, count(len(used))) if tag not in used)

    def keep(self, command: str, draft: Draft) -> Step:
        """Add a decided step to the corrected fight, and return it."""
        step = Step.of(command, [*self.notes, *draft.events], draft.fight)
        self.notes = []
        self.steps.append(step)
        self.now = draft.fight
        return step


def ordered_in(step: Step) -> set[str]:
    """Return the tags of those who were given orders in a step."""
    return {event.who for event in step.events if isinstance(event, Ordered)}
