"""Starting a fight: its game, its party, its encounter and its title.

A question with only one answer is not asked.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from itertools import count

from affray import routes
from affray.panes import previews
from affray.routes import Answer, Question
from affray.screens.dialog import Dialog, which_game
from affray.screens.opening import start_fight
from affray.widgets.host import host
from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.games import SHIPPED
from affray_rules.text import Line, bad, line
from affray_saves.content import encounters
from affray_saves.fights import catalog
from affray_saves.fights.game_files import game_named
from affray_saves.files import file_names, places
from affray_saves.party import parties
from affray_saves.play import starting
from affray_saves.play.starting import FightSetup

EARLIER_FIGHTS = 30


class DemoDialog(Dialog):
    def __init__(self, route: routes.Demo) -> None:
        first = which_game(lambda rules: routes.Live(starting.demo(rules)), SHIPPED)
        super().__init__(routes.Ask("Demo", first))


class NewFightDialog(Dialog):
    def __init__(self, route: routes.NewFight) -> None:
        self._config = host(self).config
        if route.after:
            first = self._which_encounter(
                FightSetup(route.after.history.game.name, after=route.after.file.path)
            )
        elif route.party:
            first = self._which_encounter(FightSetup(route.party.game.name, party=route.party.name))
        else:
            first = which_game(lambda rules: self._which_party(FightSetup(game_named(rules).name)))
        super().__init__(routes.Ask("New fight", first, 2 if route.after or route.party else 1))

    def _line_up(self, setup: FightSetup) -> list[Line]:
        try:
            saved = starting.line_up(replace(setup, warnings=[]), self._config)
        except Refusal as refusal:
            return [line(bad(problem)) for problem in str(refusal).splitlines()]
        return previews.line_up(saved.history.now)

    def _answer(
        self, setup: FightSetup, name: str, about: str, then: Callable[[FightSetup], Question]
    ) -> Answer:
        return Answer(name, about, partial(then, setup), cache(partial(self._line_up, setup)))

    def _which_party(self, setup: FightSetup) -> Question:
        answer = partial(self._answer, then=self._which_encounter)
        answers = [
            answer(replace(setup, party=name), parties.title_of(name), "a party, as it now stands")
            for name in parties.names()
            if _may_be_for(parties.rules_of(name), setup.rules)
        ]
        earlier = [
            (fight, fight.summary.players)
            for fight in catalog.saved_fights()
            if fight.header and fight.summary and fight.header.rules == setup.rules
            if fight.summary.players and not fight.summary.party and not fight.header.forked_from
        ]
        answers += [
            answer(
                replace(setup, after=fight.path), ", ".join(players)[:40], f"after {fight.title}"
            )
            for fight, players in earlier[:EARLIER_FIGHTS]
        ]
        if not answers:
            return self._which_encounter(setup)
        nobody = answer(replace(setup, has_no_party=True), "Nobody", "make new characters")
        return Question("Which party?", [*answers, nobody])

    def _which_encounter(self, setup: FightSetup) -> Question:
        answer = partial(self._answer, then=self._which_title)
        answers = [
            answer(replace(setup, encounter=path), encounters.describe(path).title, "prepared")
            for path in encounters.files()
            if _may_be_for(encounters.rules_of(path), setup.rules)
        ]
        if not answers:
            return self._which_title(setup)
        return Question(
            "Which encounter?", [answer(setup, "None", "add foes from the library"), *answers]
        )

    def _which_title(self, setup: FightSetup) -> Question:
        def begin(title: str) -> routes.Live:
            return start_fight(replace(setup, title=title, warnings=[]), self._config)

        saved = starting.line_up(replace(setup, warnings=[]), self._config)
        title = saved.header.title if setup.encounter else _unused_title()
        words = f"{saved.history.game.title}: what is the fight called?"
        return Question(words, (), title, begin, previews.line_up(saved.history.now), "begin")


def _may_be_for(game: Game | None, rules: str) -> bool:
    """A file that cannot say is offered, so that its preview can say what is wrong."""
    return game is None or game.name == rules


def _unused_title() -> str:
    today = f"Fight of {datetime.now():%d %B}"
    taken = {path.stem for path in places.files_in(places.fights())}
    titles = (today if number == 1 else f"{today} {number}" for number in count(1))
    return next(title for title in titles if file_names.slug(title) not in taken)
