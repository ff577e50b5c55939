"""The live fight: each key is a short way to a command."""

import sys
from collections.abc import Callable
from functools import partial
from string import ascii_lowercase, digits

from textual.timer import Timer

from affray import routes
from affray.draw.cells import Picture
from affray.keys import Action, Keymap, afterwards_actions, key_label
from affray.panes import status
from affray.panes.view import FightView
from affray.prompts.command_line import CommandLine
from affray.prompts.dice import DicePrompt
from affray.prompts.give import GivePrompt
from affray.prompts.prompt import KeyChoice, Prompt, Way, WayMenu
from affray.prompts.who import WhoPrompt
from affray.screens.base import Job, Underway
from affray.screens.mending import MendingScreen
from affray_rules.dice.sources import DICE_MODES, DiceMode, Request
from affray_rules.engine.events.action import Offered, SpellCast, Struck
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.engine.turns import anyone_left
from affray_rules.errors import Refusal
from affray_rules.language.slots import word_for
from affray_rules.text import Line, accent, bad, counted, dim, joined, line
from affray_saves.fights.now_playing import SECONDS_BETWEEN_ASKING

MENU_KEYS = digits[1:] + ascii_lowercase


def _mode_after(mode: DiceMode) -> DiceMode:
    return DICE_MODES[(DICE_MODES.index(mode) + 1) % len(DICE_MODES)]


