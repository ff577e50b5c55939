"""Building one encounter from the library, with its difficulty shown as it changes."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from textual.widget import Widget

from affray import keys, routes
from affray.draw.cells import Picture, wrap_all
from affray.forecasting import balancing, runner
from affray.forecasting.background import Background
from affray.panes.content import PaneContent, whole
from affray.panes.entry import entry_rows
from affray.panes.forecast import difficulty
from affray.screens.browser import Browser
from affray.screens.encounters import starting, which_party
from affray.sheet_draft import SheetDraft
from affray.widgets.lines import Drawing
from affray_rules.engine.fight import Fight
from affray_rules.engine.model import LibraryEntry, Sheet
from affray_rules.errors import Refusal
from affray_rules.text import Line, accent, bad, dim, joined, line, strong, warn
from affray_rules.words import folded
from affray_saves.content import encounters
from affray_saves.content.config import Config
from affray_saves.content.libraries import UserLibrary
from affray_saves.edits import encounter_edits, library_edits, undoable
from affray_saves.fights.game_files import game_named
from affray_saves.play.starting import FightSetup, supposed, varying

FIGHTS = 400
SECONDS_A_LOOK = 0.25


class Foe(NamedTuple):
    """A row of the encounter, or someone in the library who could be added."""

    name: str
    place: int | None = None
    sheet: Sheet | None = None
    number: int = 0


class Balancing(NamedTuple):
    foe: Foe
    wanted: float
    most: int
    work: Background[balancing.Trial]


def _difficulty(path: Path, config: Config) -> Generator[Picture]:
    fight = supposed(FightSetup(encounter=path), config).history.now
    with closing(runner.run(fight, FIGHTS, 0)) as totals:
        yield from (difficulty(fight, total) for total in totals if total.fights)


class EncounterScreen(Browser[Foe]):
    KIND = "encounters"
    IF_EMPTY = "The library has nobody for this game. ctrl+n makes a foe."

    def __init__(self, route: routes.OneEncounter) -> None:
        described = encounters.describe(route.path)
        if not described.rules:
            raise Refusal(described.problem or "A spreadsheet is edited in its own program.")
        super().__init__(described.title, keys.ENCOUNTER)
        self.add_class("-beside")
        self._path, self._game = (
            route.path,
            encounters.rules_of(route.path) or game_named(described.rules),
        )
        self._library = UserLibrary(self._game)
        self._encounter = encounters.load(self._path, library=self._library)
        self._blank = Fight(self._game, self._game.settings())
        self._difficulty = Drawing(self._draw_difficulty, "difficulty")
        self._difficulty.border_title = "Difficulty"
        self.search.placeholder = "Type to search the library"
        self.forecast: Background[Picture] | None = None
        self._balancing: Balancing | None = None
        self._to_begin: Callable[[], Balancing] | None = None  # Once the question has closed.
        self._is_stale = False

    def body(self) -> Iterable[Widget]:
        return self._difficulty, *super().body()

    def header(self, width: int) -> tuple[Line, Line]:
        party = f"for {self._encounter.party}" if self._encounter.party else ""
        return joined([strong(self.heading), self._game.title, party]), super().header(width)[1]

    def load(self) -> list[Foe]:
        self._encounter = encounters.load(self._path, library=self._library)
        self.release()
        self._balancing, self._to_begin = self._to_begin and self._to_begin(), None
        self._is_stale = not self._balancing
        self._difficulty.redraw()
        rows = [
            Foe(sheet.name, n, sheet, count)
            for n, (sheet, count) in enumerate(self._encounter.combatants)
        ]
        self.table.border_title = f"{sum(row.number for row in rows)} in it, then the library"
        # Beside a hidden row, its kind is offered again, so that some can be seen and some not.
        taken = {row.name for row in rows if row.sheet and not row.sheet.hidden}
        names = sorted(self._library.names("combatant"), key=folded)
        return [*rows, *(Foe(name) for name in names if name not in taken)]

    def identity(self, item: Foe) -> object:
        return item.name if item.place is None else item.place

    def words(self, item: Foe) -> str:
        return item.name

    def _sheet(self, item: Foe) -> LibraryEntry:
        return item.sheet or self._library.entry("combatant", item.name)

    def row(self, item: Foe) -> dict[str, Line]:
        marks = (
            joined([warn("hidden" * item.sheet.hidden), dim("note" * bool(item.sheet.notes))], " ")
            if item.sheet
            else ()
        )
        row = {
            "": line(accent(f"{item.number} ×") if item.number else ""),
            "name": line(strong(item.name[:24]) if item.number else item.name[:24]),
            " ": marks,
        }
        return row | (
            {"in short": line(dim(self._sheet(item).summary()))}
            if self.app.size.width >= 110
            else {}
        )

    def preview_of(self, item: Foe, width: int) -> PaneContent:
        return whole(item.name, entry_rows(self._blank, self._sheet(item), width))

    # The difficulty.

    def on_mount(self) -> None:
        self.set_interval(SECONDS_A_LOOK, self.look)

    def look(self) -> None:
        """Begin a forecast if the encounter has changed, and show how far it has got."""
        if self._balancing and self.is_current and not self._balancing.work.thread.is_alive():
            with self.reporting():
                self._take_the_balance(self._balancing)
            self.redraw()
        if self._is_stale and self.is_current and not self._why_no_forecast():
            self._is_stale = False
            self.forecast = Background(partial(_difficulty, self._path, self.host.config))
        if self.forecast and (self.forecast.latest or self.forecast.failure):
            # Between forecasts it keeps its height, so that the list holds still.
            rows = self._draw_difficulty(self.size.width - 4, 0)
            self._difficulty.styles.height = 2 + max(2, len(rows))
        self._difficulty.redraw()

    def _why_no_forecast(self) -> str:
        sheets = [sheet for sheet, _ in self._encounter.combatants]
        if not self._game.forecasting.tactics:
            return f"{self._game.title} has no attacks to play, so no difficulty."
        if not self._encounter.party and not any(sheet.player for sheet in sheets):
            return "tab chooses the party to measure it against."
        return (
            ""
            if any(not sheet.player for sheet in sheets)
            else "Add a foe: find it below, and press enter."
        )

    def _draw_difficulty(self, width: int, height: int) -> Picture:
        forecast = self.forecast
        if self._balancing:
            trial = self._balancing.work.latest
            trying = f" Trying {trial.copies}: win {trial.wins:.0%}" if trial else ""
            return [line(dim(f"Finding how many. Esc stops.{trying}"))]
        if why_not := self._why_no_forecast():
            return [line(dim(why_not))]
        if forecast and forecast.failure:
            return wrap_all([line(bad(forecast.failure))], width)
        return wrap_all((forecast and forecast.latest) or [line(dim("Playing it out…"))], width)

    def release(self) -> None:
        for work in (self.forecast, self._balancing and self._balancing.work):
            if work:
                work.cancel()
        self.forecast = self._balancing = None

    def press(self, key: str) -> bool:
        if key == "escape" and self._balancing:
            self.reload()
            return True
        moves_the_cursor = key in ("left", "right") and self.search.value
        return not moves_the_cursor and super().press(key)

    def do_balance(self) -> None:
        if not self._game.forecasting.tactics:
            raise Refusal(self._why_no_forecast())
        foe = self.chosen
        rows, place = self._encounter.combatants, foe.place
        if place is None:
            rows, place = [*rows, (cast("Sheet", self._sheet(foe)), 0)], len(rows)
        line_up, most = varying(FightSetup(encounter=self._path), self.host.config, rows, place)

        def begin(text: str) -> None:
            wanted = balancing.read_chance(text)
            work = partial(balancing.balance, line_up, most, wanted, 0)
            self._to_begin = lambda: Balancing(foe, wanted, most, Background(work))

        self.ask_for_text(
            f"How many of {foe.name}? Give the party's chance to win, in %", "80", begin
        )

    def _take_the_balance(self, done: Balancing) -> None:
        foe, trial, self._balancing = done.foe, done.work.latest, None
        self._is_stale = True
        if done.work.failure or not trial:
            raise Refusal(done.work.failure)
        said = balancing.answer(trial, foe.name, done.wanted, done.most)
        if not trial.copies:
            raise Refusal(f"{said} Nothing is changed.")
        if trial.copies != foe.number:
            self._set_count(foe, trial.copies)
        self.say(line(said))

    # Changing it. Each change is written at once.

    def _changed(self, warnings: list[str], wanted: object) -> None:
        self.warn(warnings)
        self.wanted = wanted
        self.reload()

    def _row_of(self, foe: Foe) -> tuple[int, Sheet]:
        """It must still be what the list shows, since the file may have been edited meanwhile."""
        if foe.place is None or foe.sheet is None:
            raise Refusal(f"{foe.name} is not in the encounter. Enter adds one.")
        rows = encounters.load(self._path, library=self._library).combatants
        if rows[foe.place : foe.place + 1] != [(foe.sheet, foe.number)]:
            self.reload()
            raise Refusal(f"{self._path.name} was changed elsewhere, so nothing is done.")
        return foe.place, foe.sheet

    def _set_count(self, foe: Foe, count: int) -> None:
        if foe.place is None and count > 0:
            added = len(self._encounter.combatants)
            self._changed(encounter_edits.add(self._path, foe.name, count), added)
            return
        place, _ = self._row_of(foe)
        warnings = encounter_edits.set_count(self._path, place, count)
        if not count:
            self.report(f"Removed {foe.name}. {self.keymap.key('undo')} brings it back.")
        self._changed(warnings, place if count else foe.name)

    def do_more(self) -> None:
        self._set_count(self.chosen, self.chosen.number + 1)

    def do_fewer(self) -> None:
        self._set_count(self.chosen, self.chosen.number - 1)

    def do_hide(self) -> None:
        place, sheet = self._row_of(self.chosen)
        self._changed(
            encounter_edits.set_field(self._path, place, "hidden", not sheet.hidden), place
        )

    def do_note(self) -> None:
        foe = self.chosen

        def note(text: str) -> None:
            place, _ = self._row_of(foe)
            self.warn(
                encounter_edits.set_field(self._path, place, "notes", text.replace("↵", "\n"))
            )

        self.ask_for_text(f"A note on {foe.name}, for you alone", self._row_of(foe)[1].notes, note)

    def do_undo(self) -> None:
        self.report(undoable.undo(self.KIND, within=self._path))
        self.reload()

    def do_party(self) -> None:
        self.go_to(
            which_party(
                self._game.name,
                lambda party: self.warn(encounter_edits.set_party(self._path, party)),
            )
        )

    def do_new_foe(self) -> None:
        def save(sheet: Sheet, count: int) -> None:
            self.report(*library_edits.save(self._game, sheet)[:1])
            self._library, self.wanted = UserLibrary(self._game), len(self._encounter.combatants)
            with self.reporting():  # The form closes either way, since the foe is saved.
                self.warn(encounter_edits.add(self._path, sheet.name))

        named = {"name": self.search.value} if self.search.value else {}
        draft = SheetDraft.new(self._library, {**self._game.new_foe, **named})
        self.host.open(routes.SheetForm("New foe", draft, self._blank, save, self.keep_abandoned))

    def do_start(self) -> None:
        self.release()
        self.go_to(starting(encounters.describe(self._path), self.host.config))
