"""The whole app with no terminal: pressing keys, clicking, and reading what it shows."""

import asyncio
import re

from textual import events
from textual.geometry import Size

from affray import routes
from affray.terminal.app import Affray
from affray.terminal.idle import wait_idle
from affray.terminal.keyboard import event_for
from affray_saves.content.config import Config
from affray_saves.play import starting

NAMED = {" ": "space", "\n": "enter", "\t": "tab", "\x1b": "escape", "\b": "backspace"}
OPEN = []


class Screen:
    """The app runs only while a call here is waiting for it, so tests read from top to bottom."""

    def __init__(self, route, size=(80, 24), config=None):
        self.app, self._loop = Affray(route, config or Config()), asyncio.new_event_loop()
        self._done, began = asyncio.Event(), asyncio.Event()

        async def run():
            try:
                async with self.app.run_test(size=size):
                    began.set()
                    await self._done.wait()
            finally:
                began.set()

        self._running = self._loop.create_task(run())
        OPEN.append(self)
        self._loop.run_until_complete(began.wait())
        self.wait()

    def close(self):
        OPEN.remove(self)
        self._done.set()
        try:
            self._loop.run_until_complete(self._running)
        finally:
            self.app.release_all()
            self._loop.close()

    @property
    def has_left(self):
        return not self.app.is_running or self.app.return_code is not None

    def wait(self, act=lambda: None):
        """Do something inside the app, and let it finish all that follows."""

        async def until_idle():
            with self.app._context():
                result = act()
                for _ in range(2):
                    await asyncio.sleep(0)
                    while not self.has_left and (
                        self.app.message_queue_size or not self.app.is_idle
                    ):
                        await asyncio.sleep(0.001)
                    if not self.has_left:
                        await wait_idle(self.app)
                return result

        return self._loop.run_until_complete(asyncio.wait_for(until_idle(), 120))

    def send(self, *sent):
        self.wait(lambda: [self.app.post_message(event) for event in sent])
        return self

    def press(self, keys):
        """All in one burst. `<down>` is a named key."""
        found = re.findall(r"<([a-z+0-9]{2,})>|(.)", keys, re.DOTALL)
        return self.send(*(event_for(name or NAMED.get(key, key)) for name, key in found))

    def until(self, words):
        """Wait for what is being worked out in the background."""
        for _ in range(800):
            if words in self:
                return self
            self._loop.run_until_complete(asyncio.sleep(0.05))
        raise AssertionError(f"no {words}:{self}")

    def paste(self, text):
        return self.send(events.Paste(text))

    def resize(self, width, height):
        size = Size(width, height)
        self.app._driver._size = (width, height)
        self.send(events.Resize(size, size))
        self._loop.run_until_complete(asyncio.sleep(0.03))  # Textual gathers resizes for a moment.
        return self.send()

    def mouse(self, kind, x, y, button=1):
        return kind(None, x, y, 0, 0, button, False, False, False, x, y)

    def click_at(self, x, y, button=1):
        return self.send(*(self.mouse(k, x, y, button) for k in (events.MouseDown, events.MouseUp)))

    def place_of(self, words, last=False):
        y, row = [(y, row) for y, row in enumerate(self.rows) if words in row][-last]
        return row.index(words), y

    def colour_of(self, words):
        with self.app._context():
            return self.app.screen.get_style_at(*self.place_of(words)).color

    def click(self, words, last=False, right_by=0, button=1):
        assert words in self, self
        x, y = self.place_of(words, last)
        return self.click_at(x + right_by, y, button)

    @property
    def rows(self):
        with self.app._context():
            return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def status(self):
        return "\n".join(self.rows[-3:-1])

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"\n{self.text}\n"

    def row(self, words):
        return next(row for row in self.rows if words in row)

    @property
    def top(self):
        return self.app.screen

    @property
    def session(self):
        return next(s.session for s in reversed(self.app.screen_stack) if hasattr(s, "session"))

    @property
    def last_command(self):
        return self.session.history.in_effect[-1].command


def live(session, size=(80, 24), config=None):
    return Screen(routes.Live(session), size, config)


def demo(rules="terrisi", size=(80, 24), config=None):
    return live(starting.demo(rules), size, config)
