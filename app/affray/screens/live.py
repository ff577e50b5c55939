"""The live fight: each key is a short way to a command."""

import sys
from collections.abc import Callable, Iterator
from functools import partial

from affray import routes
from affray.draw.cells import Picture
from affray.keys import Action, key_label, live_actions
from affray.panes import status
from affray.panes.view import FightView
from affray.prompts.command_line import CommandLine
from affray.prompts.dice import DicePrompt
from affray.prompts.give import GivePrompt
from affray.prompts.prompt import KeyChoice, Prompt
from affray.prompts.slots import PartialCommand, word_for
from affray.prompts.who import WhoPrompt
from affray.screens.fight import FightScreen
from affray.sheet_draft import SheetDraft
from affray_rules.commands.overrule import rewrite
from affray_rules.commands.roster import join
from affray_rules.decide import Decision
from affray_rules.dice.sources import DICE_MODES, DiceWanted, Request
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.turns import anyone_left
from affray_rules.errors import Refusal
from affray_rules.language.command import Command
from affray_rules.language.slots import Who
from affray_rules.text import Line, bad, counted, joined, line
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.open_fight import Faces

HORDE = 100


class LiveScreen(FightScreen):
    def __init__(self, route: routes.Live) -> None:
        super().__init__(live_actions(route.session.history.game))
        self.session = route.session
        self._typed: list[str] = []
        self._leaving = False
        self._asked: Request | None = None
        self.session.tell_players_of(None)  # An Affray that was killed may have left a request.
        self._abandoned: routes.SheetForm | None = None
        self._report = status.ChangeReport(route.session.history)
        self.warn([*route.session.saved.warnings, *route.warnings])
        if route.origin:
            self.say(line(route.origin))

    def view(self) -> FightView:
        history, prompt = self.session.history, self.prompt
        picking = bool(prompt and prompt.picking)
        return FightView(
            history.now,
            history.steps,
            history.position,
            self.selected,
            marked=prompt.marked if prompt else (),
            picking=picking,
            shortcuts=prompt.shortcuts if picking and isinstance(prompt, WhoPrompt) else {},
            preview=status.preview(history.now),
            report=self._report.paragraphs(),
        )

    def header(self, width: int) -> tuple[Line, Line]:
        half_done = isinstance(self.prompt, DicePrompt) and bool(self.prompt.wanted.so_far)
        title, state = status.header(self.session, width, half_done)
        return title, joined([self._page_mark(), state])

    def _page_mark(self) -> str:
        return "page open" if self.host.page else ""

    def resting_status(self, width: int) -> tuple[Line, Line]:
        return status.status(self.session, self.keymap, self.board.shows_moves)

    def notices(self, width: int) -> Picture:
        return status.unsaved_warning(self.session, width) + super().notices(width)

    def resting_hints(self) -> list[tuple[str, str]]:
        return status.hints(self.session)

    def redraw(self) -> None:
        self.warn(self.session.new_warnings())
        self._keep_the_page_informed()
        super().redraw()

    def _keep_the_page_informed(self) -> None:
        asked = self.prompt.wanted.request if isinstance(self.prompt, DicePrompt) else None
        if asked != self._asked:
            self._asked = asked
            self.session.tell_players_of(asked)
        if self.host.page and self.host.page.has_ended:
            self.host.stop_the_page()
            key = key_label(self.keymap.key("serve"))
            self.warn([f"The players' page has stopped.{key and f' {key} opens it again.'}"])

    # From a key to a step.

    def act(self, action: str) -> Prompt | None:
        if hasattr(self, f"do_{action}"):
            return super().act(action)
        command = self.session.commands[action]
        first = command.slots[0] if command.slots else None
        by_key = first.by_key if isinstance(first, Who) else "ask"
        subject = self.in_focus() if by_key == "selected" else self.session.fight.active
        return self.begin(command, [subject] if subject and by_key != "ask" else [])

    def begin(self, command: Command, people: list[Combatant]) -> Prompt | None:
        def ask(name: str) -> Prompt | None:
            text = f"{name} {word_for(people)}" if people else name
            make_new = self._make_a_foe if name == "add" else None
            offered = self._first_offered(people)
            return PartialCommand(
                self.session, self.submit, text, WhoPrompt, offered, make_new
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
            return self.session.fight.game.rounds.aimed_at(self.session.fight, people[0])
        focus = self.view().focus
        return focus.tag if focus else ""

    def submit(self, text: str) -> Prompt | None:
        if self._leaving:
            return None  # More lines were pasted after a `quit`.
        if text.casefold() in ("q", "quit", "help"):
            return self.act("help" if text.casefold() == "help" else "quit")
        if text.casefold() == "round" and len(self.session.fight.lineup) > HORDE:
            return self.act("round")  # As one step it could be neither watched nor stopped.
        return self._try(text, partial(self.session.run, text), {})

    def _try(self, text: str, step: Callable[[Faces], list[Line]], answers: Faces) -> Prompt | None:
        turn = self.session.fight.turn
        try:
            said = step(answers)
        except DiceWanted as wanted:
            undo = self.keymap.key("undo"), partial(self.submit, "undo")
            retry = partial(self._try, text, step)
            return DicePrompt(wanted, answers, retry, self.session.offer(wanted), undo)
        name, self._abandoned = text.split()[0].casefold(), None
        if name in SESSION_COMMANDS and name != "reroll":
            self.say(*said)
        if name in ("next", "round", "end") or self.session.fight.turn != turn:
            self.selected = ""
        self.board.follow()
        return None

    # The keys that play several beats.

    def do_next(self) -> Prompt | None:
        return self.submit(status.next_command(self.session.fight))

    def do_round(self) -> None:
        this_round = max(1, self.session.fight.round)
        self._play_while(lambda fight: fight.round == this_round)

    def do_play_on(self) -> None:
        """Play up to a player character's moment; with none standing, to the round's end."""
        this_round = max(1, self.session.fight.round)

        def goes_on(fight: Fight) -> bool:
            players = any(one.sheet.player and fight.game.rounds.takes_turns(one) for one in fight)
            their_moment = fight.active and fight.active.sheet.player
            return not their_moment and fight.round <= this_round + players

        self._play_while(goes_on)

    def _play_while(self, wanted: Callable[[Fight], bool]) -> None:
        if status.next_command(self.session.fight) == "end":
            raise Refusal("The fight is decided, so there is no round to play.")

        def goes_on() -> bool:
            fight = self.session.fight
            return wanted(fight) and status.next_command(fight) != "end" and anyone_left(fight)

        def beats() -> Iterator[None]:
            while not (asking := self.submit("next")) and goes_on():
                yield
            if asking:
                self.prompt, asking.afterwards = asking, carry_on

        def carry_on() -> None:
            self.job = beats() if goes_on() else None

        self.job = beats()

    # The keys that are not just one command.

    def do_command(self, text: str = "") -> Prompt:
        return CommandLine(self.session, self.submit, self._typed, text)

    def do_give(self) -> Prompt:
        commands = (self.session.commands.get(name) for name in self.keymap.actions)
        orders = {self.keymap.key(c.name): c for c in commands if c and c.topic == "Orders"}
        so_far = PartialCommand(self.session, self.submit, "", WhoPrompt, self.in_focus().tag)
        return GivePrompt(so_far, orders, self.begin)

    def do_mode(self) -> Prompt | None:
        following = DICE_MODES[(DICE_MODES.index(self.session.mode) + 1) % len(DICE_MODES)]
        return self.submit(f"mode {following}")

    def _on_the_one_in_focus(self, command: str) -> None:
        one = self.in_focus()
        self.submit(command.format(word_for([one])))
        self.selected = one.tag

    def do_move_up(self) -> None:
        self._on_the_one_in_focus("move {} up")

    def do_move_down(self) -> None:
        self._on_the_one_in_focus("move {} down")

    def do_hide(self) -> None:
        self._on_the_one_in_focus("reveal {}" if self.in_focus().sheet.hidden else "hide {}")

    def do_rejoin(self) -> Prompt | None:
        """They are in no pane, so they cannot be picked as others are."""

        def rejoin(one: Combatant) -> None:
            self.prompt = self.submit(f"rejoin @{one.tag}")

        out = [one for one in self.session.fight.everyone.values() if not one.present]
        out = [one for one in out if not one.dismissed] or out
        if not out:
            raise Refusal("Nobody is out.")
        if len(out) == 1 and not out[0].dismissed:
            return self.submit(f"rejoin @{out[0].tag}")
        answers = [
            routes.Answer(one.name, "dismissed" * one.dismissed, partial(rejoin, one))
            for one in out
        ]
        self.host.open(routes.Ask("Bring back", routes.Question("Who comes back?", answers)))
        return None

    def do_back(self) -> None:
        self.back_out()

    def do_suspend(self) -> None:
        if sys.platform == "win32":
            self.submit("undo")
        else:
            super().do_suspend()

    # The sheet form.

    def do_edit(self) -> None:
        one = self.in_focus()

        def save(sheet: Sheet, count: int) -> None:
            if sheet != one.sheet:
                self._take(
                    f"edit {sheet.name}", lambda draft: rewrite(draft, draft.fight[one.tag], sheet)
                )

        draft = SheetDraft.of(self.session.library, one.sheet)
        self.host.open(
            routes.SheetForm(f"Edit {one.name}", draft, self.session.fight, save, self._abandon)
        )

    def do_create(self) -> None:
        self._fill_in("New character", {"player": True})

    def _make_a_foe(self, name: str) -> None:
        self._fill_in("New foe", {**self.session.history.game.new_foe, "name": name})

    def _fill_in(self, title: str, fields: Raw) -> None:
        def save(sheet: Sheet, count: int) -> None:
            self._take(f"create {sheet.name}", lambda draft: join(draft, sheet, count))

        draft, fight = SheetDraft.new(self.session.library, fields), self.session.fight
        self.host.open(
            routes.SheetForm(title, draft, fight, save, self._abandon, "player" not in fields)
        )

    def _abandon(self, form: routes.SheetForm) -> None:
        self._abandoned = form
        self.warn([f"The sheet is not saved. {key_label(self.keymap.key('redo'))} brings it back."])

    def do_redo(self) -> None:
        form, self._abandoned = self._abandoned, None
        if form:
            self.host.open(form)
        else:
            self.submit("redo")

    def _take(self, words: str, decision: Decision) -> None:
        self.prompt = self._try(words, partial(self.session.perform, words, decision), {})

    # Other screens.

    def do_help(self) -> None:
        def begin_command(text: str) -> None:
            self.prompt = self.do_command(text)

        self.host.open(
            routes.Help(self.keymap, self.session.history.game, self.session, begin_command)
        )

    def do_review(self) -> None:
        self.host.open(routes.Review(self.session.saved, self.session.history.position))

    def do_forecast(self) -> None:
        self.host.open(routes.ForecastOf(self.session.fight))

    def do_serve(self) -> None:
        self.session.show_to_players()
        self.host.open(routes.PlayersPage())

    def do_next_fight(self) -> None:
        if self.session.fight.ended:  # Before that, an Enter too many is not worth a message.
            self._next_fight()

    def _next_fight(self) -> None:
        if not self.session.fight.ended:
            raise Refusal("This fight has not ended, so the next one cannot follow it yet.")
        if not self._all_saved():
            raise Refusal("This fight is not saved, so the next one cannot follow it.")
        self.host.open(routes.NewFight(after=self.session))

    def offers(self) -> list[tuple[Action, Callable[[], None]]]:
        return [
            (a, self._next_fight if a.name == "next_fight" else do) for a, do in super().offers()
        ]

    # Leaving.

    def _all_saved(self) -> bool:
        if self.session.file.unsaved:
            self.session.save()
        return not self.session.file.unsaved

    def may_close(self) -> bool:
        if self._all_saved():
            return True
        lost = f"{counted(self.session.file.unsaved, 'step')} will be lost. Quit anyway?"
        elsewhere = partial(self.do_command, "saveas ")
        self.prompt = KeyChoice(
            line(bad(lost)), {"s": ("save elsewhere", elsewhere), "y": ("quit", self.host.go_back)}
        )
        return False

    def do_quit(self) -> Prompt | None:
        if self.may_close():
            self.host.go_back()
        return self.prompt

    def release(self) -> None:
        self._leaving = True
        if self._asked:
            self.session.tell_players_of(None)
        self.session.close()
