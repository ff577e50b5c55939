"""Keeping an amended fight to the rounds and turns that the table played."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from affray_rules.amending.dice import RecalledDice
from affray_rules.commands.flow import start
from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event, evolve
from affray_rules.engine.events.action import Attacked, SpellCast
from affray_rules.engine.events.amending import TurnMissed
from affray_rules.engine.events.time import Ordered, RoundBegan, TurnPassed
from affray_rules.engine.fight import Fight, Turn
from affray_rules.engine.history import CATCHING_UP, Step
from affray_rules.engine.playing_again import PastBeat, why_gone
from affray_rules.engine.turns import (
    ROUND_END,
    anyone_left,
    finish_beat,
    give_the_turn,
    pending,
    update_turn,
)
from affray_rules.words import folded


def plays_one_beat(step: Step) -> bool:
    return folded(step.command) in ("start", "next")


def plays_beats(step: Step) -> bool:
    return plays_one_beat(step) or folded(step.command) in ("round", CATCHING_UP)


def _turns_in(step: Step) -> Iterator[range]:
    """Yield the places among a step's events of each turn, or the one beat, that it plays."""
    passes = [n + 1 for n, event in enumerate(step.events) if isinstance(event, TurnPassed)]
    # What follows the last only begins the next turn.
    starts = [0] if plays_one_beat(step) else [0, *passes[:-1]]
    yield from map(range, starts, [*starts[1:], len(step.events)])


