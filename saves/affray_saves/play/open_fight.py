"""Taking, undoing and rerolling the steps of a fight. Each is saved before it is shown."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import ValidationError

from affray_rules import limits
from affray_rules.decide import Decision, commands_of, decide, decision_of
from affray_rules.dice.sources import (
    DiceMode,
    DiceWanted,
    Request,
    RerollDice,
    TableDice,
    WrongFaces,
)
from affray_rules.engine.draft import Draft, LastStep
from affray_rules.engine.events.action import Rolled
from affray_rules.engine.events.time import Rerolled
from affray_rules.engine.fight import Fight
from affray_rules.engine.history import Step
from affray_rules.errors import Refusal
from affray_rules.language.reading import first_problem
from affray_rules.text import Line, dim, line
from affray_rules.words import folded, split
from affray_saves.content.libraries import UserLibrary
from affray_saves.fights import catalog, now_playing, save_format
from affray_saves.fights.replaying import SavedFight
from affray_saves.fights.save_format import SaveSummary
from affray_saves.fights.savefile import SaveFile

Faces = Mapping[str, Sequence[str]]
"""Typed faces by tag, in the order that they will be used."""


class OpenFight:
    """A fight together with its open save, which is written at every change."""

    def __init__(self, file: SaveFile, saved: SavedFight) -> None:
        self.file = file
        self.saved = saved
        self.history = saved.history
        self.library = UserLibrary(saved.history.game)
        self.mode: DiceMode = saved.mode  # Differs from the saved one under `do --dice`.
        self.held: dict[str, list[str]] = {}  # Faces typed ahead of their rolls, by tag.
        self.typed_before: dict[str, str] = {}  # The faces typed for each roll, by its place.
        self._last_without_a_step = ""  # The text of the last entry that was no step.
        # How to decide a step again, for those that no typed command could repeat.
        self._decisions: list[tuple[Step, Decision]] = []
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

    def perform(self, words: str, decision: Decision, answers: Faces | None = None) -> list[Line]:
        """Take a step that no command spells, such as a whole sheet from the form."""
        lines = self.take_step(words, self.fight.copy(), decision, answers)
        self._decisions.append((self.history.steps[-1], decision))
        return lines

    def take_step(
        self, command: str, copy: Fight, decision: Decision, answers: Faces | None
    ) -> list[Line]:
        """Decide a step on a copy of the fight, and if nothing refuses it, save it."""
        answers = answers or {}
        faces = {
            tag: [*self.held.get(tag, ()), *answers.get(tag, ())] for tag in {*self.held, *answers}
        }
        source = TableDice(self.saved.header.seed, self.mode, faces)
        draft = Draft(copy, source)
        try:
            _decide(draft, decision)
        except DiceWanted as wanted:
            unfinished = Step(command, tuple(draft.events), draft.fight.names, 0, "")
            wanted.so_far = _log_lines(unfinished)
            raise
        except WrongFaces as wrong:
            # Drop the wrong faces and any held after them, or they would refuse every later try.
            roller = wrong.request.who
            held = self.held.get(roller, [])
            del held[source.used[roller] - 1 :]
            raise
        lines = self._commit(command, draft)
        unused = {tag: held[source.used[tag] :] for tag, held in self.held.items()}
        self.held = {tag: held for tag, held in unused.items() if held}
        self.typed_before |= source.typed
        return lines

    def _commit(self, command: str, draft: Draft, replacing: bool = False) -> list[Line]:
        """Add a decided step to the history, save it, and return its lines.

        With `replacing`, it takes the place of the last step.
        """
        history = self.history
        back = {"to": history.position - 1} if replacing else {}
        steps_before = history.position - 1 if replacing else history.position
        new = Step.of(command, draft.events, draft.fight)
        entry = save_format.step_text(new, steps_before + 1, history.steps[steps_before], **back)
        if steps_before >= limits.STEPS:
            raise Refusal(
                f"A fight holds {limits.STEPS:,} steps. Carry on with: affray new --after"
            )
        if self.file.size + len(entry.encode()) > save_format.FULL_AT:
            raise Refusal("This save is as large as one can be. Carry on with: affray new --after")
        if replacing:
            history.go_to(steps_before)
        step = history.add(command, draft.events, draft.fight)
        self.record(entry)
        return _log_lines(step)

    def _decision_of(self, step: Step) -> Decision:
        """Return the decision that made a step, so that it can be made again."""
        first_word = split(step.command)[0].text
        if folded(first_word) in commands_of(self.history.game):
            return decision_of(step.command, self.library)
        for known, decision in self._decisions:
            if known is step:
                return decision
        raise Refusal(
            "The last step was made in the sheet form before this fight was reopened, "
            "so it cannot be rolled again. Undo it, or overrule the roll."
        )

    def record(self, entry: str) -> str:
        """Add an entry to the file and save it. Return the entry's text, as it was written."""
        self.file.add(entry)
        self.save()
        return entry

    def save(self) -> None:
        """Write the save, and if that works, note for the players' view that it was played."""
        self.file.save(self.summary())
        if not self.file.unsaved:
            now_playing.note_play(self._playing_note(), under_way=self.fight.running)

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
            # A target number can be a foe's, so it is left out.
            pool = request.roll.pool
            dice = f"{pool.dice}d{pool.sides}" if pool.target else str(pool)
            note = now_playing.Asking(
                path=str(self.file.path.resolve()),
                step=self.history.position,
                who=request.who,
                label=request.roll.label,
                dice=dice,
            )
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
        gist = self.history.undo()
        self.record_without_a_step("undo", to=self.history.position)
        return [line(dim("Undid: "), gist)]

    def redo(self) -> list[Line]:
        gist = self.history.redo()
        self.record_without_a_step("redo", to=self.history.position)
        return [line(dim("Redid: "), gist)]

    def reroll(self) -> list[Line]:
        """Take the last step again with fresh dice.

        Typed faces stay, unless they are all that there was to roll.
        """
        history = self.history
        step = history.steps[history.position]
        rolls = [event for event in step.events if isinstance(event, Rolled) and event.dice]
        if not rolls or not history.position:
            raise Refusal("The last step rolled no dice.")
        before = history.at(history.position - 1)
        thrown = [(roll.who, roll.pool, roll.throw) for roll in rolls]
        kept = [] if all(roll.typed for roll in rolls) else thrown
        draft = Draft(before, RerollDice(TableDice(self.saved.header.seed, "app", {}), kept))
        draft.emit(Rerolled(salt=self.fight.salt + 1))
        decision = self._decision_of(step)
        _decide(draft, decision)
        lines = self._commit(step.command, draft, replacing=True)
        self._decisions.append((history.steps[-1], decision))
        return lines

    def revise(self, decision: Decision) -> list[Line]:
        """Have a command decide the last step again, with the same dice, and take its place."""
        history = self.history
        step = history.steps[history.position]
        if not history.position:
            raise Refusal("There is no step to take again.")
        rolls = [event for event in step.events if isinstance(event, Rolled)]
        thrown = [(roll.who, roll.pool, roll.throw) for roll in rolls]
        source = RerollDice(TableDice(self.saved.header.seed, "app", {}), thrown, all_stand=True)
        draft = Draft(history.at(history.position - 1), source)
        draft.last_step = LastStep(step.events, self._decision_of(step))
        _decide(draft, decision)
        return self._commit(step.command, draft, replacing=True)

    def faces_to_offer(self, wanted: DiceWanted) -> str:
        """Return the faces that were typed for this roll before it was undone, if any were."""
        request = wanted.request
        if request.place in self.typed_before:
            return self.typed_before[request.place]
        # They may have been typed before the fight was reopened, and be in the step to redo.
        history = self.history
        if not history.can_redo:
            return ""
        undone = history.steps[history.position + 1]
        rolls = [event for event in undone.events if isinstance(event, Rolled)]
        own_rolls = [roll for roll in rolls if roll.who == request.who and roll.dice]
        nth = request.nth - self.fight.rolls.get(request.who, 0)
        if 0 <= nth < len(own_rolls) and own_rolls[nth].typed:
            return own_rolls[nth].as_typed()
        return ""


def _decide(draft: Draft, decision: Decision) -> None:
    """Run a decision on a draft, and turn an invalid event into a refusal."""
    try:
        decide(draft, decision)
    except ValidationError as error:
        # An event that would not load again is never written.
        raise Refusal(first_problem(error)) from None


def _log_lines(step: Step) -> list[Line]:
    return [log_line.indented for log_line in step.log_lines]
