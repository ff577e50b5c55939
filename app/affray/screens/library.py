"""The library: the built-in entries and the user's own, with the sheet beside the list."""

from contextlib import suppress
from functools import partial
from typing import cast

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes.content import PaneContent, whole
from affray.panes.entry import entry_rows
from affray.routes import Answer, Question
from affray.screens.browser import Browser
from affray.sheet_draft import SheetDraft
from affray_rules.engine.fight import Fight
from affray_rules.engine.model import LibraryEntry, Sheet
from affray_rules.errors import Refusal
from affray_rules.language.shapes import shapes
from affray_rules.text import Line, accent, bad, dim, joined, line, strong
from affray_rules.words import folded
from affray_saves.content import encounters
from affray_saves.content.libraries import Listing, UserLibrary, listing
from affray_saves.edits import library_edits
from affray_saves.fights import catalog, game_files
from affray_saves.fights.game_files import game_named

USUAL_SHELVES = ("combatant", "weapon", "armor", "spell", "attack", "counter")
YOURS_FIRST, BY_NAME, BY_HEALTH = "yours first", "name", "health"


def _source(item: Listing) -> str:
    return "changed" if item.overlays else "yours" if item.path else ""


class LibraryScreen(Browser[Listing]):
    KIND = "library"
    IF_EMPTY = "There are none of these yet. ctrl+n makes one."

    def __init__(self, route: routes.Library) -> None:
        super().__init__("Library", keys.LIBRARY)
        self.add_class("-beside")
        self._game = game_named(catalog.usual_rules())
        self._library = UserLibrary(self._game)
        self._shelf, self._order = "", YOURS_FIRST

    def header(self, width: int) -> tuple[Line, Line]:
        return joined([strong("Library"), self._game.title]), super().header(width)[1]

    def load(self) -> list[Listing]:
        self._library = UserLibrary(self._game)
        found = [each for each in listing(self._library) if self._shelf in ("", each.shelf)]
        self.warn(self._library.warnings)
        order = self._order if self._order == YOURS_FIRST else f"by {self._order}"
        self.table.border_title = f"{self._shelf.title() or 'Everything'}, {order}"
        shelves = self._shelves
        found.sort(key=lambda each: folded(each.name))
        if self._order == YOURS_FIRST:
            found.sort(key=lambda each: (not each.path, shelves.index(each.shelf)))
        elif self._order != BY_NAME:
            found.sort(key=lambda each: -(self._figure(each) or 0))
        return found

    @property
    def _shelves(self) -> list[str]:
        usual = [shelf for shelf in USUAL_SHELVES if shelf in self._game.shelves]
        return list(dict.fromkeys([*usual, *self._game.shelves]))

    def _entry(self, item: Listing) -> LibraryEntry:
        return self._library.as_written.entry(item.shelf, item.name)

    def _figure(self, item: Listing) -> int | None:
        """What it has of the number that the list is sorted by."""
        try:
            entry = self._entry(item)
        except Refusal:
            return None
        if self._order == BY_HEALTH:
            return entry.health_max if isinstance(entry, Sheet) else None
        return cast("int | None", entry.to_dict().get(self._order))

    def identity(self, item: Listing) -> object:
        return item.shelf, folded(item.name)

    def words(self, item: Listing) -> str:
        return f"{item.name} {item.shelf} {_source(item)}"

    def row(self, item: Listing) -> dict[str, Line]:
        row = {"name": line(strong(item.name[:24]))}
        if self._order not in (YOURS_FIRST, BY_NAME):
            figure = self._figure(item)
            row[self._order] = line("" if figure is None else str(figure))
        if not self._shelf:
            row["kind"] = line(dim(item.shelf))
        row[""] = line(accent(_source(item)))
        if self.app.size.width >= 110:
            with suppress(Refusal):
                return row | {"in short": line(dim(self._entry(item).summary()))}
            return row | {"in short": ()}
        return row

    def preview_of(self, item: Listing, width: int) -> PaneContent:
        try:
            rows = entry_rows(self._blank_fight(), self._entry(item), width)
        except Refusal as refusal:
            rows = wrap_all((line(bad(each)) for each in str(refusal).splitlines()), width)
        source = f"In your file {item.path.name}" if item.path else "Built in"
        return whole(item.name, [*rows, (), *wrap_all([line(dim(source))], width)])

    def _blank_fight(self) -> Fight:
        return Fight(self._game, self._game.settings())

    # Looking.

    def do_game(self) -> None:
        names = list(game_files.everything())
        at = names.index(self._game.name) + 1 if self._game.name in names else 0
        for name in names[at:] + names[:at]:
            try:
                self._game = game_named(name)
                break
            except Refusal as refusal:
                self.warn(str(refusal).splitlines()[:1])
        self._shelf, self._order = "", YOURS_FIRST
        self.reload()

    def do_kind(self) -> None:
        shelves = ["", *self._shelves]
        self._shelf = shelves[(shelves.index(self._shelf) + 1) % len(shelves)]
        self._order = self._order if self._order == BY_NAME else YOURS_FIRST
        self.reload()
        self.table.move_cursor(row=0)

    def do_sort(self) -> None:
        def sort(shelf: str, order: str) -> None:
            self._shelf, self._order = shelf, order
            self.table.move_cursor(row=0)
            self.wanted = ()

        orders = [(self._shelf, YOURS_FIRST), (self._shelf, BY_NAME), ("combatant", BY_HEALTH)]
        orders += [
            (shelf, key)
            for shelf, model in self._game.shelves.items()
            for key, shape in shapes(model).items()
            if shape.kind == "number"
            and key not in (*model.PERSONAL, *model.SPENT.values(), "hurt")
        ]
        answers = [
            Answer(
                order, "" if n < 2 else f"{shelf}, the highest first", partial(sort, shelf, order)
            )
            for n, (shelf, order) in enumerate(orders)
            if self._shelf in ("", shelf)
        ]
        self.go_to(Question("Sort by what?", answers))

    # Changing.

    def _form(
        self, title: str, draft: SheetDraft, was: LibraryEntry | None = None
    ) -> routes.SheetForm:
        def save(entry: LibraryEntry, count: int) -> None:
            if draft.is_changed or not was:
                self._done(library_edits.save(self._game, entry, was), entry.SHELF, entry.name)

        return routes.SheetForm(title, draft, self._blank_fight(), save, self.keep_abandoned)

    def _as_it_now_is(self, item: Listing) -> LibraryEntry:
        """Its file, or one that it is made from, may have been edited since the list was read."""
        self.reload()
        return self._entry(item)

    def _done(self, said: list[str], shelf: str, name: str) -> None:
        self._shelf = self._shelf and shelf
        self.wanted = shelf, folded(name)
        self.report(said[0], said[1:])

    def do_edit(self) -> None:
        entry = self._as_it_now_is(self.chosen)
        self.host.open(self._form(f"Edit {entry.name}", SheetDraft.of(self._library, entry), entry))

    def do_new(self) -> None:
        def form(shelf: str) -> routes.SheetForm:
            fields = self._game.new_foe if shelf == "combatant" else {}
            draft = SheetDraft.new(self._library, dict(fields), self._game.shelves[shelf])
            return self._form(f"New {shelf}", draft)

        answers = [
            Answer(
                shelf.title(),
                "a monster, or anyone else" * (shelf == "combatant"),
                partial(form, shelf),
            )
            for shelf in sorted(self._shelves, key=lambda shelf: shelf != self._shelf)
        ]
        if answers[1:]:
            self.go_to(Question(f"Make what for {self._game.title}?", answers))
        else:
            self.host.open(form("combatant"))

    def do_copy(self) -> None:
        entry = self._as_it_now_is(self.chosen)

        def copy(name: str) -> None:
            made = self._library.read(type(entry), entry.to_dict() | {"name": name})
            self._done(library_edits.save(self._game, made), made.SHELF, made.name)

        self.ask_for_text("What is the copy called?", entry.name, copy)

    def do_rename(self) -> None:
        item = self.chosen
        if not item.path:
            raise Refusal(
                f"{item.name} is built in. {self.keymap.key('copy')} copies it under another name."
            )

        def rename(name: str) -> None:
            self._done(
                library_edits.rename(self._game, item.shelf, item.name, name), item.shelf, name
            )

        self.ask_for_text("What is it called?", item.name, rename)

    def do_import(self) -> None:
        from affray_saves.importing.run import import_combatants, located  # YAML is slow to import.

        def take(given: str) -> routes.Report:
            # A file that is dropped on a terminal arrives in quotes.
            if not (given := given.strip("'\"")):
                raise Refusal("Type the path of a file or a folder.")
            path = located(given)
            game = encounters.rules_of(path) or self._game
            imported = import_combatants(path, game, undoable=True)
            self._game, self._shelf, self._order = game, "", YOURS_FIRST
            self.report(f"Imported {path.name}. {self.keymap.key('undo')} takes it back.")
            return routes.Report("Imported", [*imported.lines, *imported.warnings])

        self.ask_for_text(f"Import which file or folder, for {self._game.title}?", "", take)

    def do_delete(self) -> None:
        item = self.chosen
        said = library_edits.delete(self._game, item.shelf, item.name)
        self.report_deleted(item.name)
        self.warn(said[1:])
