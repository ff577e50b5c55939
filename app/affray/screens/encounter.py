"""Building one encounter from the library, with its difficulty shown as it changes."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

from textual.widget import Widget

from affray import keys, routes
from affray.draw.cells import Picture, wrap_all
from affray.forecasting import balancing, runner
from affray.forecasting.background import Background
from affray.forecasting.workers import Workers
from affray.panes.content import PaneContent, content_from_rows
from affray.panes.entry import entry_rows
from affray.panes.forecast import difficulty
from affray.screens.browser import LONGEST_NAME, WIDTH_FOR_SUMMARIES, Browser
from affray.screens.encounters import start_encounter, which_party
from affray.screens.ratings import BY_RATING, BY_TYPE, Ratings, sort_key
from affray.sheet_draft import SheetDraft
from affray.widgets.lines import Drawing, Hint
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Rating
from affray_rules.engine.joining import Newcomers
from affray_rules.engine.model import LibraryEntry, Sheet
from affray_rules.errors import Refusal
from affray_rules.tactics.forecast import Forecast, setting_to_hold_back
from affray_rules.text import Line, accent, bad, dim, joined, line, listed, strong, warn
from affray_rules.words import folded, whole_number
from affray_saves.content import encounters
from affray_saves.content.config import Config
from affray_saves.content.libraries import UserLibrary
from affray_saves.edits import encounter_edits, library_edits, undoable
from affray_saves.fights.game_files import game_named
from affray_saves.importing.spotting import is_a_stat_block, takes_stat_blocks
from affray_saves.play.starting import FightSetup, line_up_for_forecast, vary_one_row

FORECAST_FIGHTS = 400
FEWEST_SHOWN = 3
POLL_SECONDS = 0.1
OF_THE_DIFFICULTY = ("ambush", "hold_back")
BY_NAME = "name"
ORDERS = (BY_NAME, BY_RATING, BY_TYPE)


class Foe(NamedTuple):
    """A row of the encounter, or someone in the library who could be added."""

    name: str
    place: int | None = None  # Its row in the file. This and the sheet are None in the library.
    sheet: Sheet | None = None
    number: int = 0
    arrives: int = 0


class Balancing(NamedTuple):
    """A search, under way, for how many of a foe make the fight as hard as is wanted."""

    foe: Foe
    wanted: balancing.Aim
    most: int  # The most copies that may be tried.
    work: Background[balancing.CountTried]


def _forecast_difficulty(path: Path, config: Config) -> Generator[Picture]:
    """Forecast an encounter, and yield the lines that say how hard it is as fights come in."""
    workers = Workers()  # They get ready while the fight is lined up.
    fight = line_up_for_forecast(FightSetup(encounter=path), config).history.now
    yield difficulty(fight, Forecast())
    with closing(runner.run(fight, FORECAST_FIGHTS, 0, workers, in_a_hurry=True)) as totals:
        yield from (difficulty(fight, total) for total in totals if total.fights >= FEWEST_SHOWN)


def _marks(foe: Foe) -> Line:
    """Return the words that say that a row arrives late, is hidden, or has a note."""
    if foe.sheet is None:
        return ()
    arrives = accent(f"round {foe.arrives}") if foe.arrives else ""
    hidden = warn("hidden") if foe.sheet.hidden else ""
    return joined([arrives, hidden, dim("note") if foe.sheet.notes else ""], " ")


class EncounterScreen(Browser[Foe]):
    """Lists who is in an encounter, and after them the library's combatants who could be added."""

    KIND = "encounters"
    IF_EMPTY = "The library has nobody for this game. ctrl+n makes a foe."

    def __init__(self, route: routes.OneEncounter) -> None:
        described = encounters.describe(route.path)
        if not described.rules:
            raise Refusal(described.problem or "A spreadsheet is edited in its own program.")
        game = encounters.rules_of(route.path) or game_named(described.rules)
        super().__init__(described.title, keys.encounter_actions(game))
        self.add_class("-beside")
        self._path = route.path
        self._game = game
        self._library = UserLibrary(self._game)
        self._ratings = Ratings(self._library)
        self._order = BY_NAME  # That of the library's part of the list.
        self._encounter = encounters.load(self._path, library=self._library)
        self._blank_fight = Fight(self._game, self._game.settings())
        self._difficulty = Drawing(self._draw_difficulty, "difficulty")
        self._difficulty.border_title = "Difficulty"
        keys_by_word = {name.replace("_", " "): self.keymap.key(name) for name in OF_THE_DIFFICULTY}
        offers = (f"{key} {word}" for word, key in keys_by_word.items() if key)
        self._difficulty.border_subtitle = "  ".join(offers)
        self.search.placeholder = "Type to search the library"
        if self._ratings:
            self.add_class("-rated")
            self.table.gap = 1
            self.search.placeholder = "Type to search, as in: ogre, undead, cr 2 or cr 1-3"
            self.table.border_subtitle = f"{self.keymap.key('sort')} sorts"
        if takes_stat_blocks(game):
            self.search.placeholder += ". Or paste a stat block"
        self.forecast: Background[Picture] | None = None
        self._balancing: Balancing | None = None
        # Closing the question reloads the list, which stops all work, so `load` calls this.
        self._start_balancing: Callable[[], Balancing] | None = None
        self._needs_forecast = False

    def body(self) -> Iterable[Widget]:
        return self._difficulty, *super().body()

    def header(self, width: int) -> tuple[Line, Line]:
        party = f"for {self._encounter.party}" if self._encounter.party else ""
        _, count = super().header(width)
        surprised = listed(self._encounter.surprised, most=2)
        ambush = warn(f"{surprised} surprised" if surprised else "")
        return joined([strong(self.heading), self._game.title, party, ambush]), count

    def hints(self) -> list[Hint]:
        # The footer has no room for these keys, so the borders of their boxes offer them.
        elsewhere = [self.keymap.key(action) for action in ("sort", *OF_THE_DIFFICULTY)]
        return [hint for hint in super().hints() if hint[0] not in elsewhere]

    def load(self) -> list[Foe]:
        """Read the file again, stop any work on it as it was, and start any balancing asked for."""
        self._encounter = encounters.load(self._path, library=self._library)
        self.release()
        if self._start_balancing:
            self._balancing = self._start_balancing()
            self._start_balancing = None
        self._needs_forecast = not self._balancing
        self._difficulty.redraw()
        rows = [
            Foe(row.sheet.name, place, *row) for place, row in enumerate(self._encounter.combatants)
        ]
        title = f"{sum(row.number for row in rows)} in it, then the library"
        # Beside a hidden row or a wave, its kind is offered again, so that some can be in view.
        taken = {row.name for row in rows if row.sheet and not (row.sheet.hidden or row.arrives)}
        names = sorted(self._library.names("combatant"), key=folded)
        if self._order != BY_NAME:
            title += f" by {'CR' if self._order == BY_RATING else self._order}"
            names.sort(key=lambda name: sort_key(self._ratings.of(name), self._order))
        self.table.border_title = title
        return [*rows, *(Foe(name) for name in names if name not in taken)]

    def identity(self, item: Foe) -> object:
        return item.name if item.place is None else item.place

    def search_text(self, item: Foe) -> str:
        return item.name

    def _rating(self, item: Foe) -> Rating:
        return self._ratings.of(item.sheet or item.name)

    def also_fits(self, item: Foe, word: str) -> bool:
        return self._ratings.fits(self._rating(item), word)

    def do_sort(self) -> None:
        """List the library in the next of its orders."""
        self._order = ORDERS[(ORDERS.index(self._order) + 1) % len(ORDERS)]
        self.reload()
        self.table.move_cursor(row=0)

    def _sheet(self, item: Foe) -> LibraryEntry:
        return item.sheet or self._library.entry("combatant", item.name)

    def row(self, item: Foe) -> dict[str, Line]:
        name = item.name[:LONGEST_NAME]
        row = {
            "": line(accent(f"{item.number} ×") if item.number else ""),
            "name": joined([strong(name) if item.number else name, _marks(item)], " "),
            **self._ratings.cells(self._rating(item)),
        }
        if self.app.size.width >= WIDTH_FOR_SUMMARIES:
            row["in short"] = line(dim(self._sheet(item).summary()))
        return row

    def preview_of(self, item: Foe, width: int) -> PaneContent:
        return content_from_rows(item.name, entry_rows(self._blank_fight, self._sheet(item), width))

    # The difficulty.

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        """Apply a finished balancing, begin a forecast if one is due, and show how far it is."""
        if self._balancing and self.is_current and not self._balancing.work.thread.is_alive():
            with self.reporting():
                self._apply_balancing(self._balancing)
            self.redraw()
        if self._needs_forecast and self.is_current and not self._why_no_forecast():
            self._needs_forecast = False
            self.forecast = Background(partial(_forecast_difficulty, self._path, self.host.config))
        if self.forecast and (self.forecast.latest or self.forecast.failure):
            # Between forecasts it keeps its height, so that the list holds still.
            rows = self._draw_difficulty(self.size.width - 4, 0)
            self._difficulty.styles.height = max(2, len(rows)) + 2  # With its border.
        self._difficulty.redraw()

    def _why_no_forecast(self) -> str:
        """Say why the difficulty cannot be measured, or return an empty string if it can."""
        sheets = [row.sheet for row in self._encounter.combatants]
        if not self._game.forecasting.tactics:
            return f"{self._game.title} has no attacks to play, so no difficulty."
        if not self._encounter.party and not any(sheet.player for sheet in sheets):
            return "tab chooses the party to measure it against."
        if all(sheet.player for sheet in sheets):
            return "Add a foe: find it below, and press enter."
        return ""

    def _draw_difficulty(self, width: int, height: int) -> Picture:
        forecast = self.forecast
        if self._balancing:
            trial = self._balancing.work.latest
            trying = ""
            if trial:
                trying = f" Trying {trial.copies}: win {trial.wins:.0%}, a death {trial.death:.0%}"
            return [line(dim(f"Finding how many. Esc stops.{trying}"))]
        if why_not := self._why_no_forecast():
            return [line(dim(why_not))]
        if forecast and forecast.failure:
            return wrap_all([line(bad(forecast.failure))], width)
        if forecast and forecast.latest:
            return wrap_all(forecast.latest, width)
        return wrap_all([line(dim("Playing it out…"))], width)

    def release(self) -> None:
        if self.forecast:
            self.forecast.cancel()
        if self._balancing:
            self._balancing.work.cancel()
        self.forecast = self._balancing = None

    def press(self, key: str) -> bool:
        if key == "escape" and self._balancing:
            self.reload()
            return True
        if key in ("left", "right") and self.search.value:
            return False  # They move the cursor in the search.
        return super().press(key)

    def do_balance(self) -> None:
        """Ask how hard the fight should be, then find the count of this foe that makes it so."""
        if not self._game.forecasting.tactics:
            raise Refusal(self._why_no_forecast())
        foe = self.chosen
        rows = self._encounter.combatants
        place = foe.place
        if place is None:  # Someone from the library is tried in a new last row.
            place = len(rows)
            rows = [*rows, Newcomers(cast("Sheet", self._sheet(foe)), 0)]
        line_up, most = vary_one_row(
            FightSetup(encounter=self._path), self.host.config, rows, place
        )

        def begin(text: str) -> None:
            wanted = balancing.read_aim(text)
            work = partial(balancing.balance, line_up, most, wanted, seed=0)
            self._start_balancing = lambda: Balancing(foe, wanted, most, Background(work))

        self.ask_for_text(
            f"How many of {foe.name}? Give a chance in %, as in: win 80, or: death 10",
            "win 80",
            begin,
        )

    def _apply_balancing(self, done: Balancing) -> None:
        """Set the foe's count to what a finished balancing found, or refuse with the reason."""
        foe, trial = done.foe, done.work.latest
        self._balancing = None
        self._needs_forecast = True
        if done.work.failure or not trial:
            raise Refusal(done.work.failure)
        verdict = balancing.describe_result(trial, foe.name, done.wanted, done.most)
        if not trial.copies:
            raise Refusal(f"{verdict} Nothing is changed.")
        if trial.copies != foe.number:
            self._set_count(foe, trial.copies)
        self.say(line(verdict))

    # Changing it. Each change is written at once.

    def _show_change(self, warnings: list[str], wanted: object) -> None:
        """Read the changed file again, and put the cursor on the row whose identity is `wanted`."""
        self.warn(warnings)
        self.wanted = wanted
        self.reload()

    def _checked_row(self, foe: Foe) -> tuple[int, Sheet]:
        """Return a foe's place and sheet in the file, or refuse if it is not there.

        The row must still be what the list shows, since the file may have been edited meanwhile.
        """
        if foe.place is None or foe.sheet is None:
            raise Refusal(f"{foe.name} is not in the encounter. Enter adds one.")
        rows = encounters.load(self._path, library=self._library).combatants
        if foe.place >= len(rows) or rows[foe.place] != (foe.sheet, foe.number, foe.arrives):
            self.reload()
            raise Refusal(f"{self._path.name} was changed elsewhere, so nothing is done.")
        return foe.place, foe.sheet

    def _set_count(self, foe: Foe, count: int) -> None:
        """Write how many of a foe there are, which may add its row or remove it."""
        if foe.place is None and count > 0:
            new_place = len(self._encounter.combatants)
            self._show_change(encounter_edits.add(self._path, foe.name, count), new_place)
            return
        place, _ = self._checked_row(foe)
        warnings = encounter_edits.set_count(self._path, place, count)
        if not count:
            self.report(f"Removed {foe.name}. {self.keymap.key('undo')} brings it back.")
        self._show_change(warnings, place if count else foe.name)

    def do_more(self) -> None:
        self._set_count(self.chosen, self.chosen.number + 1)

    def do_fewer(self) -> None:
        self._set_count(self.chosen, self.chosen.number - 1)

    def do_hide(self) -> None:
        place, sheet = self._checked_row(self.chosen)
        warnings = encounter_edits.set_field(self._path, place, "hidden", not sheet.hidden)
        self._show_change(warnings, place)

    def do_note(self) -> None:
        foe = self.chosen

        def save_note(text: str) -> None:
            place, _ = self._checked_row(foe)
            notes = text.replace("↵", "\n")  # The dialog shows the end of a line as this sign.
            self.warn(encounter_edits.set_field(self._path, place, "notes", notes))

        _, sheet = self._checked_row(foe)
        self.ask_for_text(f"A note on {foe.name}, for you alone", sheet.notes, save_note)

    def do_wave(self) -> None:
        foe = self.chosen

        def set_round(text: str) -> None:
            in_round = whole_number(text.strip() or "1")
            if in_round is None or in_round < 0:
                raise Refusal("Give the number of a round, such as 3.")
            place, _ = self._checked_row(foe)
            self.warn(
                encounter_edits.set_arrival(self._path, place, in_round if in_round > 1 else 0)
            )

        self._checked_row(foe)
        question = f"In which round does {foe.name} arrive? 1 is from the start"
        self.ask_for_text(question, str(foe.arrives or 2), set_round)

    def do_ambush(self) -> None:
        def surprise(*words: str) -> None:
            self.warn(encounter_edits.set_surprised(self._path, list(words)))

        sides = dict.fromkeys(("party", "foes"), "everyone on that side")
        rows = (row for row in self._encounter.combatants if not row.arrives)
        choices = sides | {row.sheet.name: "only these" for row in rows}
        answers = [
            routes.Answer(who, about, partial(surprise, who)) for who, about in choices.items()
        ]
        answers.append(routes.Answer("nobody", "", surprise))
        self.go_to(routes.Question("Who is surprised, and loses round 1?", answers))

    def do_undo(self) -> None:
        self.report(undoable.undo(self.KIND, within=self._path))
        self.reload()

    def do_party(self) -> None:
        def set_party(party: str) -> None:
            self.warn(encounter_edits.set_party(self._path, party))

        self.go_to(which_party(self._game.name, set_party))

    def do_hold_back(self) -> None:
        setting = setting_to_hold_back(self._game)
        holds_back = not self._encounter.settings.get(setting)
        self.warn(encounter_edits.set_setting(self._path, setting, holds_back))
        self.reload()

    def _add_from_the_library(self, sheets: Sequence[Sheet], count: int) -> None:
        """Add a row for each of these, which have just been put in the library."""
        self._library = UserLibrary(self._game)
        self._ratings = Ratings(self._library)
        self.wanted = len(self._encounter.combatants)
        with self.reporting():  # The screen before closes either way, since they are saved.
            for sheet in sheets:
                self.warn(encounter_edits.add(self._path, sheet.name, count))

    def paste(self, text: str) -> bool:
        if not is_a_stat_block(text):
            return False
        add = self._add_from_the_library
        self.host.open(routes.Pasted(text, self._game, add, "keep and add", asks_how_many=True))
        return True

    def do_new_foe(self) -> None:
        def save(sheet: Sheet, count: int) -> None:
            done, *_ = library_edits.save(self._game, sheet)
            self.report(done)
            self._add_from_the_library([sheet], count=1)

        fields = dict(self._game.new_foe)
        if self.search.value:
            fields["name"] = self.search.value
        draft = SheetDraft.new(self._library, fields)
        self.host.open(
            routes.SheetForm("New foe", draft, self._blank_fight, save, self.keep_abandoned)
        )

    def do_start(self) -> None:
        if self._balancing:
            raise Refusal("It is still finding how many. Wait for that, or stop it with Esc.")
        self.release()
        self.go_to(start_encounter(encounters.describe(self._path), self.host.config))
