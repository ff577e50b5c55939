"""Taking, undoing and amending the steps of a fight. Each is saved before it is shown."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, Self

from affray_rules import limits
from affray_rules.amending.correction import Correction, Progress
from affray_rules.decide import Decision, decide
from affray_rules.dice.sources import DiceMode, DiceWanted, Request, TableDice, WrongFaces
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import Rolled
from affray_rules.engine.fight import Fight
from affray_rules.engine.step import Step
from affray_rules.errors import Refusal
from affray_rules.readers.players.asking import ask_for
from affray_rules.text import Line, dim, line, listed, warn
from affray_saves.content.libraries import UserLibrary
from affray_saves.fights import catalog, now_playing, save_format
from affray_saves.fights.replaying import SavedFight
from affray_saves.fights.save_format import SaveSummary
from affray_saves.fights.savefile import SaveFile
from affray_saves.files.decoding import storable

Faces = Mapping[str, Sequence[str]]
"""Typed faces by tag, in the order that they will be used."""
Work = Generator[Progress, None, list[Line]]
"""A change to the fight, done a piece at a time, which ends with the lines to show.

Only an amendment has pieces. Nothing is changed until the last, so it can be left unfinished.
"""


class Waiting(NamedTuple):
    """A change that cannot be decided until some real dice have been typed."""

    wanted: DiceWanted
    answers: Faces  # Those that have been typed for it so far.
    try_again: Callable[[Faces], Work]
    is_in_the_past: bool  # It is an amendment, which has newly called for the roll.


def as_work(change: Callable[..., list[Line]], *arguments: object) -> Work:
    """Return the work of a change that is made in one piece."""
    yield from ()
    return change(*arguments)


def finish(work: Work) -> list[Line]:
    """Do all of some work, and return its lines."""
    while True:
        try:
            next(work)
        except StopIteration as done:
            lines: list[Line] = done.value
            return lines


class OpenFight:
    """A fight together with its open save, which is written at every change."""

    def __init__(self, file: SaveFile, saved: SavedFight) -> None:
        self.file = file
        self.saved = saved
        self.history = saved.history
        self.library = UserLibrary(saved.history.game)
        self.mode: DiceMode = saved.mode  # Differs from the saved one under `do --dice`.
        self.held: dict[str, list[str]] = {}  # Faces typed ahead of their rolls, by tag.
        self.typed_before: dict[tuple[str, str], str] = {}  # By each roll's place and purpose.
        self._last_without_a_step = ""  # The text of the last entry that was no step.
        self.waiting: Waiting | None = None
        self._registered_path = ""  # The file's real path, as the players' view knows it.
        self._is_demo = False

    def register(self) -> None:
        """Tell the list of fights, and any players' view, which file this fight is in."""
        catalog.register(self.file.path, self.saved.header, self.saved.party)
        before = self._registered_path
        self._registered_path = str(self.file.path.resolve())
        self._is_demo = catalog.is_demo(self.file.path)
        if before and before != self._registered_path:
            now_playing.note_move(before, self._registered_path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.file.close()

    @property
    def fight(self) -> Fight:
        return self.history.now

    # Each of these changes takes the `answers` that have been typed for it so far.

    def take_step(self, command: str, decision: Decision, answers: Faces) -> list[Line]:
        """Decide a step on a copy of the fight, and if nothing refuses it, save it."""
        with self._rolling(answers, partial(as_work, self.take_step, command, decision)) as dice:
            draft = Draft(self.fight.copy(), dice)
            draft.dice_mode = self.mode
            decide(draft, decision)
            return self._commit(command, draft)

    def revise(self, command: Decision, answers: Faces) -> list[Line]:
        """Have a command decide the last step again, with the same dice, and take its place."""
        from affray_rules.amending import last_step

        with self._rolling(answers, partial(as_work, self.revise, command)) as dice:
            return self._replace_last(last_step.revised(self.history, self.library, dice, command))

    def amend(self, correction: Correction, answers: Faces) -> Work:
        """Put a past step right, decide those after it again, and save them all as one entry."""
        from affray_rules.amending import correcting

        correction = correction._replace(command=storable(correction.command).strip())
        history, command = self.history, str(correction)
        with self._rolling(answers, partial(self.amend, correction), in_the_past=True) as dice:
            working = correcting.amend(history, correction, self.library, dice)
            kept, steps, report = yield from working
            lines = report.lines()
            entry = save_format.amendment_text(command, kept, history.steps[kept], steps)
            self._check_room(entry, length=kept + len(steps))
            history.begin_amendment(command, kept, len(steps))
            for step in steps:
                history.replay(step.command, step.events)
            self.record(entry)
        if self.held:
            names = listed(map(self.fight.names, self.held))
            lines.append(
                line(warn(f"The faces held for {names} were not used, and are still held."))
            )
        return lines

    def answer(self, faces: str) -> Work:
        """Give the faces that are being waited for, and try the change again."""
        assert self.waiting
        wanted, answers, try_again, _ = self.waiting
        roller = wanted.request.who
        return try_again({**answers, roller: [*answers.get(roller, ()), faces]})

    @contextmanager
    def _rolling(
        self, answers: Faces, try_again: Callable[[Faces], Work], in_the_past: bool = False
    ) -> Iterator[TableDice]:
        """Give the dice for one try at a change. Held faces are spent only if it is made."""
        self.waiting = None
        rollers = {*self.held, *answers}
        faces = {tag: [*self.held.get(tag, ()), *answers.get(tag, ())] for tag in rollers}
        dice = TableDice(self.saved.header.seed, self.mode, faces)
        try:
            yield dice
        except DiceWanted as wanted:
            self.waiting = Waiting(wanted, answers, try_again, in_the_past)
            raise
        except WrongFaces as wrong:
            # Drop the wrong faces and any held after them, or they would refuse every later try.
            roller = wrong.request.who
            del self.held.get(roller, [])[dice.used[roller] - 1 :]
            raise
        unused = {tag: held[dice.used[tag] :] for tag, held in self.held.items()}
        self.held = {tag: held for tag, held in unused.items() if held}
        self.typed_before |= {
            (request.place, self._purpose(request.who, request.roll.label)): faces
            for request, faces in dice.typed
        }

    def _commit(self, command: str, draft: Draft, replacing: bool = False) -> list[Line]:
        """Add a decided step to the history, save it, and return its lines.

        With `replacing`, it takes the place of the last step.
        """
        history = self.history
        kept = history.position - 1 if replacing else history.position
        back = {"to": kept} if replacing else {}
        step = Step.of(command, draft.events, draft.fight)
        entry = save_format.step_text(step, kept + 1, history.steps[kept], **back)
        self._check_room(entry, length=kept + 1)
        if replacing:
            history.go_to(kept)
        history.append(step, draft.fight)
        self.record(entry)
        offers = (
            line(dim(f"{offer.ability} {offer.effect}: {offer.command}")) for offer in step.offers
        )
        return [*(told.indented for told in step.lines_shown(history.game.panes.log)), *offers]

    def _replace_last(self, draft: Draft) -> list[Line]:
        last = self.history.latest
        return self._commit(last.command, draft, replacing=True)

    def _check_room(self, entry: str, length: int) -> None:
        """Refuse an entry that would make the fight too long, or its save too large."""
        if length > limits.STEPS:
            raise Refusal(
                f"A fight holds {limits.STEPS:,} steps. Carry on with: affray new --after"
            )
        if self.file.size + len(entry.encode()) > save_format.FULL_AT:
            raise Refusal("This save is as large as one can be. Carry on with: affray new --after")

    def record(self, entry: str) -> str:
        """Add an entry to the file and save it. Return the entry's text, as it was written."""
        self.file.add(entry)
        self.save()
        return entry

    def save(self) -> None:
        """Write the save, and if that works, note for the players' view that it was played."""
        self.file.save(self.summary())
        if not self.file.unsaved:
            now_playing.note_play(self._playing_note(), self.fight.round > 0, self.fight.ended)

    def _playing_note(self) -> now_playing.Playing:
        # Demos are left half played, and should not hold the view when they are.
        undecided = self.fight.running and self.fight.winner is None and not self._is_demo
        return now_playing.Playing(self._registered_path, undecided)

    def show_to_players(self) -> None:
        """Have the players' view turn to this fight."""
        now_playing.turn_to(self._playing_note())

    def tell_players_of(self, request: Request | None) -> None:
        """Note the dice that are being waited for, if any, for the page of whoever rolls them."""
        note = None
        if request and request.player:
            dice, purpose = ask_for(request, self.mode)
            path = str(self.file.path.resolve())
            note = now_playing.Asking(path, self.history.position, request.who, purpose, dice)
        now_playing.note_asking(note)

    def summary(self) -> SaveSummary:
        return SaveSummary.of(self.fight, self.saved.party)

    def record_without_a_step(self, command: str, **change: Any) -> None:
        """Save an entry that is no step, such as an undo or a change of dice mode.

        In a full save it takes the place of the last such entry, so that the file stops growing.
        """
        if self.file.size > save_format.FULL_AT:
            self.file.take_back(self._last_without_a_step)
            change = {
                "to": self.history.position,
                "dice": self.saved.mode,
                "party": self.saved.party,
            }
        self._last_without_a_step = self.record(save_format.entry_text(command, **change))

    def undo(self) -> list[Line]:
        is_an_amendment = self.history.amendment_is_next_to_undo
        gist = self.history.undo()
        self._record_a_jump("undo", "undone" if is_an_amendment else "")
        return [line(dim("Undid: "), gist)]

    def redo(self) -> list[Line]:
        is_an_amendment = self.history.amendment_is_next_to_redo
        gist = self.history.redo()
        self._record_a_jump("redo", "redone" if is_an_amendment else "")
        return [line(dim("Redid: "), gist)]

    def _record_a_jump(self, command: str, amendment: str) -> None:
        """Save an undo or a redo. That of an amendment is never merged with its neighbours."""
        to = self.history.position
        if amendment:
            self.record(save_format.entry_text(command, amendment=amendment, to=to))
        else:
            self.record_without_a_step(command, to=to)

    def reroll(self) -> list[Line]:
        """Take the last step again, with fresh dice from the app."""
        from affray_rules.amending import last_step

        dice = TableDice(self.saved.header.seed, "app", {})
        try:
            draft = last_step.rerolled(self.history, self.library, dice, self.mode)
        except DiceWanted as wanted:  # The new dice call for a total that only a player knows.
            raise Refusal(f"{wanted} Undo the step, and take it again.") from None
        return self._replace_last(draft)

    def faces_to_offer(self, wanted: DiceWanted) -> str:
        """Return the faces that were typed for this roll before it was undone, if any were."""
        request = wanted.request
        purpose = self._purpose(request.who, request.roll.label)
        if faces := self.typed_before.get((request.place, purpose)):
            return faces
        # They may have been typed before the fight was reopened, and be in the step to redo.
        history = self.history
        if not history.can_redo or history.amendment_is_next_to_redo:
            return ""
        undone = history.steps[history.position + 1]
        rolls = [event for event in undone.events if isinstance(event, Rolled)]
        own_rolls = [roll for roll in rolls if roll.who == request.who and roll.dice]
        nth = request.nth - self.fight.rolls.get(request.who, 0)
        if not 0 <= nth < len(own_rolls):
            return ""
        roll = own_rolls[nth]
        return (
            roll.as_typed() if roll.typed and self._purpose(roll.who, roll.label) == purpose else ""
        )

    def _purpose(self, who: str, label: str) -> str:
        return self.history.game.playing_again.purpose_of(self.fight, who, label)
