"""Turning keys, typed commands and filled-in forms into steps of a session."""

from collections.abc import Sequence
from functools import partial

from affray import routes
from affray.draw.cells import wrap_all
from affray.keys import key_label, live_actions
from affray.panes.status import key_offer, what_a_reaction_did
from affray.prompts.command_line import Submit
from affray.prompts.dice import DicePrompt
from affray.prompts.prompt import KeyChoice, Prompt
from affray.prompts.slots import ChoicePrompt, PartialCommand
from affray.prompts.who import WhoPrompt
from affray.screens.base import Job, Underway
from affray.screens.fight import FightScreen
from affray.sheet_draft import SheetDraft
from affray_rules.amending.correction import Progress
from affray_rules.commands.overrule import rewrite
from affray_rules.decide import Decision
from affray_rules.dice.sources import DiceWanted
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Combatant, Turn
from affray_rules.engine.joining import join
from affray_rules.engine.model import Raw, Sheet
from affray_rules.language.command import Command
from affray_rules.language.slots import Who, word_for
from affray_rules.text import Line, accent, line, listed, plain
from affray_saves.content.libraries import UserLibrary
from affray_saves.importing.spotting import is_a_stat_block, takes_stat_blocks
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.corrections import CORRECTIONS
from affray_saves.play.open_fight import Work, as_work
from affray_saves.play.session import Session

HORDE = 100
"""In a fight of more than this, a typed `round` is played beat by beat, as its key is."""


