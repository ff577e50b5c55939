"""One line of text, with the usual editing keys."""

import re

from affray.draw.cells import right_of, width_of
from affray_rules import limits
from affray_rules.text import Line, Span, line


def character(key: str) -> str:
    return " " if key == "space" else key if len(key) == 1 else ""


class Editor:
    def __init__(self, text: str = "", offered: bool = False) -> None:
        self.text, self.cursor = text, len(text)
        self.offered = offered and bool(text)  # Typing replaces it, and moving keeps it.

    def set(self, text: str) -> None:
        self.text, self.cursor, self.offered = text, len(text), False

    def insert(self, text: str) -> None:
        if self.offered:
            self.set("")
        text = text[: limits.TEXT + 1 - len(self.text)]
        self.text = self.text[: self.cursor] + text + self.text[self.cursor :]
        self.cursor += len(text)

    def press(self, key: str) -> bool:
        """Edit the text with a key, and say whether it was one that edits."""
        if typed := character(key):
            self.insert(typed)
            return True
        text, at = self.text, self.cursor
        word_back = at - len(re.split(r"(?<=\S)(?=\s)", text[:at][::-1], maxsplit=1)[0])
        word_on = at + len(re.split(r"(?<=\S)(?=\s)", text[at:], maxsplit=1)[0])
        moves = {
            **dict.fromkeys(("left", "ctrl+b"), max(0, at - 1)),
            **dict.fromkeys(("right", "ctrl+f"), min(len(text), at + 1)),
            **dict.fromkeys(("home", "ctrl+a"), 0),
            **dict.fromkeys(("end", "ctrl+e"), len(text)),
            **dict.fromkeys(("ctrl+left", "alt+left"), word_back),
            **dict.fromkeys(("ctrl+right", "alt+right"), word_on),
        }
        cuts = {
            "backspace": 0 if self.offered else max(0, at - 1),
            **dict.fromkeys(("delete", "ctrl+d"), at + 1),
            **dict.fromkeys(("ctrl+w", "ctrl+backspace", "alt+backspace"), word_back),
            "ctrl+u": 0,
            "ctrl+k": len(text),
        }
        if key in moves:
            self.cursor = moves[key]
        elif key in cuts:
            start, end = sorted((at, cuts[key]))
            self.text, self.cursor = text[:start] + text[end:], start
        else:
            return False
        self.offered = False
        return True

    def shown(self, width: int) -> Line:
        """Scrolled so that the cursor is in view."""
        before = line(Span(self.text[: self.cursor][-width:], "selected" if self.offered else ""))
        under = Span(self.text[self.cursor : self.cursor + 1] or " ", "cursor")
        before = right_of(before, max(0, width_of(before) - max(1, width - 2)))
        return line(before, under, self.text[self.cursor + 1 :][:width])
