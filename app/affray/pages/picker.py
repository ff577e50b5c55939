"""A list to pick from, filtered by typing, with a preview beside or below it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from affray.desk import Desk
from affray.draw.boxes import box, columns, hidden_rows, pointed_at, window
from affray.draw.cells import Picture, wrap_all
from affray.pages.page import Hint, Page
from affray.prompts.editor import Editor
from affray_rules.engine.game import Row
from affray_rules.text import Line, accent, dim, line, plain, strong
from affray_rules.words import holds_every_word

MOVES = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}


class Item(NamedTuple):
    cells: Sequence[Line]
    pick: Callable[[], None]
    preview: Callable[[], list[Line]] = list


class Picker(Page):
    def __init__(self, desk: Desk, title: str, question: str, items: Sequence[Item]) -> None:
        super().__init__(desk)
        self._title, self._question = title, question
        self.editor = Editor()
        self.headings: Sequence[str] = ()
        self.at = self._first = self._shown = 0
        self.set_items(items)

    def set_items(self, items: Sequence[Item]) -> None:
        self._all = [(" ".join(map(plain, item.cells)), item) for item in items]
        self._filter()

    def _filter(self) -> None:
        self.items = [item for text, item in self._all if holds_every_word(text, self.editor.text)]
        self.at = min(self.at, max(0, len(self.items) - 1))

    def press(self, key: str) -> None:
        if key == "escape" and self.editor.text:
            self.editor.set("")
            self._filter()
        elif key == "escape":
            self.desk.close()
        elif key in MOVES:
            self.at = max(0, min(len(self.items) - 1, self.at + MOVES[key]))
        elif key == "enter" and self.items:
            self.items[self.at].pick()
        elif self.editor.press(key):
            self.at = 0
            self._filter()

    def paste(self, text: str) -> None:
        self.editor.insert(text)
        self._filter()

    def click_body(self, x: int, y: int) -> None:
        """One click selects, and a second picks."""
        row = y - 1 - bool(self.headings)
        if 0 <= row < self._shown:
            was, self.at = self.at, min(self._first + row, max(0, len(self.items) - 1))
            if was == self.at:
                self.press("enter")

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong(self._title)), line(
            f"{len(self.items)} of {len(self._all)}" if self.editor.text else ""
        )

    def hints(self) -> list[Hint]:
        return [("a-z", "filter"), ("↑↓", "move"), ("enter", "choose"), ("escape", "back")]

    def status(self, width: int) -> list[Line]:
        return [
            *self.notices(width),
            line(accent("Filter › "), self.editor.shown(max(8, width - 12))),
        ]

    def fitted(self, row: Row, width: int) -> Row:
        return row

    def body(self, width: int, height: int) -> Picture:
        preview = wrap_all(self.items[self.at].preview(), width - 4) if self.items else []
        wanted = len(self._all) + 2 + bool(self.headings)
        top = height if height < 10 or not preview else max(3, min(wanted, height * 3 // 5))
        room = max(1, top - 2 - bool(self.headings))
        self._first = first = window(len(self.items), room, self.at)
        shown = self.items[first : first + room]
        self._shown = len(shown)
        heading = [[line(dim(word)) for word in self.headings]] if self.headings else []
        cells = [self.fitted(row, width) for row in (*heading, *(item.cells for item in shown))]
        at = self.at - first + len(heading)
        rows = pointed_at(columns(cells, width - 6, space=2), at, width - 4)
        if not shown:
            rows.append(line(dim("  Nothing here.")))
        more = hidden_rows(first, room, len(self.items))
        listing = box(self._question, rows, width, top, more=more, lit=True)
        return listing + box("Preview", preview, width, height - top)
