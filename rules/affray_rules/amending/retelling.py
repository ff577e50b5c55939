"""Putting one step right, and deciding again all that came after it."""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import NamedTuple

from affray_rules.amending import commands
from affray_rules.amending.beats import Table, plays_beats, plays_one_beat
from affray_rules.amending.correction import Correction, Progress
from affray_rules.amending.dice import RecalledDice, rolls_in
from affray_rules.amending.report import Dropped, Report, describe_step
from affray_rules.amending.retaking import Retake, Way, decide_with, revising
from affray_rules.decide import Decision, NothingHappens, decision_of, telling_what_waits
from affray_rules.dice.sources import DiceSource, DiceWanted, WrongFaces
from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event
from affray_rules.engine.events.amending import Amended
from affray_rules.engine.events.time import Ordered
from affray_rules.engine.fight import DECLARE
from affray_rules.engine.history import CATCHING_UP, History, Step
from affray_rules.engine.naming import tag_for
from affray_rules.engine.playing_again import PastBeat
from affray_rules.engine.turns import update_turn
from affray_rules.errors import Refusal
from affray_rules.language.command import Call
from affray_rules.language.library import Library
from affray_rules.text import listed
from affray_rules.words import folded


class Amendment(NamedTuple):
    """The steps that take the place of all those after step `kept`, and what now differs."""

    kept: int
    steps: list[Step]
    report: Report


def amend(
    history: History, correction: Correction, library: Library, fresh: DiceSource
) -> Generator[Progress, None, Amendment]:
    """Work out an amendment a step at a time. It changes nothing, so it can be left unfinished."""
    correction = _as_meant(history, correction, library)
    retelling = _Retelling(history, correction, library, fresh)
    first_to_follow = retelling.correct()
    for number in range(first_to_follow, history.position + 1):
        yield Progress(number - correction.step, history.position - correction.step + 1)
        retelling.follow(number)
    return retelling.finish()


def _as_meant(history: History, correction: Correction, library: Library) -> Correction:
    """Return the correction, but as an amendment of the step before if it inserts a `resist`."""
    if correction.how == "insert" and correction.step > 1:
        call = commands.read(correction.command, history.at(correction.step - 1), library)
        if call.command.revises:
            return correction._replace(how="amend", step=correction.step - 1)
    return correction


