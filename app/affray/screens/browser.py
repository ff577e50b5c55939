"""A list that typing searches, with a preview of the chosen row."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import on
from textual.containers import Container
from textual.widget import Widget
from textual.widgets import DataTable, Input

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes.content import PaneContent, content_from_rows
from affray.routes import Outcome, Question
from affray.screens.base import EVERYWHERE, LIST_MOVES, AffrayScreen
from affray.screens.ratings import join_ratings
from affray.widgets.lines import Hint, KeyBar
from affray.widgets.pane import Pane
from affray.widgets.tables import LineTable
from affray_rules.errors import Refusal
from affray_rules.text import Line, dim, line, strong
from affray_rules.words import unaccented
from affray_saves.edits import undoable

T = TypeVar("T")

LONGEST_NAME = 24
WIDTH_FOR_SUMMARIES = 110
"""A screen this wide has room for a column that sums up each entry."""
ROWS_AHEAD = 12
"""More rows are put in the table when the cursor is this near to its end."""


def _hint_for(action: keys.Action) -> Hint:
    return action.key, action.name.replace("_", " ")


class Browser(AffrayScreen, Generic[T]):
    """The base of every screen that lists items of some type `T`.

    Letters always go to the search, so its actions are on other keys.
    """

    STATUS_ROWS = 0
    AUTO_FOCUS = "Input"
    BINDINGS = [("escape", "clear"), *LIST_MOVES]
    KIND: ClassVar[undoable.Kind]
    """The kind of change that undo takes back here."""
    IF_EMPTY: ClassVar[str] = ""
    """What is said in place of a list that has nothing in it."""

    def __init__(self, heading: str, actions: Sequence[keys.Action]) -> None:
        super().__init__()
        # Characters go to the search, so each of these keeps only its last key, which has Ctrl.
        everywhere = [action._replace(keys=action.keys[-1:]) for action in EVERYWHERE]
        # The config's keys are for a fight, and most are letters.
        self.keymap = keys.Keymap([*actions, *everywhere], chosen={})
        self.heading = heading
        self._actions = actions
        self.search = Input(placeholder="Type to search", compact=True, id="filter")
        self.search.cursor_blink = False  # A list that is left open should cost nothing.
        self.table = LineTable("", id="rows", has_a_cursor=True)
        self.preview = Pane(self._preview_content, "preview")
        self._filing_bar = KeyBar(self._filing_hints)
        self.everything: list[T] = []
        self._search_texts: list[str] = []  # One for each item, made at the first search.
        self._found: list[T] = []
        self._abandoned: routes.SheetForm | None = None  # A form that undo would open again.
        self.wanted: object = None  # The identity of the row to go to at the next reload.

    # What each list fills in.

    def load(self) -> list[T]:
        """Read every item, in the order in which they are listed."""
        raise NotImplementedError

    def identity(self, item: T) -> object:
        """Return something by which this item is known again after a reload."""
        raise NotImplementedError

    def search_text(self, item: T) -> str:
        """Return the text of this item that a search looks through."""
        raise NotImplementedError

    def also_fits(self, item: T, word: str) -> bool:
        """Say whether a word of the search fits this item, though it is not in the item's text."""
        return False

    def row(self, item: T) -> dict[str, Line]:
        """Return this item's cells, by their headings."""
        raise NotImplementedError

    def preview_of(self, item: T, width: int) -> PaneContent:
        """Return what the preview shows while the cursor is on this item."""
        raise NotImplementedError

    # Drawing.

    def body(self) -> Iterable[Widget]:
        return Container(self.table, self.preview, id="browser"), self.search, self._filing_bar

    def header(self, width: int) -> tuple[Line, Line]:
        count = f"{len(self._found):,} of {len(self.everything):,}" if self.search.value else ""
        return line(strong(self.heading)), line(count)

    def hints(self) -> list[Hint]:
        own = [_hint_for(action) for action in self._actions if action.topic != keys.FILING]
        return [("↑↓", "move"), *own, ("escape", "back")]

    def _filing_hints(self) -> list[Hint]:
        return [_hint_for(action) for action in self._actions if action.topic == keys.FILING]

    def _preview_content(self, width: int, height: int) -> PaneContent:
        if self._found:
            return self.preview_of(self.chosen, width)
        return content_from_rows("", wrap_all([line(dim(self._why_no_rows()))], width))

    def _why_no_rows(self) -> str:
        return "Nothing matches the search." if self.everything else self.IF_EMPTY

    @property
    def chosen(self) -> T:
        """The item under the cursor. If there are no rows, asking for it is refused."""
        if not self._found:
            raise Refusal(self._why_no_rows())
        return self._found[min(self.table.cursor_row, len(self._found) - 1)]

    def on_screen_resume(self) -> None:
        with self.reporting():
            self.reload()

    def reload(self) -> None:
        """Read the list again, and stay on the same row unless another is wanted."""
        wanted = self.wanted
        self.wanted = None
        if wanted is not None:
            with self.search.prevent(Input.Changed):
                self.search.clear()
        elif self._found:
            wanted = self.identity(self.chosen)
        self.everything = self.load()
        self._search_texts = []
        self._found = self._matching_items()
        self._fill_table(cursor_row=self._row_with_identity(wanted))

    def _row_with_identity(self, identity: object) -> int:
        """Return the number of this item's row, or if it has none, the nearest to the cursor."""
        for number, item in enumerate(self._found):
            if self.identity(item) == identity:
                return number
        return max(0, min(self.table.cursor_row, len(self._found) - 1))

    def refit(self) -> None:
        self._fill_table(self.table.cursor_row)

    @on(Input.Changed)
    def _apply_search(self) -> None:
        self._found = self._matching_items()
        self._fill_table(cursor_row=0)

    def _matching_items(self) -> list[T]:
        """Return the items that hold every word typed. Those that begin with the first lead."""
        typed = join_ratings(unaccented(self.search.value)).split()
        if not typed:
            return self.everything
        if not self._search_texts:
            self._search_texts = [unaccented(self.search_text(item)) for item in self.everything]
        leading, others = [], []
        for text, item in zip(self._search_texts, self.everything, strict=True):
            if not all(word in text or self.also_fits(item, word) for word in typed):
                continue
            if text.startswith(typed[0]):
                leading.append(item)
            else:
                others.append(item)
        return leading + others

    def _fill_table(self, cursor_row: int) -> None:
        """Fill the table to a screenful past this row, and put the cursor on it.

        Later rows are put in only as they are neared, since each costs a little.
        """
        rows = [self.row(item) for item in self._found[: cursor_row + self.app.size.height]]
        headings = list(rows[0]) if rows else []
        self.table.show(headings, [list(row.values()) for row in rows])
        self.table.move_cursor(row=cursor_row)
        self._follow_cursor()

    @on(DataTable.RowHighlighted)
    def _follow_cursor(self) -> None:
        """Preview the row under the cursor, and add rows if it is near the last one."""
        table = self.table
        is_near_the_end = table.cursor_row > table.row_count - min(ROWS_AHEAD, self.app.size.height)
        if is_near_the_end and table.row_count < len(self._found):
            self._fill_table(table.cursor_row)
        self.preview.follow()
        self.preview.redraw()
        self.redraw()

    # Keys.

    def action_move(self, rows: int) -> None:
        self.table.move_cursor(row=max(0, self.table.cursor_row + rows))

    def action_clear(self) -> None:
        """Clear the search, or if it is empty, leave the screen."""
        if self.search.value:
            self.search.clear()
        else:
            self.host.go_back()

    @on(DataTable.RowSelected)
    def _take_click_as_enter(self) -> None:
        self.host.type_key("enter")

    def go_to(self, outcome: Question | routes.Route) -> None:
        """Open a screen, or a dialog that asks a question."""
        if isinstance(outcome, Question):
            self.host.open(routes.Ask(self.heading, outcome))
        else:
            self.host.open(outcome)

    def ask_for_text(self, words: str, offered: str, take: Callable[[str], Outcome]) -> None:
        """Ask a question with `offered` already typed, and give the answer to `take`."""
        self.go_to(Question(words, offered=offered, take_text=take))

    def report(self, done: str, warnings: Iterable[str] = ()) -> None:
        """Tell the user what has been done, with any warnings."""
        self.say(line(done))
        self.warn(warnings)

    def report_deleted(self, name: str) -> None:
        """Read the list again after a deletion, and say how to undo it."""
        self.reload()
        self.report(f"Deleted {name}. {self.keymap.key('undo')} brings it back.")

    def keep_abandoned(self, form: routes.SheetForm) -> None:
        """Keep a form that was left unsaved, so that undo can open it again."""
        self._abandoned = form
        self.warn([f"The sheet is not saved. {self.keymap.key('undo')} brings it back."])

    def perform(self, action: str) -> None:
        form = self._abandoned
        self._abandoned = None  # Only the very next action can bring it back.
        if form and action == "undo":
            self.host.open(form)
        else:
            super().perform(action)

    def do_undo(self) -> None:
        self.report(undoable.undo(self.KIND))
        self.reload()
