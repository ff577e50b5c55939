"""The library: the built-in entries and the user's own, with the sheet beside the list."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes.content import PaneContent, content_from_rows
from affray.panes.entry import entry_rows
from affray.routes import Answer, Question
from affray.screens.browser import LONGEST_NAME, WIDTH_FOR_SUMMARIES, Browser
from affray.screens.ratings import BY_RATING, BY_TYPE, Ratings, sort_key
from affray.sheet_draft import SheetDraft
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import UNRATED, Rating
from affray_rules.engine.model import LibraryEntry, Sheet
from affray_rules.errors import Refusal
from affray_rules.language.shapes import shapes
from affray_rules.text import Line, accent, bad, dim, joined, line, listed, strong
from affray_rules.words import folded
from affray_saves.content import encounters
from affray_saves.content.libraries import Listing, UserLibrary, listing
from affray_saves.edits import library_edits
from affray_saves.fights import catalog, game_files
from affray_saves.fights.game_files import game_named
from affray_saves.importing.spotting import has_hit_points, is_a_stat_block, likeliest_game

USUAL_SHELVES = ("combatant", "weapon", "armor", "spell", "attack", "counter")
YOURS_FIRST, BY_NAME, BY_HEALTH = "yours first", "name", "health"


def _origin_label(item: Listing) -> str:
    """Return a word for an entry that the user made or changed, and none for a built-in one."""
    if item.overlays:
        return "changed"
    return "yours" if item.path else ""


class LibraryScreen(Browser[Listing]):
    """Lists one game's library. A shelf is one kind of entry, such as its weapons."""

    KIND = "library"
    IF_EMPTY = "There are none of these yet. ctrl+n makes one."

    def __init__(self, route: routes.Library) -> None:
        super().__init__("Library", keys.LIBRARY)
        self.add_class("-beside")
        self.search.placeholder += ", or paste a stat block"
        self._game = game_named(catalog.usual_rules())
        self._library = UserLibrary(self._game)
        self._ratings = Ratings(self._library.as_written)
        self._shelf = ""  # The only kind of entry that is listed, if it is not empty.
        self._order = YOURS_FIRST  # Or another of the orders above, or the key of a number.

    def header(self, width: int) -> tuple[Line, Line]:
        _, count = super().header(width)
        return joined([strong("Library"), self._game.title]), count

    def load(self) -> list[Listing]:
        self._library = UserLibrary(self._game)
        self._ratings = Ratings(self._library.as_written)
        self.set_class(bool(self._ratings), "-rated")
        self.table.gap = 1 if self._ratings else 2
        found = [item for item in listing(self._library) if self._shelf in ("", item.shelf)]
        self.warn(self._library.warnings)
        order = self._order if self._order == YOURS_FIRST else f"by {self._order}"
        self.table.border_title = f"{self._shelf.title() or 'Everything'}, {order}"
        shelves = self._shelves
        found.sort(key=lambda item: folded(item.name))
        if self._order == YOURS_FIRST:
            found.sort(key=lambda item: (not item.path, shelves.index(item.shelf)))
        elif self._order in (BY_RATING, BY_TYPE):
            found.sort(key=lambda item: sort_key(self._rating(item), self._order))
        elif self._order != BY_NAME:
            found.sort(key=lambda item: -(self._sort_figure(item) or 0))
        return found

    @property
    def _shelves(self) -> list[str]:
        """The names of the game's shelves, with the usual ones first."""
        usual = [shelf for shelf in USUAL_SHELVES if shelf in self._game.shelves]
        others = [shelf for shelf in self._game.shelves if shelf not in USUAL_SHELVES]
        return usual + others

    def _entry(self, item: Listing) -> LibraryEntry:
        return self._library.as_written.entry(item.shelf, item.name)

    def _rating(self, item: Listing) -> Rating:
        return self._ratings.of(item.name) if item.shelf == "combatant" else UNRATED

    def also_fits(self, item: Listing, word: str) -> bool:
        return self._ratings.fits(self._rating(item), word)

    def _sort_figure(self, item: Listing) -> int | None:
        """Return this entry's value of the number that the list is sorted by, if it has one."""
        try:
            entry = self._entry(item)
        except Refusal:
            return None
        if self._order == BY_HEALTH:
            return entry.health_max if isinstance(entry, Sheet) else None
        return cast("int | None", entry.to_dict().get(self._order))

    def identity(self, item: Listing) -> object:
        return item.shelf, folded(item.name)

    def search_text(self, item: Listing) -> str:
        return f"{item.name} {item.shelf} {_origin_label(item)}"

    def row(self, item: Listing) -> dict[str, Line]:
        row = {"name": line(strong(item.name[:LONGEST_NAME]))}
        if self._order not in (YOURS_FIRST, BY_NAME, BY_RATING, BY_TYPE):
            figure = self._sort_figure(item)
            row[self._order] = line("" if figure is None else str(figure))
        if self._ratings and self._shelf in ("", "combatant"):
            # A combatant's type, and the shelf of anything else, share a column.
            rating = self._rating(item)
            row |= self._ratings.cells(rating._replace(type=rating.type or item.shelf))
        elif not self._shelf:
            row["kind"] = line(dim(item.shelf))
        row[""] = line(accent(_origin_label(item)))
        if self.app.size.width >= WIDTH_FOR_SUMMARIES:
            try:
                row["in short"] = line(dim(self._entry(item).summary()))
            except Refusal:
                row["in short"] = ()
        return row

    def preview_of(self, item: Listing, width: int) -> PaneContent:
        try:
            rows = entry_rows(self._blank_fight(), self._entry(item), width)
        except Refusal as refusal:
            rows = wrap_all((line(bad(problem)) for problem in str(refusal).splitlines()), width)
        source = f"In your file {item.path.name}" if item.path else "Built in"
        return content_from_rows(item.name, [*rows, (), *wrap_all([line(dim(source))], width)])

    def _blank_fight(self) -> Fight:
        """Return a fight with nobody in it, which a sheet needs in order to be drawn."""
        return Fight(self._game, self._game.settings())

    # Looking.

    def do_game(self) -> None:
        """Go on to the next game whose file can be read."""
        names = list(game_files.all_games())
        following = names.index(self._game.name) + 1 if self._game.name in names else 0
        for name in names[following:] + names[:following]:
            try:
                self._game = game_named(name)
                break
            except Refusal as refusal:
                self.warn(str(refusal).splitlines()[:1])
        self._list_everything()
        self.reload()

    def _list_everything(self) -> None:
        """Go back to listing every shelf, in the usual order, from the next reload."""
        self._shelf = ""
        self._order = YOURS_FIRST

    def do_kind(self) -> None:
        shelves = ["", *self._shelves]
        self._shelf = shelves[(shelves.index(self._shelf) + 1) % len(shelves)]
        if self._order != BY_NAME:
            self._order = YOURS_FIRST
        self.reload()
        self.table.move_cursor(row=0)

    def do_sort(self) -> None:
        def sort(shelf: str, order: str) -> None:
            self._shelf = shelf
            self._order = order
            self.table.move_cursor(row=0)
            self.wanted = ()  # No row has this identity, so the cursor stays at the top.

        answers = [
            Answer(order, "", partial(sort, self._shelf, order)) for order in (YOURS_FIRST, BY_NAME)
        ]
        if self._ratings and self._shelf in ("", "combatant"):
            answers += [
                Answer(order, "combatant", partial(sort, "combatant", order))
                for order in (BY_RATING, BY_TYPE)
            ]
        answers += [
            Answer(figure, f"{shelf}, the highest first", partial(sort, shelf, figure))
            for shelf, figure in self._sortable_figures()
            if self._shelf in ("", shelf)
        ]
        self.go_to(Question("Sort by what?", answers))

    def _sortable_figures(self) -> list[tuple[str, str]]:
        """Return the shelf and the name of each number that the list can be sorted by."""
        figures = [("combatant", BY_HEALTH)]
        for shelf, model in self._game.shelves.items():
            fields_of_one_copy = (*model.PERSONAL, *model.SPENT.values(), "hurt")
            for key, shape in shapes(model).items():
                if shape.kind == "number" and key not in fields_of_one_copy:
                    figures.append((shelf, key))
        return figures

    # Changing.

    def _form_route(
        self, title: str, draft: SheetDraft, original: LibraryEntry | None = None
    ) -> routes.SheetForm:
        """Return the route to a form that saves a new entry, or one in place of `original`."""

        def save(entry: LibraryEntry, count: int) -> None:
            if draft.is_changed or not original:
                messages = library_edits.save(self._game, entry, original)
                self._report_change(messages, entry.SHELF, entry.name)

        return routes.SheetForm(title, draft, self._blank_fight(), save, self.keep_abandoned)

    def _reread_entry(self, item: Listing) -> LibraryEntry:
        """Read the library again, and return this entry as it now is.

        Its file, or one that it is made from, may have been edited since the list was read.
        """
        self.reload()
        return self._entry(item)

    def _report_change(self, messages: list[str], shelf: str, name: str) -> None:
        """Show what an edit did and its warnings, and have the next reload go to its entry."""
        if self._shelf:
            self._shelf = shelf
        self.wanted = shelf, folded(name)
        done, *warnings = messages
        self.report(done, warnings)

    def do_edit(self) -> None:
        entry = self._reread_entry(self.chosen)
        draft = SheetDraft.for_editing(self._library, entry)
        self.host.open(self._form_route(f"Edit {entry.name}", draft, original=entry))

    def do_new(self) -> None:
        def form(shelf: str) -> routes.SheetForm:
            fields = self._game.new_foe if shelf == "combatant" else {}
            draft = SheetDraft.new(self._library, dict(fields), self._game.shelves[shelf])
            return self._form_route(f"New {shelf}", draft)

        answers = []
        listed_shelf_first = sorted(self._shelves, key=lambda shelf: shelf != self._shelf)
        for shelf in listed_shelf_first:
            about = "a monster, or anyone else" if shelf == "combatant" else ""
            answers.append(Answer(shelf.title(), about, partial(form, shelf)))
        if len(answers) > 1:
            self.go_to(Question(f"Make what for {self._game.title}?", answers))
        else:
            self.host.open(form("combatant"))

    def do_copy(self) -> None:
        entry = self._reread_entry(self.chosen)

        def copy(name: str) -> None:
            made = self._library.read(type(entry), entry.to_dict() | {"name": name})
            self._report_change(library_edits.save(self._game, made), made.SHELF, made.name)

        self.ask_for_text("What is the copy called?", entry.name, copy)

    def do_rename(self) -> None:
        item = self.chosen
        if not item.path:
            raise Refusal(
                f"{item.name} is built in. {self.keymap.key('copy')} copies it under another name."
            )

        def rename(name: str) -> None:
            messages = library_edits.rename(self._game, item.shelf, item.name, name)
            self._report_change(messages, item.shelf, name)

        self.ask_for_text("What is it called?", item.name, rename)

    def do_import(self) -> None:
        from affray_saves.importing import run  # It is slow to import.

        def import_from(typed: str) -> routes.Report:
            given = typed.strip("'\"")  # A file that is dropped on a terminal arrives in quotes.
            if not given:
                raise Refusal("Type the path of a file or a folder.")
            path = run.locate_source(given)
            game = encounters.rules_of(path) or self._game
            imported = run.keep(run.read_path(path, game))
            self._game = game
            self._list_everything()
            self.report(f"Imported {path.name}. {self.keymap.key('undo')} takes it back.")
            lines = imported.report.for_one_screen(imported.opening, "d shows every detail.")
            whole = imported.in_full()
            details = whole if lines != whole else []
            return routes.Report("Imported", [*lines, *imported.warnings], details)

        self.ask_for_text(f"Import which file or folder, for {self._game.title}?", "", import_from)

    def paste(self, text: str) -> bool:
        """Open a pasted stat block. If this game has no hit points, it is read for one that has."""
        if not is_a_stat_block(text):
            return False
        game = self._game if has_hit_points(self._game) else game_named(likeliest_game(text))

        def show_kept(sheets: Sequence[Sheet], count: int) -> None:
            self._game = game
            self._list_everything()
            names = listed((sheet.name for sheet in sheets), most=3)
            done = f"Kept {names}. {self.keymap.key('undo')} takes it back."
            self._report_change([done], "combatant", sheets[0].name)

        self.host.open(routes.Pasted(text, game, show_kept))
        return True

    def do_delete(self) -> None:
        item = self.chosen
        messages = library_edits.delete(self._game, item.shelf, item.name)
        self.report_deleted(item.name)
        self.warn(messages[1:])  # The first says that it is deleted, as was just reported.
