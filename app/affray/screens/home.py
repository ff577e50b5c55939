"""The home screen."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from textual import on
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import OptionList

from affray import keys, routes
from affray.draw.cells import Picture, centred
from affray.draw.letters import large_letters
from affray.screens.base import EVERYWHERE, AffrayScreen
from affray.screens.opening import open_review, open_saved_fight
from affray.widgets.lines import Drawing, Hint
from affray.widgets.tables import LineList
from affray_rules.text import Line, Span, accent, counted, dim, line, strong
from affray_saves.edits import undoable
from affray_saves.fights import catalog

MOST_RECENT_FIGHTS = 12
LONGEST_TITLE = 40
KEY_ALIASES = {"j": "down", "k": "up", "space": "enter"}


class Way(NamedTuple):
    """One way to begin: the words that follow its name in the list, and what choosing it does."""

    detail: str
    go: Callable[[], None]


def _draw_banner(width: int, height: int) -> Picture:
    """Draw the name in large letters, with a line under it that says what Affray is."""
    name = [line(accent(row)) for row in large_letters("Affray", width)]
    words = line(dim("A combat tracker for tabletop game masters"))
    return [centred(row, width) for row in (*name, (), words)]


class HomeScreen(AffrayScreen):
    """The first screen: a list of ways to begin, and one of recent fights."""

    BINDINGS = [("q", "back")]
    AUTO_FOCUS = "#ways"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (19, "-middling"), (30, "-tall")]

    def __init__(self, route: routes.Home) -> None:
        super().__init__(EVERYWHERE)
        self._ways = LineList(id="ways")
        self._ways.border_title = "Begin"
        self._recent = LineList(id="recent")
        self._recent.border_title = "Recent fights"
        self._fights: list[catalog.ListedFight] = []
        self._offered: list[tuple[keys.Action, Callable[[], None]]] = []

    def body(self) -> Iterable[Widget]:
        yield Vertical(Drawing(_draw_banner, "banner"), self._ways, self._recent, id="home")

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong("Affray")), ()

    def hints(self) -> list[Hint]:
        find = self.keymap.key("palette")
        return [("↑↓", "move"), ("enter", "choose"), (find, "find"), ("q", "quit")]

    def on_screen_resume(self) -> None:
        self._fights = catalog.saved_fights()
        self._show_ways()
        self._show_recent_fights()
        self.set_class(bool(self._fights), "-has-fights")
        self._ways.focus()

    def _possible_ways(self) -> dict[str, Way]:
        """Return the ways to begin that there now are, by the names of their actions."""
        go = self.host.open
        ways = {
            "new_fight": Way(
                "pick a game, a party and an encounter", partial(go, routes.NewFight())
            ),
            "parties": Way(
                "characters, their loot and their sheets", partial(go, routes.Parties())
            ),
            "library": Way("monsters, weapons, armor and spells", partial(go, routes.Library())),
            "encounters": Way("prepare fights ahead", partial(go, routes.Encounters())),
            "settings": Way("dice, theme and house rules", partial(go, routes.Settings())),
            "demo": Way("a ready-made fight: just press Space", partial(go, routes.Demo())),
        }
        if last := catalog.played_last(self._fights):
            state = last.summary.outcome if last.summary else "damaged: recover it"
            ways["resume"] = Way(f"{last.title} ({state})", lambda: go(open_saved_fight(last)))
            ways["review_last"] = Way(last.title, lambda: go(open_review(last)))
        if self._fights or undoable.has_a_change("fights"):  # A deletion is undone in the list.
            how_many = counted(len(self._fights), "fight")
            ways["saved_fights"] = Way(how_many, partial(go, routes.Fights()))
        return ways

    def _show_ways(self) -> None:
        ways = self._possible_ways()
        self._offered = []
        rows = []
        for action in keys.HOME:
            if way := ways.get(action.name):
                self._offered.append((action, way.go))
                key = line(Span(action.key, "key"))
                rows.append((key, line(strong(action.about)), line(dim(way.detail))))
        self._ways.show(rows)

    def _show_recent_fights(self) -> None:
        rows = []
        for fight in self._fights[:MOST_RECENT_FIGHTS]:
            title, _game, when, _rounds, outcome, _who = fight.cells()
            rows.append([line(title[:LONGEST_TITLE]), line(dim(when)), line(dim(outcome))])
        self._recent.show(rows)

    def palette_entries(self) -> list[tuple[keys.Action, Callable[[], None]]]:
        return [*self._offered, *super().palette_entries()]

    def press(self, key: str) -> bool:
        for action, go in self._offered:
            if action.key == key:
                go()
                return True
        if key in KEY_ALIASES:
            self.host.type_key(KEY_ALIASES[key])
            return True
        return super().press(key)

    @on(OptionList.OptionSelected, "#ways")
    def _take_way(self, event: OptionList.OptionSelected) -> None:
        _, go = self._offered[event.option_index]
        self.host.do_next(go)

    @on(OptionList.OptionSelected, "#recent")
    def _open_recent_fight(self, event: OptionList.OptionSelected) -> None:
        self.host.do_next(
            lambda: self.host.open(open_saved_fight(self._fights[event.option_index]))
        )
