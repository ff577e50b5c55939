"""A party between fights. It is the live screen, with a party's keys and no turns."""

from collections.abc import Callable
from dataclasses import replace

from affray import keys, routes
from affray.panes.status import as_many_as_fit, key_offer, offer_to_generate, what_is_owed
from affray.panes.view import FightView
from affray.screens.fight import FightScreen
from affray.screens.live import LiveScreen
from affray_rules.errors import Refusal
from affray_rules.party import disputes
from affray_rules.text import Line, bad, counted, dim, good, joined, line, strong, warn
from affray_rules.words import quote


class PartyScreen(LiveScreen):
    def __init__(self, route: routes.OneParty) -> None:
        session = route.session
        super().__init__(routes.Live(session, tuple(session.party.warnings)))
        self.keymap = keys.Keymap(
            keys.party_actions(session.history.game, session.commands), self.host.keys
        )
        self._party = session.party
        session.mode = session.party.dice_mode(self.host.config.dice)
        session.offer_to_players()

    def choose_the_keys(self) -> None:
        """A party's keys are always the same."""

    def view(self) -> FightView:
        return replace(super().view(), preview=None, report=None)

    def header(self, width: int) -> tuple[Line, Line]:
        party, unsaved = self._party, self.session.file.unsaved
        state = bad(f"{counted(unsaved, 'step')} NOT SAVED") if unsaved else good("saved")
        title = joined([strong(party.title), party.game.title])
        days, mode = self.session.fight.days, self.session.mode
        dice = "" if mode == "app" else f"dice: {mode}"
        so_far = [counted(len(party.fights), "fight"), counted(days, "day") if days else ""]
        return title, joined([self._page_mark(), *so_far, dice, state])

    def _each_offer(self, **words: str) -> list[Line]:
        return [key_offer(self.keymap, action, words[action]) for action in words]

    def _offers(self, **words: str) -> Line:
        return joined(self._each_offer(**words), "  ")

    def resting_status(self, width: int) -> tuple[Line, Line]:
        fight = self.session.fight
        benched = [
            one.name for one in fight.everyone.values() if not (one.present or one.dismissed)
        ]
        if steps := disputes.by_step(disputes.held_back(self.session.history)):
            changes = "; ".join(f"{held.name}: {held.change}" for held in steps[0])
            said = f"{steps[0][0].title} also changed {changes}"
            return line(warn(said)), self._offers(accept="takes that too", decline="drops it")
        if not fight.lineup and not benched:
            others = self._offers(create="makes a character", add="adds from the library")
            ways = joined([offer_to_generate(self.session, self.keymap), others], "  ")
            return line(dim("Nobody is in the party yet.")), ways
        bench = line(
            warn(f"Benched: {', '.join(benched)}"),
            "  ",
            key_offer(self.keymap, "rejoin", "brings back"),
        )
        above = self._each_offer(
            sleep="sleep",
            rest="rest",
            check="check",
            save="save",
            skill="skill",
            test="check",
            cast="cast",
            hitdice="hit dice",
            levelup="level up",
            repair="repair",
            rune="runes",
            remove="bench",
            dismiss="dismiss",
        )
        below = self._each_offer(
            train="award",
            award="award",
            loot="loot",
            coin="coin",
            share="share coin",
            hand="hand over",
            drop="drop",
            wield="wield",
        )
        first = [bench if benched else (), what_is_owed(fight, self.keymap)]
        return as_many_as_fit([*first, *above], width), as_many_as_fit(below, width)

    def resting_hints(self) -> list[tuple[str, str]]:
        return [
            *[
                ("create", "new"),
                ("generate", "generate"),
                ("edit", "edit"),
                ("undo", "undo"),
                ("print", "print"),
            ],
            *[("fights", "fights"), ("next_fight", "fight"), ("palette", "find")],
            *[("heal", "heal"), ("help", "help"), ("quit", "back")],
        ]

    def palette_entries(self) -> list[tuple[keys.Action, Callable[[], None]]]:
        return FightScreen.palette_entries(self)

    def do_back(self) -> None:
        if not self.back_out():
            self.prompt = self.do_quit()

    def _settle(self, word: str) -> None:
        if not (held := disputes.held_back(self.session.history)):
            raise Refusal("Nothing is being held back.")
        self.submit(f"{word} {quote(held[0].name)}")

    def do_accept(self) -> None:
        self._settle("accept")

    def do_decline(self) -> None:
        self._settle("decline")

    def do_fights(self) -> None:
        self.host.open(routes.Chronicle(self._party))

    def do_print(self) -> None:
        from affray.screens.exporting import which_party_document

        question = which_party_document(self._party, lambda words: self.say(line(words)))
        self.host.open(routes.Ask(self._party.title, question))

    def do_next_fight(self) -> None:
        if self.may_close():
            self.host.open(routes.NewFight(party=self._party))
