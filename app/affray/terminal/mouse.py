"""Keeping the second half of a double click off whatever the first has moved under the pointer."""

from contextlib import suppress

from textual import events
from textual.errors import NoWidget
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import OptionList

SECONDS = 0.4


class DoubleClicks:
    def __init__(self) -> None:
        self._last: tuple[events.MouseDown, Widget | None] | None = None
        self._dropping = False

    def lets_through(self, event: events.MouseEvent, screen: Screen[object]) -> bool:
        """A list acts on one click, so a second on it is dropped too."""
        if isinstance(event, events.MouseDown):
            under = None
            with suppress(NoWidget):
                under, _ = screen.get_widget_at(event.x, event.y)
            first, target = self._last or (None, None)
            is_second = first and first.offset == event.offset and event.time - first.time < SECONDS
            self._dropping = bool(is_second) and (
                under is not target or isinstance(under, OptionList)
            )
            self._last = None if self._dropping else (event, under)
        return not (self._dropping and isinstance(event, events.MouseDown | events.MouseUp))