class SessionScreen(FightScreen):
    """The half of the live screen that changes the fight.

    An action with no `do_` method is the command of that name, and prompts fill in its slots.
    `LiveScreen` adds the drawing and the other actions, among them help, quit and round.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(live_actions(session.history.game))
        self.session = session
        self._is_leaving = False
        self._abandoned: routes.SheetForm | None = None  # A form that redo would open again.

    # From a key to a command.

    def act(self, action: str) -> Prompt | None:
        if hasattr(self, f"do_{action}"):
            return super().act(action)
        command = self.session.commands[action]
        return self.begin(command, self._implied_people(command))

    def _implied_people(self, command: Command) -> list[Combatant]:
        """Return whom a command's key is for without asking: an order's is whoever has the turn."""
        first_slot = command.slots[0] if command.slots else None
        if not isinstance(first_slot, Who) or first_slot.by_key == "ask":
            return []
        active = self.session.fight.active
        return [active] if active else []

    def begin(self, command: Command, people: list[Combatant]) -> Prompt | None:
        """Begin a command for these people, and return the prompt for whatever it still needs."""
        if command.instead and people:
            other_name, word_the_offer = command.instead
            scope = self.session.parse(f"{command.name} {word_for(people)}").scope
            if offer := word_the_offer(scope):
                ways = {
                    "enter": ("add a second", partial(self._ask_for_slots, command.name, people)),
                    "r": (offer, partial(self._ask_for_slots, other_name, people)),
                }
                return KeyChoice(line(f"{people[0].name} has already declared a spell."), ways)
        return self._ask_for_slots(command.name, people)

    def _ask_for_slots(self, name: str, people: list[Combatant]) -> Prompt | None:
        """Return the prompt for a command's first empty slot, or with none empty, run it."""
        text = f"{name} {word_for(people)}" if people else name
        make_new = self._make_a_foe if name == "add" else None
        return self.partial_command(text, self.submit, people)._replace(make_new=make_new).ask()

    def partial_command(
        self, text: str, submit: Submit, people: Sequence[Combatant] = ()
    ) -> PartialCommand:
        """Return a command for prompts to finish. `people` are those whom it names so far."""
        offered = self._first_offered(people)
        return PartialCommand(
            self.session, submit, text, WhoPrompt, offered, selected=self.selected
        )

    def _first_offered(self, people: Sequence[Combatant]) -> str:
        """Return the tag that Enter picks: these people's likely target, or whoever is in focus."""
        if people:
            return self.session.fight.game.rounds.aimed_at(self.session.fight, people[0])
        focus = self.view().focus
        return focus.tag if focus else ""

    # From a command to a step.

    def submit(self, text: str) -> Prompt | None:
        """Run a whole command, and return the prompt for any dice that have to be typed."""
        if self._is_leaving:
            return None  # More lines were pasted after a `quit`.
        command = text.casefold()
        if command == "help":
            return self.act("help")
        if command in ("q", "quit"):
            return self.act("quit")
        if command == "round" and len(self.session.fight.lineup) > HORDE:
            return self.act("round")  # As one step it could be neither watched nor stopped.
        name = command.split()[0] if command.strip() else ""
        return self.carry_out(name, self.session.begin(text))

    def carry_out(self, name: str, work: Work) -> Prompt | None:
        """Do the work of the command `name`. If it needs dice or time, return a prompt for that."""
        turn_before, history = self.session.fight.turn, self.session.history
        step_before = history.latest
        try:
            progress = next(work)
        except StopIteration as done:
            self._show_what_was_done(name, done.value, turn_before)
            if name == "react":  # Its part of a long step may be out of the log's view.
                self.say(*what_a_reaction_did(step_before, history, self.keymap))
            return None
        except DiceWanted:
            return self._ask_for_dice(name)
        waiting = Prompt(line(accent("Amending")))
        self.job = self._in_pieces(name, work, progress, waiting)
        return waiting

    def _in_pieces(self, name: str, work: Work, progress: Progress, waiting: Prompt) -> Job:
        """Do the rest of an amendment as a job. The prompt `waiting` is open meanwhile."""
        turn_before = self.session.fight.turn
        try:
            while True:
                words = f"Deciding again: {progress.done:,} of {progress.total:,} steps."
                yield Underway(words, "Stopped. Nothing is changed.")
                progress = next(work)
        except StopIteration as done:
            self._show_what_was_done(name, done.value, turn_before)
            next_prompt = None
        except DiceWanted:
            next_prompt = self._ask_for_dice(name)
        finally:
            self.prompt = None
        self.prompt = waiting.followed_by(next_prompt)

    def _ask_for_dice(self, name: str) -> Prompt:
        """Return the prompt for the roll that the session is waiting for."""
        session = self.session
        assert session.waiting
        undo = self.keymap.key("undo"), partial(self.submit, "undo")
        offer = session.faces_to_offer(session.waiting.wanted)
        return DicePrompt(
            session.waiting,
            session.mode,
            offer,
            lambda faces: self.carry_out(name, session.answer(faces)),
            undo,
        )

    def _show_what_was_done(self, name: str, replies: list[Line], turn_before: Turn) -> None:
        self._abandoned = None
        if name in CORRECTIONS:
            self._report_an_amendment(replies)
        elif name in SESSION_COMMANDS and name != "reroll":  # The log shows what the others did.
            self.say(*replies)
        if name in ("next", "round", "end") or self.session.fight.turn != turn_before:
            self.selected = ""
        self.board.follow()

    def _report_an_amendment(self, report: list[Line]) -> None:
        """Show what an amendment changed: above the footer if it fits there, or else on its own."""
        width, _ = self.app.size
        if len(wrap_all(report, width - 2)) < self.most_notice_rows:
            self.say(*report, key_offer(self.keymap, "undo", "takes the whole amendment back"))
        else:
            heading, *differences = map(plain, report)
            self.host.open(routes.Report(heading, differences))

    @property
    def most_notice_rows(self) -> int:
        return max(super().most_notice_rows, self.app.size.height * 2 // 3)

    def release(self) -> None:
        self._is_leaving = True
        self.session.close()

    # From a form to a step.

    def do_edit(self) -> None:
        one = self.in_focus()

        def save(sheet: Sheet, count: int) -> None:
            if sheet != one.sheet:
                self._take_step(
                    f"edit {sheet.name}", lambda draft: rewrite(draft, draft.fight[one.tag], sheet)
                )

        draft = SheetDraft.for_editing(self.session.library, one.sheet)
        fight = self.session.fight
        self.host.open(
            routes.SheetForm(f"Edit {one.name}", draft, fight, save, self._keep_abandoned)
        )

    def do_create(self) -> None:
        self._open_new_sheet("New character", {"player": True})

    def _make_a_foe(self, name: str) -> None:
        self._open_new_sheet("New foe", {**self.session.history.game.new_foe, "name": name})

    def _open_new_sheet(self, title: str, fields: Raw) -> None:
        """Open a form with these fields filled in. Saving it adds the combatant to the fight."""

        def save(sheet: Sheet, count: int) -> None:
            self._take_step(f"create {sheet.name}", lambda draft: join(draft, sheet, count))

        draft = SheetDraft.new(self.session.library, fields)
        is_a_foe = "player" not in fields
        form = routes.SheetForm(
            title, draft, self.session.fight, save, self._keep_abandoned, asks_how_many=is_a_foe
        )
        self.host.open(form)

    def paste(self, text: str) -> bool:
        """Open a stat block that is pasted at `+`, or while nothing is being asked."""
        prompt = self.prompt
        is_at_add = isinstance(prompt, ChoicePrompt) and prompt.so_far.make_new is not None
        game = self.session.history.game
        would_take_one = is_at_add or (prompt is None and takes_stat_blocks(game))
        if not (would_take_one and is_a_stat_block(text)):
            return super().paste(text)
        in_time = partial(self._add_pasted, is_in_time=True) if self.session.fight.running else None
        self.host.open(
            routes.Pasted(
                text,
                game,
                self._add_pasted,
                "keep and add",
                asks_how_many=True,
                use_this_round=in_time,
            )
        )
        self.prompt = None
        return True

    def _add_pasted(self, sheets: Sequence[Sheet], count: int, is_in_time: bool = False) -> None:
        def join_all(draft: Draft) -> None:
            for sheet in sheets:
                join(draft, sheet, count, is_in_time=is_in_time)

        self.session.library = UserLibrary(self.session.history.game)
        self._take_step(f"create {listed(sheet.name for sheet in sheets)}", join_all)

    def _take_step(self, words: str, decision: Decision) -> None:
        """Take a step that is no typed command, and record it under these words."""
        self.prompt = self.carry_out(words, as_work(self.session.take_step, words, decision, {}))

    def _keep_abandoned(self, form: routes.SheetForm) -> None:
        """Keep a form that was left unsaved, so that redo can open it until the next step."""
        self._abandoned = form
        self.warn([f"The sheet is not saved. {key_label(self.keymap.key('redo'))} brings it back."])

    def do_redo(self) -> None:
        """Open the form that was left unsaved, if there is one, or else redo a step."""
        form = self._abandoned
        self._abandoned = None
        if form:
            self.host.open(form)
        else:
            self.submit("redo")
