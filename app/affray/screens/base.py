"""What all screens share: a header, a body, some status lines and a footer."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from affray import error_log, keys
from affray.draw.cells import Picture, fit, spread_out, toned, wrap_all
from affray.widgets.host import Host, host
from affray.widgets.lines import Drawing, Hint, KeyBar
from affray_rules.errors import Refusal
from affray_rules.text import Line, bad, dim, line, warn

EVERYWHERE = [action for action in keys.ALWAYS if action.name in ("palette", "theme", "suspend")]
MOST_NOTICES = 8
MOVES = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}
LIST_MOVES = [(key, f"move({rows})") for key, rows in MOVES.items()]
"""Bindings for a list whose filter has the focus."""


class AffrayScreen(Screen[None]):
    """The action `name` of its keymap is done by the method `do_name`."""

    IS_IMMEDIATE: ClassVar[bool] = False
    """Whether it has done all that a key asks by the time that `press` returns."""
    STATUS_ROWS: ClassVar[int] = 1
    """Kept free above the footer. A longer status lies over the body."""

    def __init__(self, actions: Iterable[keys.Action] = EVERYWHERE) -> None:
        super().__init__()
        self.keymap = keys.Keymap(actions, self.host.keys)
        self.message: list[Line] = []  # Shown until the next key.
        self.job: Iterator[None] | None = None  # Long work, which the app runs a piece at a time.
        self._header = Drawing(self._header_row, id="header")
        self._status = Drawing(lambda *_: self._status_rows(), id="status")
        self._footer = KeyBar(self.hints)

    @property
    def host(self) -> Host:
        return host(self)

    # What each screen says for itself.

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def header(self, width: int) -> tuple[Line, Line]:
        """Its left end and its right."""
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        """In order of importance. The last two are kept however narrow the screen."""
        raise NotImplementedError

    def status(self, width: int) -> Picture:
        return self.notices(width)

    def may_close(self) -> bool:
        return True

    def release(self) -> None:
        """Let go of files and processes. It is called at once as the screen closes."""

    # Drawing.

    def compose(self) -> ComposeResult:
        # Textual would add this class later, and then style every widget again.
        fitting = [
            c for least, c in self.HORIZONTAL_BREAKPOINTS or () if self.app.size.width >= least
        ]
        self.add_class(*fitting[-1:])
        self._footer.styles.margin = (self.STATUS_ROWS, 0, 0, 0)
        yield self._header
        yield from self.body()
        yield self._footer
        yield self._status

    def redraw(self) -> None:
        """Bring everything up to date. The app calls this after each key."""
        for bar in (self._header, self._footer):
            bar.redraw()
        self.redraw_status()

    def redraw_status(self) -> None:
        self._status.paint(self._status_rows())

    @on(events.ScreenResume)
    def _style_only_once(self, event: events.ScreenResume) -> None:
        """A new screen's widgets were styled as they were mounted, which is most of its opening."""
        event.refresh_styles &= bool(self.stack_updates)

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
        width, height = self.app.size
        rows = [line(" ", row) for row in self.status(width - 2)][-max(1, height - 2) :]
        self._status.styles.height = len(rows)
        return (
            [toned(fit(row, width), "bar") for row in rows]
            if len(rows) > self.STATUS_ROWS
            else rows
        )

    # Messages.

    def say(self, *lines: Line) -> None:
        self.message += lines

    def warn(self, warnings: Iterable[str]) -> None:
        said = set(self.message)  # A list warns each time that it is read again.
        self.say(*(each for warning in warnings if (each := line(warn(warning))) not in said))

    def notices(self, width: int) -> Picture:
        rows = wrap_all(self.message, width)
        more = line(dim(f"and {len(rows) - MOST_NOTICES + 1} more lines"))
        return rows if len(rows) <= MOST_NOTICES else [*rows[: MOST_NOTICES - 1], more]

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Whatever goes wrong becomes a message, and play goes on."""
        try:
            yield
        except Refusal as refusal:
            self.say(*(line(bad(problem)) for problem in str(refusal).split("\n")))
        except Exception as error:
            self.say(line(bad(error_log.report(error))))

    # Keys and actions.

    @property
    def is_typing(self) -> bool:
        return isinstance(self.focused, Input)

    def press(self, key: str) -> bool:
        """Take a key, or leave it to Textual's widgets and bindings by returning False."""
        action = "" if self.is_typing and len(key) == 1 else self.keymap.action(key)
        if action:
            self.perform(action)
        return bool(action)

    def paste(self, text: str) -> bool:
        """As `press`, for pasted text."""
        return False

    def perform(self, action: str) -> None:
        getattr(self, f"do_{action}")()

    def offers(self) -> list[tuple[keys.Action, Callable[[], None]]]:
        """What the palette can find here."""
        actions = (a for a in self.keymap.actions.values() if a.name != "palette")
        return [(action, partial(self.perform, action.name)) for action in actions]

    def do_palette(self) -> None:
        from affray.screens.palette import palette_of

        self.app.push_screen(palette_of(self.offers()))

    def do_theme(self) -> None:
        self.app.search_themes()

    def do_suspend(self) -> None:
        self.app.action_suspend_process()

    def action_back(self) -> None:
        self.host.go_back()
