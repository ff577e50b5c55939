"""Turning keys, typed commands and filled-in forms into steps of a session."""

from collections.abc import Callable
from functools import partial

from affray import routes
from affray.keys import key_label, live_actions
from affray.prompts.dice import DicePrompt
from affray.prompts.prompt import KeyChoice, Prompt
from affray.prompts.slots import PartialCommand, word_for
from affray.prompts.who import WhoPrompt
from affray.screens.fight import FightScreen
from affray.sheet_draft import SheetDraft
from affray_rules.commands.overrule import rewrite
from affray_rules.commands.roster import join
from affray_rules.decide import Decision
from affray_rules.dice.sources import DiceWanted
from affray_rules.engine.fight import Combatant
from affray_rules.engine.model import Raw, Sheet
from affray_rules.language.command import Command
from affray_rules.language.slots import Who
from affray_rules.text import Line, line
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.open_fight import Faces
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
        """Return whom a command's key applies to without asking, which may be nobody."""
        first_slot = command.slots[0] if command.slots else None
        if not isinstance(first_slot, Who) or first_slot.by_key == "ask":
            return []
        if first_slot.by_key == "selected":
            return [self.in_focus()]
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
        offered = self._first_offered(people)
        return PartialCommand(self.session, self.submit, text, WhoPrompt, offered, make_new).ask()

    def _first_offered(self, people: list[Combatant]) -> str:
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
        return self._try_step(text, partial(self.session.run, text), answers={})

    def _try_step(
        self, text: str, step: Callable[[Faces], list[Line]], answers: Faces
    ) -> Prompt | None:
        """Take a step with the dice typed so far. If it needs more, return a prompt for them."""
        turn_before = self.session.fight.turn
        try:
            replies = step(answers)
        except DiceWanted as wanted:
            undo = self.keymap.key("undo"), partial(self.submit, "undo")
            retry = partial(self._try_step, text, step)
            return DicePrompt(wanted, answers, retry, self.session.faces_to_offer(wanted), undo)
        name = text.split()[0].casefold()
        self._abandoned = None
        if name in SESSION_COMMANDS and name != "reroll":  # The log shows what the others did.
            self.say(*replies)
        if name in ("next", "round", "end") or self.session.fight.turn != turn_before:
            self.selected = ""
        self.board.follow()
        return None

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

    def _take_step(self, words: str, decision: Decision) -> None:
        """Take a step that is no typed command, and record it under these words."""
        step = partial(self.session.perform, words, decision)
        self.prompt = self._try_step(words, step, answers={})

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
