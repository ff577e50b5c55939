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

POLL_SECONDS = 0.1
ROWS_AROUND_THE_CODE = 3
LEAST_WIDTH_FOR_WORDS = 24


class PlayersPageScreen(AffrayScreen):
    """Shows the page's address and its QR code, and can renew the secret or stop the server."""

    BINDINGS = [("escape,q,Q", "back")]
    KEYS = {"r": "renew", "s": "stop", "n": "next_address"}

    def __init__(self, route: routes.PlayersPage) -> None:
        super().__init__()
        if self.host.page is None:
            self.host.page = PageProcess()
        self._page = self.host.page
        self._address_number = 0
        self._code = Static(id="code", markup=False)
        self._words = Static(id="words")

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self._code, self._words, id="invitation")

    def header(self, width: int) -> tuple[Line, Line]:
        is_open = self._page.listening and not self._page.has_ended
        return line(strong("The players' page")), line(good("open") if is_open else "")

    def hints(self) -> list[Hint]:
        others = [("n", "next address")] if len(self._addresses()) > 1 else []
        return [("r", "new secret"), *others, ("s", "stop serving"), ("escape", "back")]

    def on_mount(self) -> None:
        self._poll_timer = self.set_interval(POLL_SECONDS, self.redraw)

    def press(self, key: str) -> bool:
        if key in self.KEYS:
            self.perform(self.KEYS[key])
            return True
        return super().press(key)

    def _addresses(self) -> list[str]:
        """Return the page's addresses, beginning with the one whose code is shown."""
        found = self._page.listening.addresses() if self._page.listening else []
        if not found:
            return []
        first = self._address_number % len(found)
        return found[first:] + found[:first]

    def _paragraphs(self) -> list[Line]:
        """Return the words beside the code: how to reach the page, or why it cannot be reached."""
        if self._page.failure or (self._page.listening and self._page.has_ended):
            return [line(bad(self._page.failure or "The server has stopped."))]
        if not self._page.listening:
            return [line("Opening the players' page to your local network…")]
        first, *others = self._addresses()
        paragraphs = [
            line("Scan the code, or type this address into a browser on the same network:"),
            line(accent(first)),
            line(
                warn("The page is now open to your local network."),
                " Anyone there who has the address can watch, but can change nothing.",
            ),
            *(line(warn(note)) for note in self._page.listening.notes),
            line(dim("It stays open while you play, until you stop it here or leave Affray.")),
        ]
        if others:
            paragraphs.append(line(dim("If phones cannot reach it, n shows another address.")))
        return paragraphs

    def _has_room_for(self, code: list[str]) -> bool:
        """Say whether a QR code's rows fit on the screen, beside the words."""
        width, height = self.app.size
        return (
            len(code) <= height - ROWS_AROUND_THE_CODE
            and len(code[0]) <= width - LEAST_WIDTH_FOR_WORDS
        )

    def redraw(self) -> None:
        if self._page.listening or self._page.failure:
            self._poll_timer.pause()
        addresses = self._addresses()
        code = qr_rows(addresses[0]) if addresses else []
        paragraphs = self._paragraphs()
        shows_code = bool(code) and self._has_room_for(code)
        if code and not shows_code:
            paragraphs.append(line(dim("A larger window would show the code.")))
        self._code.display = shows_code
        self._code.update("\n".join(code))
        self._words.update(Content("\n\n").join(map(self.host.colours.content, paragraphs)))
        super().redraw()

    def do_renew(self) -> None:
        address.renew_secret()
        self.say(line("The old address no longer works. Everyone needs this new code."))

    def do_next_address(self) -> None:
        self._address_number += 1

    def do_stop(self) -> None:
        self.host.stop_the_page()
        self.host.go_back()

    def release(self) -> None:
        if self._page.failure:
            self.host.stop_the_page()