class LiveScreen(MendingScreen):
    """A fight that is being played. It has the actions that are more than a single command."""

    def __init__(self, route: routes.Live) -> None:
        super().__init__(route.session)
        self._keys_in_play = self.keymap
        self._keys_afterwards = Keymap(
            afterwards_actions(route.session.history.game), self.host.keys
        )
        self._typed_commands: list[str] = []
        self._asked_roll: Request | None = None  # The roll that the players' page is showing.
        self._asking_timer: Timer | None = None
        self._report = status.ChangeReport(route.session.history)
        self.warn([*route.session.saved.warnings, *route.warnings])
        if route.origin:
            self.say(line(route.origin))
        if route.amending:
            self._amend_from_review(route.amending)

    def view(self) -> FightView:
        history = self.session.history
        prompt = self.prompt
        picking = bool(prompt and prompt.picking)
        view = FightView(
            history.now,
            history.steps,
            history.position,
            self.selected,
            marked=prompt.marked if prompt else (),
            picking=picking,
            shortcuts=prompt.shortcuts if picking and isinstance(prompt, WhoPrompt) else {},
            preview=status.preview(history.now, self.session.mode),
            report=self._report.paragraphs(),
        )
        return self.as_it_was_then(view)

    def header(self, width: int) -> tuple[Line, Line]:
        half_done = isinstance(self.prompt, DicePrompt) and bool(self.prompt.waiting.wanted.so_far)
        title, state = status.header(self.session, width, half_done)
        return title, joined([self._page_mark(), state])

    def _page_mark(self) -> str:
        """Return the header's words for an open players' page, or an empty string."""
        return "page open" if self.host.page else ""

    def resting_status(self, width: int) -> tuple[Line, Line]:
        return status.status_lines(self.session, self.keymap, self.board.shows_moves, width)

    def notices(self, width: int) -> Picture:
        return status.unsaved_warning(self.session, width) + super().notices(width)

    def resting_hints(self) -> list[tuple[str, str]]:
        return status.hints(self.session)

    def choose_the_keys(self) -> None:
        """Once the fight has ended, let loot and coin have the keys that they have in a party."""
        self.keymap = self._keys_afterwards if self.session.fight.ended else self._keys_in_play

    def press(self, key: str) -> bool:
        self.choose_the_keys()
        return super().press(key)

    def redraw(self) -> None:
        self.choose_the_keys()
        self.warn(self.session.new_warnings())
        self._keep_the_page_informed()
        super().redraw()

    def _keep_the_page_informed(self) -> None:
        """Tell the players' page which roll is being asked for, and warn if its server died."""
        waiting = self.prompt.waiting if isinstance(self.prompt, DicePrompt) else None
        # A roll in the past might be one on the turn of someone hidden.
        asked = waiting.wanted.request if waiting and not waiting.is_in_the_past else None
        if asked != self._asked_roll:
            self._ask_the_players(asked)
        if self.host.page and self.host.page.has_ended:
            self.host.stop_the_page()
            key = key_label(self.keymap.key("serve"))
            advice = f" {key} opens it again." if key else ""
            self.warn([f"The players' page has stopped.{advice}"])

    def _ask_the_players(self, asked: Request | None) -> None:
        """Have the players' page ask for a roll for as long as this screen does, or for none."""
        self._asked_roll = asked
        tell = partial(self.session.tell_players_of, asked)
        tell()
        if self._asking_timer:
            self._asking_timer.stop()
        self._asking_timer = self.set_interval(SECONDS_BETWEEN_ASKING, tell) if asked else None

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
            may_react = any(fight[offer.who].sheet.player for offer in self._reactions_on_offer())
            if may_react or (fight.active and fight.active.sheet.player):
                return False
            takes_turns = fight.game.rounds.takes_turns
            a_player_stands = any(one.sheet.player and takes_turns(one) for one in fight)
            last_round = this_round + 1 if a_player_stands else this_round
            return fight.round <= last_round

        self._play_while(goes_on)

    def _play_while(self, condition: Callable[[Fight], bool]) -> None:
        """Start a job that plays one beat, and then more while the condition holds.

        It waits whenever dice have to be typed, and stops once the fight is decided.
        """
        if status.next_command(self.session.fight) == "end":
            raise Refusal("The fight is decided, so there is no round to play.")

        def goes_on() -> bool:
            fight = self.session.fight
            return condition(fight) and status.next_command(fight) != "end" and anyone_left(fight)

        def beats() -> Job:
            while True:
                if dice_prompt := self.submit("next"):
                    dice_prompt.afterwards = carry_on
                    self.prompt = dice_prompt
                    return
                if not goes_on():
                    return
                yield Underway("Playing on.", "Stopped. Every beat so far is saved.")

        def carry_on() -> None:
            self.job = beats() if goes_on() else None

        self.job = beats()

    # The keys that are not just one command.

    def do_command(self, text: str = "") -> Prompt:
        return CommandLine(self.session, self.submit, self._typed_commands, text)

    def do_give(self) -> Prompt:
        orders_by_key = {}
        for name in self.keymap.actions:
            command = self.session.commands.get(name)
            if command and command.topic == "Orders":
                orders_by_key[self.keymap.key(command.name)] = command
        return GivePrompt(self.partial_command("", self.submit), orders_by_key, self.begin)

    def _reactions_on_offer(self) -> list[Offered]:
        return self.session.history.latest.offers

    def do_react(self) -> Prompt | None:
        """Take the one reaction that is on offer, or ask which. With none, ask who and what."""
        offers = self._reactions_on_offer()
        if not offers:
            self.warn(["No reaction on anyone's sheet would change the last step."])
            return self._ask_who_reacts()
        if len(offers) == 1:
            return self.submit(offers[0].command)
        names = self.session.fight.names
        has_several_blows = len({offer.blow for offer in offers}) > 1
        ways = {
            key: Way(
                f"{names(offer.who)}'s {offer.ability}",
                f"attack {offer.blow}: {offer.effect}" if has_several_blows else offer.effect,
                partial(self.submit, offer.command),
            )
            for key, offer in zip(MENU_KEYS, offers, strict=False)
        }
        ways["0"] = Way("Another", "anyone else's", self._ask_who_reacts)
        return WayMenu(line(accent("Which reaction?")), "Reaction", ways)

    def _ask_who_reacts(self) -> Prompt | None:
        """Ask for a reaction from the library. Enter offers those in the last step's last blow."""
        events = self.session.history.latest.events
        blows = [event.concerns() for event in events if isinstance(event, Struck | SpellCast)]
        if not blows:
            raise Refusal("The last step had no hit and no spell, so there is nothing to react to.")
        so_far = self.partial_command("react", self.submit)
        return so_far._replace(among=blows[-1], focus=blows[-1][0]).ask()

    def do_share(self) -> Prompt | None:
        """Share coin among the living player characters, and ask who only if there are none."""
        living = [c for c in self.session.fight if c.sheet.player and c.status != "dead"]
        return self.begin(self.session.commands["share"], living)

    def do_mode(self) -> None:
        following = _mode_after(self.session.mode)
        self.submit(f"mode {following}")
        key = key_label(self.keymap.key("mode"))
        self.message = [joined([*self.message, dim(f"{key} again: {_mode_after(following)}")])]

    def _submit_for_focus(self, command: str) -> None:
        """Run a command with whoever is in focus in place of its `{}`, and keep them selected."""
        one = self.in_focus()
        self.submit(command.format(word_for([one])))
        self.selected = one.tag

    def do_move_up(self) -> None:
        self._submit_for_focus("move {} up")

    def do_move_down(self) -> None:
        self._submit_for_focus("move {} down")

    def do_hide(self) -> Prompt | None:
        """Ask whom to hide. If they are all hidden already, reveal them."""

        def hide_or_reveal(text: str) -> Prompt | None:
            [people] = self.session.parse(text).scope.values
            are_hidden = all(one.sheet.hidden for one in people)
            return self.submit(f"{'reveal' if are_hidden else 'hide'} {word_for(people)}")

        return self.partial_command("hide", hide_or_reveal).ask()

    def do_rejoin(self) -> Prompt | None:
        """Bring back someone who is out, and ask who unless just one is benched.

        They are in no pane, so they cannot be picked as others are.
        """

        def rejoin(one: Combatant) -> None:
            self.prompt = self.submit(f"rejoin @{one.tag}")

        out = [one for one in self.session.fight.everyone.values() if not one.present]
        benched = [one for one in out if not one.dismissed]
        if not out:
            raise Refusal("Nobody is out.")
        if len(benched) == 1:
            return self.submit(f"rejoin @{benched[0].tag}")
        offered = benched or out  # The dismissed are offered only when nobody is benched.
        answers = [
            routes.Answer(one.name, "dismissed" if one.dismissed else "", partial(rejoin, one))
            for one in offered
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

    # Other screens.

    def do_help(self) -> None:
        def begin_command(text: str) -> None:
            self.prompt = self.do_command(text)

        self.host.open(
            routes.Help(self.keymap, self.session.history.game, self.session, begin_command)
        )

    def do_review(self) -> None:
        session = self.session
        step = session.history.position
        self.host.open(
            routes.Review(session.saved, session.file.path, step, self._amend_from_review)
        )

    def _amend_from_review(self, step: int) -> None:
        with self.reporting():
            self.prompt = self.pick_a_step(step)

    def do_forecast(self) -> None:
        self.host.open(routes.ForecastOf(self.session.fight))

    def do_serve(self) -> None:
        self.session.show_to_players()
        self.host.open(routes.PlayersPage())

    def do_next_fight(self) -> None:
        if self.session.fight.ended:  # Before that, an Enter too many is not worth a message.
            self._start_next_fight()

    def _start_next_fight(self) -> None:
        if not self.session.fight.ended:
            raise Refusal("This fight has not ended, so the next one cannot follow it yet.")
        if not self._try_to_save():
            raise Refusal("This fight is not saved, so the next one cannot follow it.")
        self.host.open(routes.NewFight(after=self.session))

    def palette_entries(self) -> list[tuple[Action, Callable[[], None]]]:
        # From the palette, unlike from Enter, a next fight that cannot start yet says why.
        return [
            (action, self._start_next_fight if action.name == "next_fight" else act)
            for action, act in super().palette_entries()
        ]

    # Leaving.

    def _try_to_save(self) -> bool:
        """Write any steps that are not saved yet, and say whether all are saved now."""
        if self.session.file.unsaved:
            self.session.save()
        return not self.session.file.unsaved

    def may_close(self) -> bool:
        if self._try_to_save():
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
        if self._asked_roll:
            self._ask_the_players(None)
        super().release()
