"""The Textual app. Every key, paste and click waits in one queue, and is taken in order."""

import asyncio
import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pkgutil import resolve_name
from time import monotonic
from typing import TYPE_CHECKING

from textual import events
from textual.app import App
from textual.widgets import Input

from affray.draw.cells import harmless
from affray.keys import chosen_keys
from affray.routes import Route
from affray.screens.base import AffrayScreen
from affray.terminal.hangup import leave_with_the_terminal
from affray.terminal.idle import wait_idle
from affray.terminal.keyboard import event_for, keys_of, prepare_the_keyboard
from affray.terminal.mouse import DoubleClicks
from affray.widgets.colours import Colours, blended
from affray_rules.errors import hint, quoted
from affray_rules.text import line, warn
from affray_saves.content import themes
from affray_saves.content.config import Config

if TYPE_CHECKING:
    from affray.page.process import PageProcess

Pending = events.Event | str | Callable[[], object]
"""What the terminal sent; a key by its name; or something that a click or the palette asked for."""
STOP_KEYS = ("escape", "ctrl+c")
SECONDS_A_SLICE = 0.05
"""Long work shows how far it has got this often, and only then can Esc stop it."""


class Affray(App[None], inherit_bindings=False):
    TITLE = "Affray"
    CSS_PATH = "affray.tcss"
    ENABLE_COMMAND_PALETTE = False  # Each screen opens it over its own actions.

    def __init__(
        self, first: Route, config: Config, when_ready: Callable[[], None] = lambda: None
    ) -> None:
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)  # Empty means unset, but Textual takes it for set.
        colourless = "NO_COLOR" in os.environ
        super().__init__(ansi_color=colourless or None)
        self.animation_level = "none"
        self.config, self.keys = config, chosen_keys(config)
        self._first, self._when_ready = first, when_ready
        self._opened: list[AffrayScreen] = []
        self._waiting: deque[Pending] = deque()
        self._arrived, self._double_clicks = asyncio.Event(), DoubleClicks()
        self.is_idle = False
        self.page: PageProcess | None = None
        theme = themes.chosen(config).casefold().replace(" ", "-")
        if theme not in self.available_themes:
            near = hint(theme, self.available_themes)
            config.complain("theme", f"There is no theme {quoted(theme)}. {near}")
        elif not colourless:
            self.theme = theme
        if colourless:
            self.theme = "ansi-dark"

    def get_css_variables(self) -> dict[str, str]:
        variables = super().get_css_variables()
        variables |= blended(variables)
        self.theme_variables = variables
        self.__dict__.pop("colours", None)
        return variables

    @cached_property
    def colours(self) -> Colours:
        return Colours(self.theme_variables, self.no_color)

    def on_mount(self) -> None:
        self.open(self._first)
        self._opened[0].warn(self.config.warnings)
        self.watch(self, "theme", self._remember_theme, init=False)
        self.run_worker(self._take_input())
        with suppress(NotImplementedError, RuntimeError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def _remember_theme(self, theme: str) -> None:
        with self._opened[-1].reporting():
            themes.remember(theme, self.config)

    # Screens.

    def open(self, route: Route, replacing: int = 0) -> None:
        screen: AffrayScreen = resolve_name(f"affray.screens.{route.SCREEN}")(route)
        for _ in range(replacing):
            self._close_the_top()
        self._opened.append(screen)
        self.push_screen(screen)

    def go_back(self) -> None:
        if self._opened[1:]:
            self._close_the_top()
        else:
            self.release_all()
            self.exit()

    def _close_the_top(self) -> None:
        self._opened.pop().release()
        self.pop_screen()

    def release_all(self) -> None:
        while self._opened:
            self._opened.pop().release()
        self.stop_the_page()

    def stop_the_page(self) -> None:
        page, self.page = self.page, None
        if page:
            page.stop()

    def _interrupt(self) -> None:
        """Ctrl+C copies what is selected. Otherwise it leaves, unless that would lose steps."""
        field = self.focused if isinstance(self.focused, Input) else None
        if text := self.screen.get_selected_text() or (field.selected_text if field else ""):
            self.copy_to_clipboard(text)
            self.screen.clear_selection()
            if field:
                field.cursor_position = field.cursor_position  # So that the next one leaves.
            return
        if self.screen is not self._opened[-1]:
            self.pop_screen()
        while self._opened and self._opened[-1].may_close():
            self.go_back()

    # Input.

    async def on_event(self, event: events.Event) -> None:
        from_the_user = (
            isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        )
        if from_the_user and not (self.is_idle and isinstance(event, events.MouseMove)):
            self._waiting.append(event)
            self._wake()
        else:
            await super().on_event(event)

    def type_key(self, key: str) -> None:
        self._waiting.appendleft(key)
        self._wake()

    def do_next(self, act: Callable[[], object]) -> None:
        self._waiting.appendleft(act)
        self._wake()

    def _wake(self) -> None:
        self.is_idle = False
        self._arrived.set()

    async def _take_input(self) -> None:
        await wait_idle(self)
        self._when_ready()
        while self._opened:
            if self._waiting:
                await self._take(self._waiting.popleft())
            else:
                self.is_idle = True
                self._arrived.clear()
                await self._arrived.wait()

    async def _take(self, given: Pending) -> None:
        ours = self._opened[-1] if self.screen is self._opened[-1] else None
        if isinstance(given, events.Key):
            self._waiting.extendleft(reversed(keys_of(given, not ours or ours.is_typing)))
            return
        if isinstance(given, events.MouseEvent):
            await self._take_mouse(given)
            return
        before, taken = self.screen, True
        with self._opened[-1].reporting():
            self._opened[-1].message = []
            taken = self._offer(given, ours)
            while ours and ours.job:
                await self._work(ours)
        if not taken and isinstance(given, str | events.Event):
            await super().on_event(event_for(given) if isinstance(given, str) else given)
        if self._opened and not (taken and ours and ours.IS_IMMEDIATE and self.screen is before):
            await wait_idle(self)
        if self._opened and self._opened[-1].is_mounted:
            with self._opened[-1].reporting():
                self._opened[-1].redraw()
        await asyncio.sleep(0)

    async def _take_mouse(self, event: events.MouseEvent) -> None:
        if isinstance(event, events.MouseDown):
            await wait_idle(self)  # What is under the mouse must have been laid out.
        if self._double_clicks.lets_through(event, self.screen):
            await super().on_event(event)
        if not isinstance(event, events.MouseMove):
            await wait_idle(self)

    def _offer(self, given: Pending, ours: AffrayScreen | None) -> bool:
        """Let the app or the screen take it, and say whether they did."""
        if given == "ctrl+c":
            self._interrupt()
        elif isinstance(given, str):
            return bool(ours and ours.press(given))
        elif isinstance(given, events.Paste):
            if not (ours and ours.IS_IMMEDIATE):  # Textual's inputs keep only a first line, raw.
                given.text = harmless(" ".join(given.text.splitlines()))
            return bool(ours and ours.paste(given.text))
        elif callable(given):
            given()
        return True

    async def _work(self, screen: AffrayScreen) -> None:
        """Run a screen's job to its end, or until Esc is pressed while it is seen to be running."""
        job, screen.job = screen.job or (), None
        typed_ahead, pause_at = None, monotonic() + SECONDS_A_SLICE
        for _ in job:
            if monotonic() < pause_at:
                continue
            screen.message = [line(warn("Playing on. Esc stops."))]
            screen.redraw()
            await asyncio.sleep(0.02)
            screen.message = []
            typed_ahead = len(self._waiting) if typed_ahead is None else typed_ahead
            since = enumerate(list(self._waiting)[typed_ahead:], typed_ahead + 1)
            stops = (n for n, e in since if isinstance(e, events.Key) and e.key in STOP_KEYS)
            if stop := next(stops, 0):
                # Keys before it were meant for a moment of the fight that has not come.
                self._waiting = deque(list(self._waiting)[stop:])
                screen.message = [line(warn("Stopped. Every beat so far is saved."))]
                return
            pause_at = monotonic() + SECONDS_A_SLICE


def _collect_garbage_rarely() -> None:
    """What is loaded by now stays, and a collection that walked it all would be felt as a pause."""
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def run(first: Route, config: Config) -> None:
    prepare_the_keyboard()
    leave_with_the_terminal()
    app = Affray(first, config, _collect_garbage_rarely)
    try:
        app.run()
    finally:
        app.release_all()
    if app.return_code:
        sys.exit(app.return_code)
