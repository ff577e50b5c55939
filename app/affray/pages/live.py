"""The live fight: each key is a short way to a command."""

from collections.abc import Callable
from functools import partial

from affray.desk import Desk
from affray.keys import live_actions
from affray.pages import live_status
from affray.pages.paned import Paned
from affray.panes.scene import Scene
from affray.prompts.command_line import CommandLine
from affray.prompts.dice import DicePrompt
from affray.prompts.give import GivePrompt
from affray.prompts.prompt import KeyChoice, Prompt
from affray.prompts.slots import PartialCommand, word_for
from affray_rules.decide import Decision
from affray_rules.dice.sources import DICE_MODES, DiceWanted
from affray_rules.engine.fight import Combatant
from affray_rules.engine.turns import anyone_left
from affray_rules.errors import Refusal
from affray_rules.language.command import Command
from affray_rules.language.slots import Who
from affray_rules.text import Line, bad, counted, line, warn
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.open_fight import Faces
from affray_saves.play.session import Session


class Live(Paned):
    def __init__(self, desk: Desk, session: Session) -> None:
        super().__init__(desk, live_actions(session.history.game))
        self.session = session
        self._typed: list[str] = []
        self._warned = 0
        self._leaving = False
        self._report = live_status.ChangeReport(session.history)
        desk.say(*(line(warn(warning)) for warning in session.saved.warnings))

    def scene(self) -> Scene:
        history, prompt = self.session.history, self.prompt
        return Scene(
            history.now,
            history.steps,
            history.position,
            self.selected,
            marked=prompt.marked if prompt else (),
            picking=bool(prompt and prompt.picking),
            preview=live_status.preview(history.now),
            report=self._report.paragraphs(),
        )

    def header(self, width: int) -> tuple[Line, Line]:
        half_done = isinstance(self.prompt, DicePrompt) and bool(self.prompt.wanted.so_far)
        return live_status.header(self.session, width, half_done)

    def resting_status(self, width: int) -> tuple[Line, Line]:
        return live_status.status(self.session, self.keymap, self.board.shows_moves)

    def notices(self, width: int) -> list[Line]:
        return live_status.unsaved_warning(self.session, width) + super().notices(width)

    def resting_hints(self) -> list[tuple[str, str]]:
        return live_status.hints(self.session)

    def press(self, key: str) -> None:
        try:
            super().press(key)
        finally:
            warnings = self.session.library.warnings
            self.desk.say(*(line(warn(warning)) for warning in warnings[self._warned :]))
            self._warned = len(warnings)

    # From a key to a step.

    def act(self, action: str) -> Prompt | None:
        if hasattr(self, f"do_{action}"):
            return super().act(action)
        command = self.session.commands[action]
        first = command.slots[0] if command.slots else None
        by_key = first.by_key if isinstance(first, Who) else "ask"
        subject = self.focus() if by_key == "selected" else self.session.fight.active
        return self.begin(command, [subject] if subject and by_key != "ask" else [])

    def begin(self, command: Command, people: list[Combatant]) -> Prompt | None:
        def ask(name: str) -> Prompt | None:
            text = f"{name} {word_for(people)}" if people else name
            return PartialCommand(
                self.session, self.submit, text, self._first_offered(people)
            ).ask()

        if command.instead and people:
            other, wording = command.instead
            scope = self.session.parse(f"{command.name} {word_for(people)}").scope
            if offer := wording(scope):
                ways = {
                    "enter": ("add a second", partial(ask, command.name)),
                    "r": (offer, partial(ask, other)),
                }
                return KeyChoice(line(f"{people[0].name} has already declared a spell."), ways)
        return ask(command.name)

    def _first_offered(self, people: list[Combatant]) -> str:
        if people:
            return live_status.aimed_at(self.session.fight, people[0])
        focus = self.scene().focus
        return focus.tag if focus else ""

    def submit(self, text: str) -> Prompt | None:
        if text.casefold() in ("q", "quit", "help"):
            return self.act("help" if text.casefold() == "help" else "quit")
        return self._try(text, partial(self.session.run, text), {})

    def perform(self, words: str, decision: Decision) -> None:
        """A step that no command spells, such as a whole sheet from the form."""
        self.prompt = self._try(words, partial(self.session.perform, words, decision), {})

    def _try(self, text: str, step: Callable[[Faces], list[Line]], answers: Faces) -> Prompt | None:
        turn = self.session.fight.turn
        try:
            said = step(answers)
        except DiceWanted as wanted:
            undo = self.keymap.key("undo"), partial(self.submit, "undo")
            retry = partial(self._try, text, step)
            return DicePrompt(wanted, answers, retry, self.session.offer(wanted), undo)
        name = text.split()[0].casefold()
        if name in SESSION_COMMANDS and name != "reroll":
            self.desk.say(*said)
        if name in ("next", "round", "end") or self.session.fight.turn != turn:
            self.selected = ""
        self.board.follow()
        return None

    # The keys that are more than one command.

    def do_next(self) -> Prompt | None:
        return self.submit(live_status.next_command(self.session.fight))

    def do_round(self) -> Prompt | None:
        if live_status.next_command(self.session.fight) == "end":
            raise Refusal("The fight is decided, so there is no round to play.")
        return self._play_out(max(1, self.session.fight.round), first=True)

    def _play_out(self, this_round: int, first: bool = False) -> Prompt | None:
        def goes_on() -> bool:
            fight = self.session.fight
            undecided = live_status.next_command(fight) != "end"
            return fight.round == this_round and undecided and anyone_left(fight)

        while first or goes_on():
            first = False
            if asking := self.submit("next"):
                assert isinstance(asking, DicePrompt)
                asking.afterwards = partial(self._play_out, this_round)
                return asking
        return None

    def do_command(self, text: str = "") -> Prompt:
        return CommandLine(self.session, self.submit, self._typed, text)

    def do_give(self) -> Prompt:
        commands = (self.session.commands.get(name) for name in self.keymap.actions)
        orders = {self.keymap.key(c.name): c for c in commands if c and c.topic == "Orders"}
        so_far = PartialCommand(self.session, self.submit, "", self.focus().tag)
        return GivePrompt(so_far, orders, self.begin)

    def do_mode(self) -> Prompt | None:
        following = DICE_MODES[(DICE_MODES.index(self.session.mode) + 1) % len(DICE_MODES)]
        return self.submit(f"mode {following}")

    def _on_focus(self, command: str) -> None:
        one = self.focus()
        self.submit(command.format(word_for([one])))
        self.selected = one.tag

    def do_move_up(self) -> None:
        self._on_focus("move {} up")

    def do_move_down(self) -> None:
        self._on_focus("move {} down")

    def do_hide(self) -> None:
        self._on_focus("reveal {}" if self.focus().sheet.hidden else "hide {}")

    def do_back(self) -> None:
        self.back_out()

    # Other pages, which are imported when first wanted to keep start-up short.

    def do_help(self) -> None:
        from affray.pages.help import Help

        self.desk.open(Help(self.desk, self.keymap, self.session.history, self))

    def do_edit(self) -> None:
        from affray.pages.form import SheetForm

        self.desk.open(SheetForm(self.desk, self, self.focus()))

    def do_create(self) -> None:
        from affray.pages.form import SheetForm

        self.desk.open(SheetForm(self.desk, self, None))

    def do_review(self) -> None:
        from affray.pages.review import Review

        self.desk.open(Review(self.desk, self.session.saved, self.session.history.position))

    def do_forecast(self) -> None:
        from affray.pages.forecast import ForecastPage

        self.desk.open(ForecastPage(self.desk, self.session.fight))

    def do_next_fight(self) -> None:
        from affray.pages.new_fight import follow

        if self.session.fight.ended:
            if not self._all_saved():
                raise Refusal("This fight is not saved, so the next one cannot follow it.")
            follow(self.desk, self.session)

    # Leaving.

    def _all_saved(self) -> bool:
        if self.session.file.unsaved:
            self.session.save()
        return not self.session.file.unsaved

    def may_close(self) -> bool:
        if self._leaving or self._all_saved():
            return True

        def leave() -> None:
            self._leaving = True
            self.desk.close()

        lost = f"{counted(self.session.file.unsaved, 'step')} will be lost. Quit anyway?"
        elsewhere = partial(self.do_command, "saveas ")
        self.prompt = KeyChoice(
            line(bad(lost)), {"s": ("save elsewhere", elsewhere), "y": ("quit", leave)}
        )
        return False

    def do_quit(self) -> Prompt | None:
        if self.may_close():
            self.desk.close()
        return self.prompt

    def close(self) -> None:
        self.session.file.close()