class _Retelling:
    """Walks along the fight as it was played, and builds the corrected one beside it."""

    def __init__(
        self, history: History, correction: Correction, library: Library, fresh: DiceSource
    ) -> None:
        first = correction.step
        self._history = history
        self._correction = correction
        self._library = library
        self._then = history.at(first - 1)  # The fight as it was played, so far.
        self._now = self._then.copy()  # The corrected fight, so far.
        rolls = rolls_in(history.in_effect[first:], first, self._then)
        self._dice = RecalledDice(rolls, fresh, history.now.salt)
        self._table = Table(history.now, self._dice)
        self._kept = first - 1
        self._steps: list[Step] = []
        self._notes: list[Event] = []  # Of an omission. They wait for a step to go in.
        self._as_they_were: set[int] = set()  # The numbers of the steps that needed no deciding.
        self._dropped: list[Dropped] = []
        self._corrected: Step | None = None

    # The step that is put right.

    def correct(self) -> int:
        """Make the correction itself, and return the number of the first step to follow it."""
        how, number, command, _, _ = self._correction
        retake = self._retake(number)
        if how == "insert":
            self._give(self._read(command), [Amended(how="inserted")])
            return number
        self._dice.turn_to(number)
        if not plays_beats(retake.step):
            self._table.redirected |= _ordered_in(retake.step)
        note = Amended(how="amended", was=describe_step(retake.step))
        if how == "omit":
            self._omit(retake)
        elif not command or folded(command) == folded(retake.command):
            self._change_the_dice(retake, note)
        else:
            self._replace(retake, self._read(command), note)
        self._move_on(retake.step)
        return number + 1

    def _read(self, command: str) -> Call:
        return commands.read(command, self._now, self._library)

    def _give(self, call: Call, choices: list[Event], retake: Retake | None = None) -> None:
        """Take a command as the corrected step. Any newcomers have the tags of the old step's."""
        draft = self._draft(retake)
        text = call.scope.text
        decide_with(draft, choices, decision_of(text, self._library))
        self._corrected = self._keep(text, draft)
        self._table.redirected |= (
            _ordered_in(self._corrected) if call.command.topic == "Orders" else set()
        )

    def _omit(self, retake: Retake) -> None:
        self._check_it_was_chosen(retake, "left out")
        self._table.call_off(retake.step, self._then)
        self._notes = [Amended(how="omitted", was=describe_step(retake.step))]

    def _check_it_was_chosen(self, retake: Retake, what: str) -> None:
        """Refuse a step that only the rules call for, since they would just call for it again."""
        fight = self._then
        opens_a_round = fight.turn.phase in fight.game.playing_again.opening_phases
        if retake.command == CATCHING_UP:
            raise Refusal(
                f"Step {retake.number} only follows from an amendment, so it cannot be {what}. "
                "If someone did act then, insert that before it."
            )
        starts = plays_beats(retake.step) and not fight.round
        if starts or (plays_one_beat(retake.step) and opens_a_round):
            raise Refusal(
                f"Step {retake.number} {'starts the fight' if starts else 'opens its round'}, "
                f"so it cannot be {what}. Its dice can be amended, or a step inserted before it."
            )

    def _change_the_dice(self, retake: Retake, note: Amended) -> None:
        _, number, command, throws, held = self._correction
        rolls = [roll for roll in self._dice.rolls if roll.step == number]
        if not command:
            if idle := held.keys() - {roll.event.who for roll in rolls}:
                names = listed(map(self._history.now.names, sorted(idle)))
                raise Refusal(f"Faces are held for {names}, who rolled nothing in step {number}.")
            self._dice.overruling = Counter(held)
        for roll in rolls:
            roll.throw = throws.get(roll.place, roll.throw)
        self._take_again(retake, note, retake.decision(retake.way(), self._table))
        self._dice.overruling.clear()

    def _replace(self, retake: Retake, call: Call, note: Amended) -> None:
        if call.command.revises:
            again = retake.decision(retake.way(), self._table)
            self._take_again(retake, note, revising(call.run, again))
        elif plays_beats(retake.step):
            self._replace_the_action(retake, call, note)
        else:
            self._give(call, [*retake.choices, note], retake)

    def _replace_the_action(self, retake: Retake, call: Call, note: Amended) -> None:
        """Give a command in place of what was done in a beat. The turn still passes as it did."""
        step, again = retake.step, self._then.game.playing_again
        is_an_order = call.command.topic == "Orders"
        if is_an_order and plays_one_beat(step):
            past = PastBeat(self._then, step.events, set(), ())
            if choice := again.choice_instead(past, decision_of(call.scope.text, self._library)):
                retake.step = replace(step, events=(choice, *step.events))
                self._take_again(retake, note, retake.decision(Way.BEATS, self._table))
                return
        is_declared = is_an_order and self._then.turn.phase == DECLARE
        if not is_declared:
            self._check_it_was_chosen(retake, "replaced")
            self._table.call_off(step, self._then)
        self._give(call, [*retake.choices, note], retake)
        self._table.redirected_for_a_round = True
        self._catch_up(is_about_to_play=True)
        self._try(retake, [], retake.decision(Way.BEATS, self._table, not is_declared))
        self._dropped.clear()

    def _take_again(self, retake: Retake, note: Amended, decision: Decision) -> None:
        """Take the old step again, by a decision that changes it, as the corrected step."""
        draft = self._draft(retake)
        retake.decide(draft, [*retake.choices, note], decision)
        self._corrected = self._keep(retake.command, draft)

    # The steps that came after it.

    def follow(self, number: int) -> None:
        """Decide one of the later steps again, or drop it if it can no longer happen."""
        retake = self._retake(number)
        step = retake.step
        if self._now == self._then:
            self._repeat(retake)
        elif plays_beats(step):
            self._play_again(retake)
        else:
            decision = retake.decision(retake.way(), self._table)
            self._catch_up()
            self._dice.turn_to(number)
            self._try(retake, retake.choices, decision)
        if not plays_beats(step):
            self._table.redirected -= _ordered_in(step)
        self._move_on(step)

    def _repeat(self, retake: Retake) -> None:
        """Keep a step just as it was, since it starts from the very same fight."""
        draft = self._dice.draft_of(self._now)
        for event in retake.step.events:
            draft.emit(event)
        self._as_they_were.add(retake.number)
        self._keep(retake.command, draft)

    def _play_again(self, retake: Retake) -> None:
        """Play a step's beats again. Most do just what they did, and so need no trial."""
        if retake.command != CATCHING_UP:
            self._catch_up(is_about_to_play=True)
        self._dice.turn_to(retake.number)
        try:
            step = self._try(retake, retake.choices, retake.decision(Way.BEATS, self._table))
        except DiceWanted:
            retake.way()
            raise
        if not (step and retake.does_the_same_as(step)):
            retake.way()

    def _try(self, retake: Retake, choices: list[Event], decision: Decision) -> Step | None:
        """Keep the step that a decision makes, if any, and note whatever of the old one drops out."""
        step, number = retake.step, retake.number
        draft = self._draft(retake)
        uses = len(self._dice.uses)
        kept = None
        self._table.dropped.clear()
        try:
            retake.decide(draft, choices, decision)
        except (DiceWanted, WrongFaces):
            raise
        except Refusal as refusal:
            self._dice.take_back(uses)
            self._notes += [choice for choice in choices if isinstance(choice, Amended)]
            if not (plays_beats(step) and isinstance(refusal, NothingHappens)):
                self._dropped.append(Dropped(number, step, range(len(step.events)), str(refusal)))
        else:
            kept = self._keep(retake.command, draft)
        self._dropped += [Dropped(number, step, *beat) for beat in self._table.dropped]
        return kept

    def _catch_up(self, is_about_to_play: bool = False) -> None:
        """Add a step that reaches the turn that the table had reached, if one is needed."""
        if (self._now.round, self._now.turn) == (self._then.round, self._then.turn):
            return
        draft = self._draft()
        with telling_what_waits(draft):
            self._table.catch_up(draft, self._then, is_about_to_play)
        if draft.events:
            self._keep(CATCHING_UP, draft)

    def _move_on(self, step: Step) -> None:
        in_round = self._then.round
        self._table.advance(self._then, step.events)
        if self._table.redirected_for_a_round and self._then.round != in_round:
            self._table.redirected.clear()

    # The end.

    def finish(self) -> Amendment:
        """Bring the corrected fight to the present turn, and return the whole amendment."""
        if self._now != self._then:
            self._reach_the_present()
        if not self._steps:  # The step before has to carry the note, or the shaking of the dice.
            self._reopen_the_last_kept()
        if self._steps:
            draft = self._dice.draft_of(self._now)
            self._dice.shake(draft)
            last = self._steps[-1]
            self._steps[-1] = Step.of(
                last.command, [*last.events, *draft.events, *self._notes], draft.fight
            )
            self._now = draft.fight
        report = Report(
            how=self._correction.how,
            number=self._correction.step,
            corrected=self._corrected,
            history=self._history,
            steps=self._steps,
            kept=self._kept,
            now=self._now,
            dropped=self._dropped,
            unused=[roll for roll in self._dice.unused() if roll.step not in self._as_they_were],
            uses=self._dice.uses,
        )
        return Amendment(self._kept, self._steps, report)

    def _reach_the_present(self) -> None:
        """Catch up with the table, but leave the turn only where the rules would keep it."""
        draft = self._draft()
        with telling_what_waits(draft):
            self._table.catch_up(draft, self._then)
            update_turn(draft)
        if draft.fight != self._now:
            self._keep(CATCHING_UP, draft)

    def _reopen_the_last_kept(self) -> None:
        if self._kept:
            self._steps.append(self._history.steps[self._kept])
            self._kept -= 1

    # Steps and drafts.

    def _retake(self, number: int) -> Retake:
        return Retake(self._history.steps[number], number, self._then, self._library)

    def _draft(self, retake: Retake | None = None) -> Draft:
        draft = self._dice.draft_of(self._now)
        draft.tags_on_offer = chain(retake.tags_given if retake else (), self._tags_never_used())
        return draft

    def _tags_never_used(self) -> Iterator[str]:
        used = self._history.now.everyone
        return (tag for tag in map(tag_for, count(len(used))) if tag not in used)

    def _keep(self, command: str, draft: Draft) -> Step:
        step = Step.of(command, [*self._notes, *draft.events], draft.fight)
        self._notes = []
        self._steps.append(step)
        self._now = draft.fight
        return step


def _ordered_in(step: Step) -> set[str]:
    """Return the tags of those who were given orders in a step."""
    return {event.who for event in step.events if isinstance(event, Ordered)}
