"""The pile of open pages. Every key is handled here, in order, before the next is looked at."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from affray import error_log
from affray.keys import chosen_keys
from affray_rules.errors import Refusal
from affray_rules.text import Line, bad, line
from affray_saves.config import Config

if TYPE_CHECKING:
    from affray.draw.cells import Picture
    from affray.pages.page import Page


class Desk:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.keys = chosen_keys(config)
        self.pages: list[Page] = []
        self.message: list[Line] = []  # Shown until the next key.

    @property
    def page(self) -> "Page":
        return self.pages[-1]

    def open(self, page: "Page") -> None:
        self.pages.append(page)

    def close(self) -> None:
        self.pages.pop().close()
        if self.pages:
            self.page.resume()

    def close_all(self) -> None:
        while self.pages:
            self.pages.pop().close()

    def say(self, *lines: Line) -> None:
        self.message += lines

    def attempt(self, act: Callable[[], object]) -> object:
        """Whatever goes wrong becomes a message, and play goes on."""
        try:
            return act()
        except Refusal as refusal:
            self.say(*(line(bad(problem)) for problem in str(refusal).split("\n")))
        except Exception as error:
            self.say(line(bad(error_log.report(error))))
        return None

    def _input(self, act: Callable[["Page"], object]) -> None:
        if self.pages:
            self.message = []
            self.attempt(lambda: act(self.page))

    def press(self, key: str) -> None:
        self._input(lambda page: self._interrupt() if key == "ctrl+c" else page.press(key))

    def paste(self, text: str) -> None:
        self._input(lambda page: page.paste(" ".join(text.splitlines())))

    def click(self, x: int, y: int) -> None:
        self._input(lambda page: page.click(x, y))

    def scroll(self, x: int, y: int, rows: int) -> None:
        self._input(lambda page: page.scroll(x, y, rows))

    def tick(self) -> bool:
        """Whether there is anything new to draw."""
        return bool(self.pages) and self.attempt(self.page.tick) is not False

    def _interrupt(self) -> None:
        while self.pages and self.page.may_close():
            self.close()

    def draw(self, width: int, height: int) -> "Picture":
        return self.page.draw(width, height) if self.pages else []
