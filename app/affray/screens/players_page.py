"""The QR code of the players' page. Opening this screen starts the page's server."""

from collections.abc import Iterable

from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from affray import routes
from affray.page import address
from affray.page.process import PageProcess
from affray.page.qr import qr_rows
from affray.screens.base import AffrayScreen
from affray.widgets.lines import Hint
from affray_rules.text import Line, accent, bad, dim, good, line, strong, warn

SECONDS_A_LOOK = 0.1


class PlayersPageScreen(AffrayScreen):
    BINDINGS = [("escape,q,Q", "back")]
    KEYS = {"r": "renew", "s": "stop", "n": "next_address"}

    def __init__(self, route: routes.PlayersPage) -> None:
        super().__init__()
        self._page = self.host.page = self.host.page or PageProcess()
        self._which = 0
        self._code, self._words = Static(id="code", markup=False), Static(id="words")

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._code, self._words, id="invitation")

    def header(self, width: int) -> tuple[Line, Line]:
        is_open = self._page.listening and not self._page.has_ended
        return line(strong("The players' page")), line(good("open") if is_open else "")

    def hints(self) -> list[Hint]:
        others = [("n", "next address")] * (len(self._addresses()) > 1)
        return [("r", "new secret"), *others, ("s", "stop serving"), ("escape", "back")]

    def on_mount(self) -> None:
        self._waiting = self.set_interval(SECONDS_A_LOOK, self.redraw)

    def press(self, key: str) -> bool:
        if key in self.KEYS:
            self.perform(self.KEYS[key])
        return key in self.KEYS or super().press(key)

    def _addresses(self) -> list[str]:
        """The one whose code is shown comes first."""
        found = self._page.listening.addresses() if self._page.listening else []
        at = self._which % max(1, len(found))
        return found[at:] + found[:at]

    def _paragraphs(self) -> list[Line]:
        if self._page.failure or (self._page.listening and self._page.has_ended):
            return [line(bad(self._page.failure or "The server has stopped."))]
        if not self._page.listening:
            return [line("Opening the players' page to your local network…")]
        first, *others = self._addresses()
        return [
            line("Scan the code, or type this address into a browser on the same network:"),
            line(accent(first)),
            line(
                warn("The page is now open to your local network."),
                " Anyone there who has the address can watch, but can change nothing.",
            ),
            *(line(warn(note)) for note in self._page.listening.notes),
            line(dim("It stays open while you play, until you stop it here or leave Affray.")),
            *[line(dim("If phones cannot reach it, n shows another address."))] * bool(others),
        ]

    def redraw(self) -> None:
        if self._page.listening or self._page.failure:
            self._waiting.pause()
        rows = [row for first in self._addresses()[:1] for row in qr_rows(first)]
        paragraphs, (width, height) = self._paragraphs(), self.app.size
        fits = not rows or (len(rows) <= height - 3 and len(rows[0]) <= width - 24)
        paragraphs += [line(dim("A larger window would show the code."))] * (not fits)
        self._code.display = bool(rows) and fits
        self._code.update("\n".join(rows))
        self._words.update(Content("\n\n").join(map(self.host.colours.content, paragraphs)))
        super().redraw()

    def do_renew(self) -> None:
        address.renew_secret()
        self.say(line("The old address no longer works. Everyone needs this new code."))

    def do_next_address(self) -> None:
        self._which += 1

    def do_stop(self) -> None:
        self.host.stop_the_page()
        self.host.go_back()

    def release(self) -> None:
        if self._page.failure:
            self.host.stop_the_page()
