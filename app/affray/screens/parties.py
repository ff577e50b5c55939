"""The screen that lists the parties."""

from functools import cache, partial

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes.content import PaneContent, content_from_rows
from affray.panes.members import member_rows
from affray.routes import Question
from affray.screens.browser import Browser
from affray.screens.dialog import which_game
from affray_rules.errors import Refusal
from affray_rules.text import Line, bad, dim, line, strong, warn
from affray_saves.edits import party_edits
from affray_saves.fights.game_files import game_named
from affray_saves.party import parties, records
from affray_saves.party.records import Party
from affray_saves.play.party_session import PartySession

GAME_UNKNOWN = "It is a spreadsheet, which does not say its game. Enter asks which."


def _party_or_problem(name: str) -> Party | str:
    """Return the party of this name, or else the words that say why it cannot be read."""
    if parties.is_bare_roster(name):
        return GAME_UNKNOWN
    try:
        return records.read(name)
    except Refusal as refusal:
        return str(refusal)


class PartiesScreen(Browser[str]):
    """A list of the parties, by name, with the chosen one's members below it."""

    KIND = "parties"
    IF_EMPTY = "There are no parties yet. ctrl+n makes one."

    def __init__(self, route: routes.Parties) -> None:
        super().__init__("Parties", keys.PARTIES)
        self._read = cache(_party_or_problem)

    def load(self) -> list[str]:
        self._read.cache_clear()
        return parties.names()

    def identity(self, item: str) -> object:
        return item

    def search_text(self, item: str) -> str:
        return " ".join(span.text for cell in self.row(item).values() for span in cell)

    def row(self, item: str) -> dict[str, Line]:
        party = self._read(item)
        if isinstance(party, str):
            return {
                "name": line(strong(item)),
                "game": (),
                "fights": (),
                "members": line(
                    dim("a spreadsheet") if party == GAME_UNKNOWN else bad("does not open")
                ),
            }
        return {
            "name": line(strong(party.title)),
            "game": line(party.game.title),
            "fights": line(str(len(party.fights))),
            "members": line(dim(", ".join(one.name for one in party.saved.history.now))),
        }

    def preview_of(self, item: str, width: int) -> PaneContent:
        party = self._read(item)
        if isinstance(party, str):
            tone = dim if party == GAME_UNKNOWN else bad
            return content_from_rows(
                item, wrap_all((line(tone(problem)) for problem in party.splitlines()), width)
            )
        warnings = (line(warn(warning)) for warning in (*party.warnings, *party.disputes()))
        notes = wrap_all([(), line(dim(party.origin())), *warnings], width)
        return content_from_rows(party.title, member_rows(party.saved.history.now, width) + notes)

    def do_open(self) -> None:
        if not self.everything:
            return self.do_new()
        name = self.chosen
        if parties.rules_of(name) or parties.file_of(name) is None:
            return self.host.open(routes.OneParty(PartySession.of(name)))
        # A roster does not say which game it is for.
        return self.go_to(
            which_game(lambda rules: routes.OneParty(PartySession.of(name, game_named(rules))))
        )

    def do_fights(self) -> None:
        self.host.open(routes.Chronicle(records.read(self.chosen)))

    def do_print(self) -> None:
        from affray.screens.exporting import which_party_document

        self.go_to(which_party_document(records.read(self.chosen), self.report))

    def do_new(self) -> None:
        def make(rules: str, name: str) -> routes.Route:
            made = party_edits.create(name, game_named(rules))
            self.wanted = made
            return routes.OneParty(PartySession.of(made))

        words = "What is the party called?"
        self.go_to(which_game(lambda rules: Question(words, take_text=partial(make, rules))))

    def do_rename(self) -> None:
        def rename(name: str) -> None:
            self.warn(party_edits.rename(self.chosen, name))
            renamed = parties.find(name)
            self.wanted = renamed.name if renamed else None

        self.ask_for_text("What is the party called?", parties.title_of(self.chosen), rename)

    def do_delete(self) -> None:
        title = parties.title_of(self.chosen)
        warnings = party_edits.delete(self.chosen)
        self.report_deleted(title)
        self.warn(warnings)
