"""The home screen."""

from collections.abc import Callable, Iterable
from functools import partial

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

RECENT = 12


def _banner(width: int, height: int) -> Picture:
    name = [line(accent(row)) for row in large_letters("Affray", width)]
    words = line(dim("A combat tracker for tabletop game masters"))
    return [centred(row, width) for row in (*name, (), words)]


class HomeScreen(AffrayScreen):
    BINDINGS = [("q", "back")]
    AUTO_FOCUS = "#ways"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (19, "-middling"), (30, "-tall")]

    def __init__(self, route: routes.Home) -> None:
        super().__init__(EVERYWHERE)
        self._ways, self._recent = LineList(id="ways"), LineList(id="recent")
        self._ways.border_title, self._recent.border_title = "Begin", "Recent fights"
        self._fights: list[catalog.Listed] = []
        self._offered: list[tuple[keys.Action, Callable[[], None]]] = []

    def body(self) -> Iterable[Widget]:
        yield Vertical(Drawing(_banner, "banner"), self._ways, self._recent, id="home")

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong("Affray")), ()

    def hints(self) -> list[Hint]:
        find = self.keymap.key("palette")
        return [("↑↓", "move"), ("enter", "choose"), (find, "find"), ("q", "quit")]

    def on_screen_resume(self) -> None:
        self._fights, go = catalog.saved_fights(), self.host.open
        ways: dict[str, tuple[str, Callable[[], None]]] = {
            "new_fight": ("pick a game, a party and an encounter", partial(go, routes.NewFight())),
            "parties": ("characters, their loot and their sheets", partial(go, routes.Parties())),
            "library": ("monsters, weapons, armor and spells", partial(go, routes.Library())),
            "encounters": ("prepare fights ahead", partial(go, routes.Encounters())),
            "settings": ("dice, theme and house rules", partial(go, routes.Settings())),
            "demo": ("a ready-made fight: just press Space", partial(go, routes.Demo())),
        }
        if last := catalog.played_last(self._fights):
            state = last.summary.outcome if last.summary else "damaged: recover it"
            ways["resume"] = (f"{last.title} ({state})", lambda: go(open_saved_fight(last)))
            ways["review_last"] = (last.title, lambda: go(open_review(last)))
        if self._fights or undoable.has_a_change("fights"):  # A deletion is undone in the list.
            how_many = counted(len(self._fights), "fight")
            ways["saved_fights"] = (how_many, partial(go, routes.Fights()))
        self._offered = [(way, ways[way.name][1]) for way in keys.HOME if way.name in ways]
        self._ways.show(
            [
                (line(Span(way.key, "key")), line(strong(way.about)), line(dim(ways[way.name][0])))
                for way, _ in self._offered
            ]
        )
        recent = (fight.cells() for fight in self._fights[:RECENT])
        self._recent.show(
            [
                [line(title[:40]), line(dim(when)), line(dim(outcome))]
                for title, _, when, _, outcome, _ in recent
            ]
        )
        self.set_class(bool(self._fights), "-has-fights")
        self._ways.focus()

    def palette_entries(self) -> list[tuple[keys.Action, Callable[[], None]]]:
        return [*self._offered, *super().palette_entries()]

    def press(self, key: str) -> bool:
        if go := next((go for way, go in self._offered if way.key == key), None):
            go()
        elif same_as := {"j": "down", "k": "up", "space": "enter"}.get(key):
            self.host.type_key(same_as)
        else:
            return super().press(key)
        return True

    @on(OptionList.OptionSelected, "#ways")
    def _go(self, event: OptionList.OptionSelected) -> None:
        self.host.do_next(self._offered[event.option_index][1])

    @on(OptionList.OptionSelected, "#recent")
    def _open(self, event: OptionList.OptionSelected) -> None:
        self.host.do_next(
            lambda: self.host.open(open_saved_fight(self._fights[event.option_index]))
        )
