"""The Textual app. It hands each key to the desk at once, and one widget draws the result.

With no focus and no modal screens, keys typed in one burst cannot be lost or reordered.
"""

import asyncio
import gc
import signal
import sys
from contextlib import suppress

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from affray import error_log
from affray.desk import Desk
from affray.draw.cells import Picture
from affray.terminal.hangup import leave_with_the_terminal
from affray.terminal.keyboard import forgive_stray_bytes, keys_of
from affray.terminal.palette import Palette
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.text import line, warn


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture = []
        self.palette: Palette | None = None

    def show(self, picture: Picture) -> None:
        """Repaint only the rows that differ."""
        old, self.picture = self.picture, picture
        changed = [y for y, row in enumerate(picture) if y >= len(old) or row != old[y]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        # It has no border, padding or tint for Textual to add, so its rows go out as they are.
        return [self.render_line(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if y >= len(self.picture) or self.palette is None:
            return Strip.blank(width)
        style = self.palette.style
        return Strip([Segment(text, style(tone)) for text, tone in self.picture[y]], width)


class Affray(App[None], inherit_bindings=False):
    TITLE = "Affray"
    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { overflow: hidden; }"

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.canvas = desk, Canvas()
        self.failure = ""
        self._pulse: tuple[float, Timer | None] = (0, None)
        config = desk.config
        theme = config.theme.casefold().replace(" ", "-")
        if theme in self.available_themes:
            self.theme = theme
        else:
            near = hint(theme, self.available_themes)
            config.complain("theme", f"There is no theme {quoted(config.theme)}. {near}")
        desk.say(*(line(warn(warning)) for warning in config.warnings))

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.canvas.palette = Palette(self.get_css_variables(), self.no_color)
        self._redraw()
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def on_resize(self, event: events.Resize) -> None:
        self._redraw(*event.size)

    async def on_event(self, event: events.Event) -> None:
        match event:
            case events.Key():
                for key in keys_of(event):
                    self.desk.press(key)
            case events.Paste():
                self.desk.paste(event.text)
            case events.MouseDown():
                self.desk.click(event.x, event.y)
            case events.MouseScrollUp() | events.MouseScrollDown():
                self.desk.scroll(
                    event.x, event.y, 2 if isinstance(event, events.MouseScrollDown) else -2
                )
            case events.MouseEvent():
                return
            case _:
                await super().on_event(event)
                return
        self._redraw()

    def _tick(self) -> None:
        if self.desk.tick():
            self._redraw()

    def _redraw(self, width: int = 0, height: int = 0) -> None:
        if not self.desk.pages:
            self.exit()
            return
        try:
            self.canvas.show(self.desk.draw(width or self.size.width, height or self.size.height))
        except Exception as error:
            self.failure = error_log.report(error)
            self.exit()
            return
        pulse, (running, timer) = self.desk.page.pulse, self._pulse
        if pulse != running:
            if timer:
                timer.stop()
            self._pulse = pulse, self.set_interval(pulse, self._tick) if pulse else None


def run(desk: Desk) -> None:
    forgive_stray_bytes()
    leave_with_the_terminal()
    app = Affray(desk)
    # What is loaded by now stays, and a collection that walked it all would be felt as a pause.
    gc.freeze()
    gc.enable()
    try:
        app.run()
    finally:
        desk.close_all()
    if app.failure:
        raise Refusal(app.failure)
    if app.return_code:
        sys.exit(app.return_code)
