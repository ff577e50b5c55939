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
from affray.terminal.keyboard import event_for, install_keyboard_decoder, key_names
from affray.terminal.mouse import DoubleClicks
from affray.widgets.colours import Colours, blend_variables
from affray_rules.errors import hint, quoted
from affray_rules.text import line, warn
from affray_saves.content import themes
from affray_saves.content.config import Config

if TYPE_CHECKING:
    from affray.page.process import PageProcess

Pending = events.Event | str | Callable[[], object]
"""What the terminal sent; a key by its name; or something that a click or the palette asked for."""
STOP_KEYS = ("escape", "ctrl+c")
SLICE_SECONDS = 0.05
"""Long work shows how far it has got this often, and only then can Esc stop it."""
PAUSE_SECONDS = 0.02
"""Between slices, Textual has this long to paint and to read the keyboard."""


class Affray(App[None], inherit_bindings=False):
    """The app. It keeps the stack of screens, and is their `Host`, which documents its methods."""

    TITLE = "Affray"
    CSS_PATH = "affray.tcss"
    ENABLE_COMMAND_PALETTE = False  # Each screen opens it over its own actions.

    def __init__(
        self, first: Route, config: Config, when_ready: Callable[[], None] = lambda: None
    ) -> None:
        """Make the app. `when_ready` is called once the first screen shows, before any input."""
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)  # Empty means unset, but Textual takes it for set.
        colourless = "NO_COLOR" in os.environ
        super().__init__(ansi_color=True if colourless else None)
        self.animation_level = "none"
        self.config = config
        self.keys = chosen_keys(config)
        self._first_route = first
        self._when_ready = when_ready
        self._opened: list[AffrayScreen] = []  # Textual's own, as the palette, are not here.
        self._waiting: deque[Pending] = deque()
        self._input_arrived = asyncio.Event()
        self._double_clicks = DoubleClicks()
        self.is_idle = False
        self.page: PageProcess | None = None
        self._take_theme_from_config(colourless)

    def _take_theme_from_config(self, colourless: bool) -> None:
        """Use the theme that the user chose, or warn that it is unknown. NO_COLOR overrules it."""
        theme = themes.current_theme(self.config).casefold().replace(" ", "-")
        if theme not in self.available_themes:
            suggestion = hint(theme, self.available_themes)
            self.config.complain("theme", f"There is no theme {quoted(theme)}. {suggestion}")
        elif not colourless:
            self.theme = theme
        if colourless:
            self.theme = "ansi-dark"

    def get_css_variables(self) -> dict[str, str]:
        variables = super().get_css_variables()
        variables |= blend_variables(variables)
        self.theme_variables = variables
        self.__dict__.pop("colours", None)  # The cached ones were made for the last theme.
        return variables

    @cached_property
    def colours(self) -> Colours:
        return Colours(self.theme_variables, self.no_color)

    def on_mount(self) -> None:
        self.open(self._first_route)
        self._opened[0].warn(self.config.warnings)
        self.watch(self, "theme", self._remember_theme, init=False)
        self.run_worker(self._take_input_in_order())
        with suppress(NotImplementedError, RuntimeError):  # Windows, or not the main thread.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def _remember_theme(self, theme: str) -> None:
        with self._opened[-1].reporting():
            themes.remember_theme(theme, self.config)

    # Screens.

    def open(self, route: Route, replacing: int = 0) -> None:
        screen: AffrayScreen = resolve_name(f"affray.screens.{route.SCREEN}")(route)
        for _ in range(replacing):
            self._close_the_top()
        self._opened.append(screen)
        self.push_screen(screen)

    def go_back(self) -> None:
        if len(self._opened) > 1:
            self._close_the_top()
        else:
            self.release_all()
            self.exit()

    def _close_the_top(self) -> None:
        self._opened.pop().release()
        self.pop_screen()

    def release_all(self) -> None:
        """Have every screen let go of its files and processes, and stop the players' page."""
        while self._opened:
            self._opened.pop().release()
        self.stop_the_page()

    def stop_the_page(self) -> None:
        page, self.page = self.page, None
        if page:
            page.stop()

    def _copy_or_leave(self) -> None:
        """Answer Ctrl+C: copy what is selected, or else leave, unless that would lose steps."""
        if self._copy_selection():
            return
        if self.screen is not self._opened[-1]:
            self.pop_screen()
        while self._opened and self._opened[-1].may_close():
            self.go_back()

    def _copy_selection(self) -> bool:
        """Copy any selected text, and say whether there was some.

        The selection is cleared, so that the next Ctrl+C leaves.
        """
        field = self.focused if isinstance(self.focused, Input) else None
        text = self.screen.get_selected_text()
        if field and not text:
            text = field.selected_text
        if not text:
            return False
        self.copy_to_clipboard(text)
        self.screen.clear_selection()
        if field:
            field.cursor_position = field.cursor_position  # Setting it clears the selection.
        return True

    # Input.

    async def on_event(self, event: events.Event) -> None:
        """Put what the user did in the queue, and leave every other event to Textual."""
        from_the_user = (
            isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        )
        can_skip_the_queue = self.is_idle and isinstance(event, events.MouseMove)
        if from_the_user and not can_skip_the_queue:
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
        """Tell the loop that takes input that something is waiting."""
        self.is_idle = False
        self._input_arrived.set()

    async def _take_input_in_order(self) -> None:
        """Take one item of the queue after another, until the last screen has closed."""
        await wait_idle(self)
        self._when_ready()
        while self._opened:
            if self._waiting:
                await self._take(self._waiting.popleft())
            else:
                self.is_idle = True
                self._input_arrived.clear()
                await self._input_arrived.wait()

    async def _take(self, pending: Pending) -> None:
        """Deal with one item of the queue, and return when the next may safely follow it."""
        # There is no screen of Affray's to ask while one of Textual's own lies over it.
        screen = self._opened[-1] if self.screen is self._opened[-1] else None
        if isinstance(pending, events.Key):
            is_typing = screen is None or screen.is_typing
            self._waiting.extendleft(reversed(key_names(pending, is_typing=is_typing)))
        elif isinstance(pending, events.MouseEvent):
            await self._take_mouse(pending)
        else:
            await self._act_on(pending, screen)
            self._redraw_the_top()
            await asyncio.sleep(0)

    async def _act_on(self, pending: Pending, screen: AffrayScreen | None) -> None:
        """Give a named key, a paste or a call to whoever takes it, and wait until it is done."""
        is_taken = True  # Whatever raises an error counts as taken.
        with self._opened[-1].reporting():
            self._opened[-1].message = []
            is_taken = self._offer(pending, screen)
            while screen and screen.job:
                await self._run_job(screen)
        if not is_taken:
            if isinstance(pending, str):
                await super().on_event(event_for(pending))
            elif isinstance(pending, events.Event):
                await super().on_event(pending)
        if not self._opened:
            return
        is_done = is_taken and screen is not None and screen.IS_IMMEDIATE and self.screen is screen
        if not is_done:
            await wait_idle(self)

    def _redraw_the_top(self) -> None:
        if self._opened and self._opened[-1].is_mounted:
            with self._opened[-1].reporting():
                self._opened[-1].redraw()

    async def _take_mouse(self, event: events.MouseEvent) -> None:
        """Pass a mouse event to Textual, unless it is the unwanted half of a double click."""
        if isinstance(event, events.MouseDown):
            await wait_idle(self)  # What is under the mouse must have been laid out.
        if self._double_clicks.lets_through(event, self.screen):
            await super().on_event(event)
        if not isinstance(event, events.MouseMove):
            await wait_idle(self)

    def _offer(self, pending: Pending, screen: AffrayScreen | None) -> bool:
        """Offer an item to the app and the screen, and say whether either of them took it."""
        if pending == "ctrl+c":
            self._copy_or_leave()
        elif isinstance(pending, str):
            return screen is not None and screen.press(pending)
        elif isinstance(pending, events.Paste):
            if screen is not None and screen.paste(pending.text):
                return True
            # Textual's inputs would keep only the first line, with its control characters.
            pending.text = harmless(" ".join(pending.text.splitlines()))
            return False
        elif callable(pending):
            pending()
        return True

    async def _run_job(self, screen: AffrayScreen) -> None:
        """Run a screen's job to its end, or until Esc is pressed while it is seen to be running."""
        job = screen.job
        screen.job = None
        if job is None:
            return
        seen_at: float | None = None  # When it was first shown, by the clock of Textual's events.
        pause_at = monotonic() + SLICE_SECONDS
        for underway in job:
            if monotonic() < pause_at:
                continue
            screen.message = [line(warn(f"{underway.words} Esc stops."))]
            screen.redraw()
            seen_at = seen_at or events.Event().time
            await asyncio.sleep(PAUSE_SECONDS)
            screen.message = []
            if self._take_stop_key(since=seen_at):
                job.close()
                screen.message = [line(warn(underway.if_stopped))]
                return
            pause_at = monotonic() + SLICE_SECONDS

    def _take_stop_key(self, since: float) -> bool:
        """Say whether a stop key was pressed since that time, and if so take it from the queue.

        All that is before it goes too, since it was meant for a moment that has not come.
        """
        waiting = list(self._waiting)
        for place, pending in enumerate(waiting):
            if (
                isinstance(pending, events.Key)
                and pending.key in STOP_KEYS
                and pending.time > since
            ):
                self._waiting = deque(waiting[place + 1 :])
                return True
        return False


def _collect_garbage_rarely() -> None:
    """Turn the garbage collector on, but keep it off all that is loaded by now.

    Those objects stay for good, and a collection that walked them all would be felt as a pause.
    """
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()


def run(first: Route, config: Config) -> None:
    """Run the app in this terminal, from the screen that `first` names, until the user leaves."""
    install_keyboard_decoder()
    leave_with_the_terminal()
    app = Affray(first, config, _collect_garbage_rarely)
    try:
        app.run()
    finally:
        app.release_all()
    if app.return_code:
        sys.exit(app.return_code)
