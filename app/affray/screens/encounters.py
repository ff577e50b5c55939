"""The list of prepared encounters."""

from collections.abc import Callable
from functools import cache, partial

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes.content import PaneContent, whole
from affray.routes import Answer, Outcome, Question
from affray.screens.browser import Browser
from affray.screens.dialog import which_game
from affray.screens.opening import to_start
from affray_rules.engine.model import Sheet
from affray_rules.errors import Refusal
from affray_rules.text import Line, Span, accent, bad, dim, line, strong, warn
from affray_saves.content import encounters
from affray_saves.content.config import Config
from affray_saves.content.encounters import Described
from affray_saves.content.libraries import UserLibrary
from affray_saves.fights import game_files
from affray_saves.fights.game_files import game_named
from affray_saves.party import parties
from affray_saves.play.starting import FightSetup


def which_party(rules: str, then: Callable[[str], Outcome]) -> Question:
    """Of those that play this game, or any if none is given. `then` gets "" for no party."""
    games = {name: parties.rules_of(name) for name in parties.names()}
    answers = [
        Answer(parties.title_of(name), game.title, partial(then, parties.title_of(name)))
        for name, game in games.items()
        if game and rules in ("", game.name)
    ]
    return Question("For which party?", [*answers, Answer("No party", "", partial(then, ""))])


def starting(encounter: Described, config: Config) -> Question | routes.Live:
    """The fight at once, unless the encounter leaves its game or its party open."""
    if not encounter.rules and not encounter.problem:
        return which_game(lambda rules: starting(encounter._replace(rules=rules), config))

    def start(party: str) -> routes.Live:
        return to_start(FightSetup(encounter.rules, encounter.path, party=party), config)

    question = which_party(encounter.rules, start)
    return question if question.answers[1:] and not encounter.party else start("")


def _listed(sheet: Sheet, count: int) -> Line:
    marks = line(
        warn(" hidden" * sheet.hidden),
        " ",
        dim(sheet.summary()),
        " ",
        Span(sheet.notes[:200], "note"),
    )
    return line(accent(f"{count} × "), strong(sheet.name), marks)


class EncountersScreen(Browser[Described]):
    KIND = "encounters"
    IF_EMPTY = "There are no encounters yet. ctrl+n makes one."

    def __init__(self, route: routes.Encounters) -> None:
        super().__init__("Encounters", keys.ENCOUNTERS)
        self._library = cache(UserLibrary)

    def load(self) -> list[Described]:
        self._library.cache_clear()
        return [encounters.describe(path) for path in encounters.files()]

    def identity(self, item: Described) -> object:
        return item.path

    def words(self, item: Described) -> str:
        return f"{item.title} {game_files.title_of(item.rules)} {item.party} {item.foes}"

    def row(self, item: Described) -> dict[str, Line]:
        return {
            "title": line(strong(item.title)),
            "game": line(game_files.title_of(item.rules)),
            "party": line(item.party),
            "foes": line(bad("does not open") if item.problem else dim(item.foes)),
        }

    def preview_of(self, item: Described, width: int) -> PaneContent:
        try:
            library = self._library(game_named(item.rules)) if item.rules else None
            rows = encounters.load(item.path, library=library).combatants
            said = [_listed(sheet, count) for sheet, count in rows] or [line(dim("Nobody yet."))]
        except Refusal as refusal:
            is_roster = not (item.rules or item.problem)
            said = [line(bad(each)) for each in str(refusal).splitlines() if not is_roster]
            if "The library has no" in str(refusal):
                said.append(line("Make it in the library, or undo its deletion there."))
        return whole(item.title, wrap_all([*said, (), line(dim(str(item.path)))], width))

    def do_edit(self) -> None:
        if self.everything:
            self.host.open(routes.OneEncounter(self.chosen.path))
        else:
            self.do_new()

    def do_start(self) -> None:
        self.go_to(starting(self.chosen, self.host.config))

    def do_new(self) -> None:
        from affray_saves.edits import encounter_edits

        def make(party: str, rules: str, title: str) -> routes.Route:
            self.wanted = path = encounter_edits.create(game_named(rules), title, party)
            return routes.OneEncounter(path)

        def which_title(party: str, rules: str) -> Question:
            return Question("What is the encounter called?", take_text=partial(make, party, rules))

        def for_party(party: str) -> Question:
            game = parties.rules_of(party) if party else None
            return which_title(party, game.name) if game else which_game(partial(which_title, ""))

        question = which_party("", for_party)
        self.go_to(question if question.answers[1:] else for_party(""))

    def do_copy(self) -> None:
        from affray_saves.edits import encounter_edits

        def copy(title: str) -> None:
            self.wanted = encounter_edits.copy(self.chosen.path, title)

        self.ask_for_text("What is the copy called?", self.chosen.title, copy)

    def do_rename(self) -> None:
        from affray_saves.edits import encounter_edits

        def rename(title: str) -> None:
            self.wanted, warnings = encounter_edits.rename(self.chosen.path, title)
            self.warn(warnings)

        self.ask_for_text("What is the encounter called?", self.chosen.title, rename)

    def do_delete(self) -> None:
        from affray_saves.edits import encounter_edits

        encounter = self.chosen
        encounter_edits.delete(encounter.path)
        self.report_deleted(encounter.title)
