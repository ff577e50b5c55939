"""A page that is only read, and scrolls if it has to."""

from abc import abstractmethod

from affray.desk import Desk
from affray.draw.cells import Picture
from affray.pages.page import Hint, Page


class Reading(Page):
    status_rows = 0

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._first, self._hidden = 0, 0

    @abstractmethod
    def content(self, width: int, height: int) -> Picture:
        """It may be taller than `height`."""

    def body(self, width: int, height: int) -> Picture:
        rows = self.content(width, height)
        self._hidden = max(0, len(rows) - height)
        self._first = min(self._first, self._hidden)
        return rows[self._first :]

    def hints(self) -> list[Hint]:
        return [*[("↑↓", "scroll")] * bool(self._hidden), ("escape", "back")]

    def press(self, key: str) -> None:
        rows = {"down": 1, "j": 1, "up": -1, "k": -1, "pagedown": 10, "pageup": -10}
        if key in ("escape", "q"):
            self.desk.close()
        self._first = max(0, self._first + rows.get(key, 0))