class Table:
    """What the table played. It has an amended fight play the same beats, and no others."""

    def __init__(self, latest: Fight, dice: RecalledDice) -> None:
        """`latest` is the fight as the table has it now."""
        # Those whose orders the correction has changed, and who so follow their own and not the
        # recorded ones. That lasts until they were next given one, or else for just a round.
        self.redirected: set[str] = set()
        self.redirects_for_a_round = False
        self.dropped: list[tuple[range, str, bool]] = []  # Each beat's places, why, and if partly.
        self._latest = latest
        self._dice = dice
        self._again = latest.game.playing_again
        self._round_ends: dict[int, Fight] = {}  # The fight as each of its rounds closed.
        self._called_off: set[tuple[int, str]] = set()  # Who did not act after all, by round.

    def advance(self, then: Fight, events: Iterable[Event]) -> None:
        """Move the fight as it was played on, by some of its events."""
        for event in events:
            if isinstance(event, RoundBegan):
                self._round_ends[then.round] = then.copy()
            evolve(then, event)

    def call_off(self, step: Step, then: Fight) -> None:
        """Note that nobody is owed what they did in this step, since it never happened."""
        actors = (event.who for event in step.events if isinstance(event, Attacked | SpellCast))
        self._called_off.update((then.round, tag) for tag in actors)

    def _past_beat(
        self, then: Fight, events: Iterable[Event] = (), is_replaced: bool = False
    ) -> PastBeat:
        latest = self._latest
        yet_to_act = set()
        if then.round == latest.round and latest.running:
            coming = {turn.who for turn in pending(latest)}
            yet_to_act = coming if latest.under_way else set(latest.lineup)
        return PastBeat(then, tuple(events), self.redirected, yet_to_act, is_replaced)

    # The beats that the table played.

    def play(self, draft: Draft, step: Step, number: int, then: Fight, replaced: str) -> None:
        """Play each beat of a step again. `then` is the fight as it was before that step."""
        if step.command == CATCHING_UP:  # Nobody chose anything in it.
            after = then.copy()
            self.advance(after, step.events)
            self.catch_up(draft, after, is_about_to_play=True, as_before=step.events)
            return
        turns = list(_turns_in(step))
        if len(turns) > 1:
            then = then.copy()
        for places in turns:
            events = step.events[places.start : places.stop]
            only_moves_the_turn = any(isinstance(e, TurnPassed) and e.as_played for e in events)
            if not only_moves_the_turn:
                self.catch_up(draft, then, is_about_to_play=True)
                self._dice.turn_to(number, places)
                self._release_those_who_chose_anew(then, events)
                past = self._past_beat(then, events, bool(replaced) and then.turn.who == replaced)
                self._play_beat(draft, past, places, whole_turn=not plays_one_beat(step))
            if places is not turns[-1]:
                self.advance(then, events)

    def _release_those_who_chose_anew(self, then: Fight, events: Iterable[Event]) -> None:
        """End the redirection of anyone whose given order gave way to a suggestion just here."""
        for event in events:
            if isinstance(event, Ordered) and event.order.suggested:
                given = then[event.who].order
                if given and not given.suggested:
                    self.redirected.discard(event.who)

    def _play_beat(self, draft: Draft, past: PastBeat, places: range, whole_turn: bool) -> None:
        """Play a past beat again, and note it if what was done in it cannot be."""
        fight, then = draft.fight, past.before
        if not then.round:
            if not fight.round:
                start.run(draft)
                update_turn(draft)
            return
        turn = self._counterpart(fight, then)
        if turn == ROUND_END:
            finish_beat(draft)
        elif turn:
            events_before = len(draft.events)
            self._play_the_action(draft, past, places)
            if len(draft.events) > events_before:
                finish_beat(draft)
                while whole_turn and turn.who and (fight.round, fight.turn) == (then.round, turn):
                    fight.game.rounds.play(draft, turn)
                    finish_beat(draft)
        elif then.turn.who and self._is_an_action(then.turn):
            if past.is_replaced or past.wholly_missed:
                return  # Nothing was done in it anyway.
            self.dropped.append((places, self._why_not_played(fight, past), False))

    def _is_an_action(self, turn: Turn) -> bool:
        """Say whether someone acts in a beat, which then neither opens nor ends its round."""
        return turn != ROUND_END and turn.phase not in self._again.opening_phases

    def _play_the_action(self, draft: Draft, past: PastBeat, places: range) -> None:
        """Play the beat whose turn it is. If its action drops out, keep that for another use."""
        events_before = len(draft.events)
        was_missed = None if past.is_replaced else past.wholly_missed
        if was_missed:
            self._again.pass_over(draft, was_missed.why)
        else:
            self._again.play(draft, past)
        for place, event in enumerate(draft.events[events_before:], events_before):
            if not (isinstance(event, TurnMissed) and event.why) or event == past.turn_missed:
                continue
            if was_missed:
                draft.events[place] = was_missed
                continue
            actions = (e for e in draft.events[events_before:] if isinstance(e, Attacked))
            in_part = any(actions)
            self.dropped.append((places, event.why, in_part))
            if not in_part:
                command, rolls = self._again.command_for(past), self._dice.unused_here()
                draft.events[place] = event.replace(command=command, rolls=rolls)

    def _counterpart(self, fight: Fight, then: Fight) -> Turn | None:
        """Return the beat to come that is the one that the table had reached, if there is one."""
        if not (fight.running and fight.round == then.round and anyone_left(fight)):
            return None
        phase, who = then.turn
        if then.turn == fight.turn:
            return fight.turn
        if phase in self._again.opening_phases:
            # Others may have been in the same beat, so it goes on without its owner.
            in_its_phase = fight.turn if fight.turn.phase == phase else None
            return then.turn if then.turn in pending(fight) else in_its_phase
        actions = filter(self._is_an_action, pending(fight))
        return next(
            (turn for turn in actions if turn == then.turn or (who and turn.who == who)), None
        )

    def _why_not_played(self, fight: Fight, past: PastBeat) -> str:
        then = past.before
        one = fight.everyone.get(then.turn.who)
        if one is None or not one.standing:
            return why_gone(fight, then.turn.who, then)
        if not fight.running:
            return "the fight was over" if fight.ended else "the fight had not started"
        return self._again.why_not_played(fight, past)

    # The beats that it did not.

    def catch_up(
        self,
        draft: Draft,
        then: Fight,
        is_about_to_play: bool = False,
        as_before: Iterable[Event] = (),
    ) -> None:
        """Bring an amended fight to the round and the turn that the table had reached.

        `as_before` has the events with which an earlier amendment got there, if one did.
        """
        fight = draft.fight
        while turn := self._overdue(fight, then):
            past = self._past_beat(self._round_ends.get(fight.round, then))
            is_an_action = self._is_an_action(turn)
            is_owed = is_an_action and self._is_owed(
                fight, turn, past._replace(events=tuple(as_before))
            )
            has_begun = is_about_to_play or any(one.committed for one in past.before)
            if is_owed and not has_begun and fight.round == then.round:
                return  # The table has not passed their place, so they are simply next.
            give_the_turn(draft, turn)
            if is_owed:
                fight.game.rounds.play(draft, turn)
            elif is_an_action:
                self._again.pass_over(draft)
            elif turn != ROUND_END:
                self._again.play(draft, past)
            finish_beat(draft)
        if turn := self._counterpart(fight, then):
            give_the_turn(draft, turn)

    def _is_owed(self, fight: Fight, turn: Turn, past: PastBeat) -> bool:
        if not turn.who or (fight.round, turn.who) in self._called_off:
            return False
        return self._again.is_owed(fight, fight[turn.who], past)

    def _overdue(self, fight: Fight, then: Fight) -> Turn | None:
        """Return the first beat to come that the table had already gone past, if there is one."""
        if not (fight.running and then.running and anyone_left(fight)) or fight.round > then.round:
            return None
        if fight.round < then.round:
            return fight.turn
        if fight.turn == then.turn or then.turn == ROUND_END:
            return None
        if self._rank(fight.turn) < self._rank(then.turn):
            return fight.turn
        reached = self._counterpart(fight, then)
        if reached is None or reached.phase in self._again.opening_phases:
            return None
        still_to_come = {turn.who for turn in pending(then)}
        ahead = takewhile(lambda turn: turn != reached, pending(fight))
        return next((turn for turn in ahead if turn.who not in still_to_come), None)

    def _rank(self, turn: Turn) -> int:
        """Return the place in a round of a beat's phase. All those of actions count as one."""
        phases = self._again.opening_phases
        return phases.index(turn.phase) if turn.phase in phases else len(phases)
