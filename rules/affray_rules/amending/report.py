"""Saying in a few lines what an amendment has changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from affray_rules.amending.beats import plays_beats
from affray_rules.amending.dice import OldRoll, Use
from affray_rules.dice.faces import Throw
from affray_rules.dice.pool import Pool
from affray_rules.engine.events.action import Rolled
from affray_rules.engine.events.amending import TurnMissed
from affray_rules.engine.fight import Combatant, Fight, Names
from affray_rules.engine.history import History, Step
from affray_rules.language.editing import describe_differences
from affray_rules.text import Line, counted, dim, line, listed, strong, warn

MOST_ROLLS_DESCRIBED = 3


class Dropped(NamedTuple):
    """A later step, or one turn in it, that can no longer happen."""

    number: int
    step: Step
    places: range  # Among the step's events.
    why: str

    @property
    def words(self) -> str:
        if not plays_beats(self.step):
            return self.step.command_in_names
        events = self.step.events[self.places.start : self.places.stop]
        return Step(self.step.command, events, self.step.names, 0, "").headline


def describe_roll(name: str, label: str, pool: Pool, throw: Throw) -> str:
    """Return a roll in a few words, as in "Orc morale 6 5 2"."""
    return f"{name} {label} {pool.as_typed(throw.faces) or f'={throw.result}'}"


def describe_step(step: Step) -> str:
    """Return a step in a line: what was done, and its first few rolls."""
    done = step.headline if plays_beats(step) else step.command_in_names
    rolls = [
        describe_roll(step.names(event.who), event.label, event.pool, event.throw)
        for event in step.events
        if isinstance(event, Rolled) and event.dice
    ]
    more = ["..."] if len(rolls) > MOST_ROLLS_DESCRIBED else []
    return f"{done} ({'; '.join(rolls[:MOST_ROLLS_DESCRIBED] + more)})" if rolls else done


@dataclass
class Report:
    """What an amendment did. It is made while `history` is still the one without it."""

    how: str
    number: int
    corrected: Step | None
    history: History
    kept: int
    steps: list[Step]  # Those that follow step `kept`.
    now: Fight
    dropped: list[Dropped]
    unused: list[OldRoll]
    uses: list[Use]

    def lines(self) -> list[Line]:
        """Return a heading, and then a line for each thing that now differs."""
        differences = [
            *self._combatants(),
            *self._standing_of_the_fight(),
            *self._steps_dropped(),
            *self._rolls(),
            *self._turns_missed(),
        ]
        return [self._heading(), *(differences or [line(dim("Nothing else differs."))])]

    @property
    def _names(self) -> Names:
        return Names(self.history.now.names | self.now.names)

    def _heading(self) -> Line:
        if self.corrected is None:
            was = describe_step(self.history.steps[self.number])
            return line(strong(f"Step {self.number} is omitted: "), was)
        verb = "is inserted" if self.how == "insert" else "is now"
        return line(strong(f"Step {self.number} {verb}: "), describe_step(self.corrected))

    def _combatants(self) -> Iterator[Line]:
        before, after = self.history.now.everyone, self.now.everyone
        for tag in before | after:
            if change := _describe_change(before.get(tag), after.get(tag)):
                yield line(strong(self._names(tag)), f": {change}")

    def _standing_of_the_fight(self) -> Iterator[Line]:
        was, now = self.history.now, self.now
        if was.verdict != now.verdict:
            yield line(warn(now.verdict or "The fight is no longer decided"))
        if was.ended != now.ended:
            yield line(warn("The fight is over" if now.ended else "The fight goes on"))
        elif now.running and (was.round, was.turn.who) != (now.round, now.turn.who):
            turn = f", and {now.active.name}'s turn" if now.active else ""
            yield line(warn(f"It is now round {now.round}{turn}"))

    def _steps_dropped(self) -> Iterator[Line]:
        for dropped in self.dropped:
            why = dropped.why.splitlines()[0].removesuffix(".")
            yield line(
                warn("Dropped: "), f"step {dropped.number}, {dropped.words}", dim(f" ({why})")
            )

    def _rolls(self) -> Iterator[Line]:
        """List the rolls that dropped out, those that are new, and those with other dice."""
        with_their_steps = {(each.number, place) for each in self.dropped for place in each.places}
        dropped = [
            describe_roll(
                self._names(roll.event.who), roll.event.label, roll.event.pool, roll.event.throw
            )
            for roll in self.unused
            if (roll.step, roll.place) not in with_their_steps
        ]
        new = [self._describe_use(use) for use in self.uses if use.is_new]
        resized = [
            f"{self._describe_use(use)} (was {use.old.event.as_typed()})"
            for use in self.uses
            if use.old and not use.is_new and use.old.event.dice != use.request.roll.pool.dice
        ]
        headings = ("Rolls dropped", "New rolls", "Rolls with more or fewer dice")
        for heading, rolls in zip(headings, (dropped, new, resized), strict=True):
            if rolls:
                yield line(warn(f"{heading}: "), "; ".join(rolls))

    def _describe_use(self, use: Use) -> str:
        roll = use.request.roll
        return describe_roll(use.request.name, roll.label, roll.pool, use.throw)

    def _turns_missed(self) -> Iterator[Line]:
        missed = _count_missed(self.steps) - _count_missed(self.history.in_effect[self.kept + 1 :])
        for tag in dict.fromkeys(tag for tag, _ in missed):
            whole, parts = missed[tag, False], missed[tag, True]
            what = [counted(whole, "turn")] if whole else []
            what += [f"part of {counted(parts, 'turn')}"] if parts else []
            yield line(warn("Not played: "), f"{self._names(tag)} missed {listed(what)}")


def _count_missed(steps: Iterable[Step]) -> Counter[tuple[str, bool]]:
    """Count the turns that nobody played, by whose they were and whether it was only a part."""
    events = (event for step in steps for event in step.events)
    return Counter((e.who, e.partly) for e in events if isinstance(e, TurnMissed) and not e.why)


def _describe_change(before: Combatant | None, after: Combatant | None) -> str:
    """Say how someone stood before an amendment and after it, or nothing if it is the same."""
    if before is None or after is None:
        return "is no longer in the fight" if before else "is now in the fight"
    changes = []
    if before.present != after.present:
        changes.append("is back in the fight" if after.present else "is out of the fight")
    if before.status != after.status:
        changes.append(f"{before.status} → {after.status}")
    if before.sheet != after.sheet:
        changes.append(describe_differences(before.sheet, after.sheet))
    if before.initiative != after.initiative and after.initiative is not None and before.standing:
        changes.append(f"initiative {before.initiative} → {after.initiative}")
    had, has = ({c.name: c for c in one.conditions} for one in (before, after))
    changes += [f"no longer {name}" for name in had if name not in has]
    changes += [
        f"{name} on other terms" if name in had else f"now {name}"
        for name in has
        if has[name] != had.get(name)
    ]
    return ", ".join(filter(None, changes))
