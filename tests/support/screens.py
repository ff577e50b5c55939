"""Pressing keys at a desk, and reading what it shows."""

import re

from affray.desk import Desk
from affray.draw.cells import width_of
from affray.pages.live import Live
from affray_rules.text import plain
from affray_saves.config import Config
from affray_saves.play import starting

NAMED = {" ": "space", "\n": "enter", "\t": "tab", "\x1b": "escape", "\b": "backspace"}


class Screen:
    def __init__(self, first_page, size=(80, 24), config=None):
        self.desk, self.size = Desk(config or Config()), size
        self.desk.open(first_page(self.desk))

    def press(self, keys):
        """`<down>` is a named key."""
        for name, key in re.findall(r"<([a-z+0-9]{2,})>|(.)", keys, re.DOTALL):
            self.desk.press(name or NAMED.get(key, key))
            self.desk.draw(*self.size)
        return self

    @property
    def rows(self):
        picture = self.desk.draw(*self.size)
        assert [width_of(row) for row in picture] == [self.size[0]] * self.size[1]
        return [plain(row).rstrip() for row in picture]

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

    def click(self, words):
        row = self.row(words)
        self.desk.click(row.index(words), self.rows.index(row))
        return self

    @property
    def session(self):
        return self.desk.page.session

    @property
    def last_command(self):
        return self.session.history.in_effect[-1].command


def live(session, size=(80, 24), config=None):
    return Screen(lambda desk: Live(desk, session), size, config)


def demo(rules="terrisi", size=(80, 24), config=None):
    return live(starting.demo(rules), size, config)
