"""What all screens share: a header, a body, some status lines and a footer."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from affray import error_log, keys
from affray.draw.cells import Picture, add_tone, fit, spread_out, wrap_all
from affray.widgets.host import Host, host
from affray.widgets.lines import Drawing, Hint, KeyBar
from affray_rules.errors import Refusal
from affray_rules.text import Line, bad, dim, line, warn

EVERYWHERE = [action for action in keys.ALWAYS if action.name in ("palette", "theme", "suspend")]
"""The actions that every screen has."""
MOST_NOTICE_ROWS = 8
MOVES = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}
"""How many rows each key moves in a list or a form."""
LIST_MOVES = [(key, f"move({rows})") for key, rows in MOVES.items()]
"""Bindings for a list whose filter has the focus."""


class Underway(NamedTuple):
    """What a job says of itself between two of its pieces."""

    words: str
    if_stopped: str


Job = Generator[Underway, None, None]
"""Long work, which the app runs a piece at a time."""


class AffrayScreen(Screen[None]):
    """The base of every screen. The action `name` of its keymap is done by the method `do_name`."""

    IS_IMMEDIATE: ClassVar[bool] = False
    """Whether it has done all that a key asks by the time that `press` returns."""
    STATUS_ROWS: ClassVar[int] = 1
    """How many rows are kept free above the footer. A longer status lies over the body."""

    def __init__(self, actions: Iterable[keys.Action] = EVERYWHERE) -> None:
        super().__init__()
        self.keymap = keys.Keymap(actions, self.host.keys)
        self.message: list[Line] = []  # Shown until the next key.
        self.job: Job | None = None
        self._header = Drawing(self._header_row, id="header")
        self._status = Drawing(lambda *_: self._status_rows(), id="status")
        self._footer = KeyBar(self.hints)

    @property
    def host(self) -> Host:
        return host(self)

    # What each screen fills in.

    def body(self) -> Iterable[Widget]:
        """Return the widgets that go between the header and the footer."""
        raise NotImplementedError

    def header(self, width: int) -> tuple[Line, Line]:
        """Return the left end and the right end of the header."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        """Return the footer's keys, the most important first. The last two always show."""
        raise NotImplementedError

    def status(self, width: int) -> Picture:
        """Return the rows that go just above the footer."""
        return self.notices(width)

    def may_close(self) -> bool:
        """Say whether the screen can close. One that would lose work asks the user instead."""
        return True

    def release(self) -> None:
        """Hook: let go of files and processes. It is called at once as the screen closes."""

    # Drawing.

    def compose(self) -> ComposeResult:
        self._add_width_class()
        self._footer.styles.margin = (self.STATUS_ROWS, 0, 0, 0)
        yield self._header
        yield from self.body()
        yield self._footer
        yield self._status

    def _add_width_class(self) -> None:
        """Add the class of the widest breakpoint that fits.

        Textual would add it later, and then style every widget again.
        """
        breakpoints = self.HORIZONTAL_BREAKPOINTS or []
        fitting = [name for least, name in breakpoints if self.app.size.width >= least]
        if fitting:
            self.add_class(fitting[-1])

    def redraw(self) -> None:
        """Bring everything up to date. The app calls this after each key."""
        for bar in (self._header, self._footer):
            bar.redraw()
        self.redraw_status()

    def redraw_status(self) -> None:
        self._status.paint(self._status_rows())

    @on(events.ScreenResume)
    def _style_only_once(self, event: events.ScreenResume) -> None:
        """Stop Textual from styling a new screen's widgets a second time.

        They were styled as they were mounted, which is most of the time that it takes to open.
        """
        if not self.stack_updates:
            event.refresh_styles = False

    def on_screen_resume(self) -> None:
        self.redraw()

    def refit(self) -> None:
        """Make anew whatever was made for another size or theme."""
        self.redraw()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.refit())

    def on_resize(self) -> None:
        self.refit()

    def _header_row(self, width: int, height: int) -> Picture:
        left, right = self.header(width)
        return [spread_out(line(" ", left), line(" ", right, " "), width)]

    def _status_rows(self) -> Picture:
        """Return the status, and size its widget to fit. Over the body, it gets a background."""
        width, height = self.app.size
        most_rows = max(1, height - 2)  # The header and the footer stay in view.
        rows = [line(" ", row) for row in self.status(width - 2)][-most_rows:]
        self._status.styles.height = len(rows)
        if len(rows) > self.STATUS_ROWS:
            return [add_tone(fit(row, width), "bar") for row in rows]
        return rows

    # Messages.

    def say(self, *lines: Line) -> None:
        """Add lines to the message, which shows until the next key."""
        self.message += lines

    def warn(self, warnings: Iterable[str]) -> None:
        """Add warnings to the message, but for those that it already has."""
        already_shown = set(self.message)  # A list warns each time that it is read again.
        lines = [line(warn(warning)) for warning in warnings]
        self.say(*(warning for warning in lines if warning not in already_shown))

    @property
    def most_notice_rows(self) -> int:
        return MOST_NOTICE_ROWS

    def notices(self, width: int) -> Picture:
        """Return the message wrapped to this width, and cut short if it is very long."""
        rows = wrap_all(self.message, width)
        if len(rows) <= self.most_notice_rows:
            return rows
        kept = rows[: self.most_notice_rows - 1]
        return [*kept, line(dim(f"and {len(rows) - len(kept)} more lines"))]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn whatever goes wrong inside into a message, so that play goes on."""
        try:
            yield
        except Refusal as refusal:
            self.say(*(line(bad(problem)) for problem in str(refusal).split("\n")))
        except Exception as error:
            self.say(line(bad(error_log.log_error(error))))

    # Keys and actions.

    @property
    def is_typing(self) -> bool:
        """Whether a character that is typed is text, and not the key of an action."""
        return isinstance(self.focused, Input)

    def press(self, key: str) -> bool:
        """Take a key, or leave it to Textual's widgets and bindings by returning False."""
        if self.is_typing and len(key) == 1:
            return False
        action = self.keymap.action(key)
        if action:
            self.perform(action)
        return bool(action)

    def paste(self, text: str) -> bool:
        """Take pasted text, or leave it to Textual's widgets by returning False."""
        return False

    def perform(self, action: str) -> None:
        """Do the action of this name."""
        getattr(self, f"do_{action}")()

    def palette_entries(self) -> list[tuple[keys.Action, Callable[[], None]]]:
        """Return the actions that the palette can find here, each with a call that does it."""
        return [
            (action, partial(self.perform, action.name))
            for action in self.keymap.actions.values()
            if action.name != "palette"
        ]

    def do_palette(self) -> None:
        from affray.screens.palette import make_palette

        self.app.push_screen(make_palette(self.palette_entries()))

    def do_theme(self) -> None:
        self.app.search_themes()

    def do_suspend(self) -> None:
        self.app.action_suspend_process()

    def action_back(self) -> None:
        self.host.go_back()
