"""A list that typing searches, with a preview of the chosen row."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import on
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import DataTable, Input

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes.content import PaneContent, whole
from affray.routes import Outcome, Question
from affray.screens.base import EVERYWHERE, LIST_MOVES, AffrayScreen
from affray.widgets.lines import Hint, KeyBar
from affray.widgets.pane import Pane
from affray.widgets.tables import LineTable
from affray_rules.errors import Refusal
from affray_rules.text import Line, dim, line, strong
from affray_rules.words import unaccented
from affray_saves.edits import undoable

T = TypeVar("T")


class Browser(AffrayScreen, Generic[T]):
    """Letters always go to the search, so its actions are on other keys."""

    STATUS_ROWS = 0
    AUTO_FOCUS = "Input"
    BINDINGS = [("escape", "clear"), *LIST_MOVES]
    KIND: ClassVar[undoable.Kind]
    IF_EMPTY: ClassVar[str] = ""

    def __init__(self, heading: str, actions: Sequence[keys.Action]) -> None:
        super().__init__()
        # The config's keys are for a fight, and most are letters.
        self.keymap = keys.Keymap(
            [*actions, *(a._replace(keys=a.keys[-1:]) for a in EVERYWHERE)], {}
        )
        self.heading, self._actions = heading, actions
        self.search = Input(placeholder="Type to search", compact=True, id="filter")
        self.search.cursor_blink = False  # A list that is left open should cost nothing.
        self.table = LineTable("", id="rows", has_a_cursor=True)
        self.preview = Pane(self._preview_content, "preview")
        self._more = KeyBar(self._more_hints)
        self.everything: list[T] = []
        self._words: list[str] = []
        self._found: list[T] = []
        self._abandoned: routes.SheetForm | None = None
        self.wanted: object = None  # The row to go to when the list is next loaded.

    # What each list says for itself.

    def load(self) -> list[T]:
        raise NotImplementedError

    def identity(self, item: T) -> object:
        raise NotImplementedError

    def words(self, item: T) -> str:
        """What a search looks through."""
        raise NotImplementedError

    def row(self, item: T) -> dict[str, Line]:
        """Its cells, by their headings."""
        raise NotImplementedError

    def preview_of(self, item: T, width: int) -> PaneContent:
        raise NotImplementedError

    # Drawing.

    def body(self) -> Iterable[Widget]:
        return Container(self.table, self.preview, id="browser"), self.search, self._more

    def header(self, width: int) -> tuple[Line, Line]:
        count = f"{len(self._found):,} of {len(self.everything):,}" if self.search.value else ""
        return line(strong(self.heading)), line(count)

    def _hints(self, second_row: bool) -> list[Hint]:
        actions = (a for a in self._actions if (a.topic == keys.FILING) == second_row)
        return [(action.key, action.name.replace("_", " ")) for action in actions]

    def hints(self) -> list[Hint]:
        return [("↑↓", "move"), *self._hints(second_row=False), ("escape", "back")]

    def _more_hints(self) -> list[Hint]:
        return self._hints(second_row=True)

    def _preview_content(self, width: int, height: int) -> PaneContent:
        if self._found:
            return self.preview_of(self.chosen, width)
        said = "Nothing matches the search." if self.everything else self.IF_EMPTY
        return whole("", wrap_all([line(dim(said))], width))

    @property
    def chosen(self) -> T:
        if not self._found:
            raise Refusal("Nothing matches the search." if self.everything else self.IF_EMPTY)
        return self._found[min(self.table.cursor_row, len(self._found) - 1)]

    def on_screen_resume(self) -> None:
        with self.reporting():
            self.reload()

    def reload(self) -> None:
        """Read the list again, and stay on the same row unless another is wanted."""
        wanted, self.wanted = self.wanted, None
        if wanted is not None:
            with self.search.prevent(Input.Changed):
                self.search.clear()
        elif self._found:
            wanted = self.identity(self.chosen)
        self.everything, self._words = self.load(), []
        self._find()
        places = (n for n, item in enumerate(self._found) if self.identity(item) == wanted)
        self._list(next(places, max(0, min(self.table.cursor_row, len(self._found) - 1))))

    def refit(self) -> None:
        self._list(self.table.cursor_row)

    @on(Input.Changed)
    def _searched(self) -> None:
        self._find()
        self._list(0)

    def _find(self) -> None:
        self._found = self.everything
        if typed := unaccented(self.search.value).split():
            self._words = self._words or [unaccented(self.words(item)) for item in self.everything]
            pairs = [
                p
                for p in zip(self._words, self.everything, strict=True)
                if all(w in p[0] for w in typed)
            ]
            self._found = [
                item for words, item in sorted(pairs, key=lambda p: not p[0].startswith(typed[0]))
            ]

    def _list(self, at: int) -> None:
        """Rows are put in the table only as they are neared, since each costs a little."""
        rows = [self.row(item) for item in self._found[: at + self.app.size.height]]
        self.table.show(list(rows[0]) if rows else [], [list(row.values()) for row in rows])
        self.table.move_cursor(row=at)
        self._highlighted()

    @on(DataTable.RowHighlighted)
    def _highlighted(self) -> None:
        table = self.table
        if table.row_count < len(self._found) and table.cursor_row > table.row_count - min(
            12, self.app.size.height
        ):
            self._list(table.cursor_row)
        self.preview.follow()
        self.preview.redraw()
        self.redraw()

    # Keys.

    def action_move(self, rows: int) -> None:
        self.table.move_cursor(row=max(0, self.table.cursor_row + rows))

    def action_clear(self) -> None:
        if self.search.value:
            self.search.clear()
        else:
            self.host.go_back()

    @on(DataTable.RowSelected)
    def _clicked(self) -> None:
        self.host.type_key("enter")

    def go_to(self, outcome: Question | routes.Route) -> None:
        self.host.open(
            routes.Ask(self.heading, outcome) if isinstance(outcome, Question) else outcome
        )

    def ask_for_text(self, words: str, offered: str, take: Callable[[str], Outcome]) -> None:
        self.go_to(Question(words, offered=offered, take_text=take))

    def report(self, done: str, warnings: Iterable[str] = ()) -> None:
        self.say(line(done))
        self.warn(warnings)

    def report_deleted(self, name: str) -> None:
        self.reload()
        self.report(f"Deleted {name}. {self.keymap.key('undo')} brings it back.")

    def keep_abandoned(self, form: routes.SheetForm) -> None:
        self._abandoned = form
        self.warn([f"The sheet is not saved. {self.keymap.key('undo')} brings it back."])

    def perform(self, action: str) -> None:
        form, self._abandoned = self._abandoned, None
        if form and action == "undo":
            self.host.open(form)
        else:
            super().perform(action)

    def do_undo(self) -> None:
        self.report(undoable.undo(self.KIND))
        self.reload()
