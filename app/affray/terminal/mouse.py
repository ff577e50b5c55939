"""Keeping the second half of a double click off whatever the first has moved under the pointer."""

from textual import events
from textual.errors import NoWidget
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import OptionList

DOUBLE_CLICK_SECONDS = 0.4


class DoubleClicks:
    """Watches the mouse, to drop the second half of a double click where it would do harm."""

    def __init__(self) -> None:
        self._last_press: events.MouseDown | None = None
        self._last_target: Widget | None = None
        self._dropping = False

    def lets_through(self, event: events.MouseEvent, screen: Screen[object]) -> bool:
        """Note a mouse event, and say whether Textual should be given it.

        A second click is dropped if it lands on another widget than the first. A list acts on one
        click, so a second click on a list is dropped too.
        """
        if isinstance(event, events.MouseDown):
            target = _widget_under(event, screen)
            would_do_harm = target is not self._last_target or isinstance(target, OptionList)
            self._dropping = self._is_second_press(event) and would_do_harm
            self._last_press = None if self._dropping else event
            self._last_target = None if self._dropping else target
        is_part_of_a_click = isinstance(event, events.MouseDown | events.MouseUp)
        return not (self._dropping and is_part_of_a_click)

    def _is_second_press(self, press: events.MouseDown) -> bool:
        """Say whether this press came soon after the last one, and on the same cell."""
        first = self._last_press
        if first is None:
            return False
        return first.offset == press.offset and press.time - first.time < DOUBLE_CLICK_SECONDS


def _widget_under(event: events.MouseEvent, screen: Screen[object]) -> Widget | None:
    try:
        widget, _ = screen.get_widget_at(event.x, event.y)
    except NoWidget:
        return None
    return widget
