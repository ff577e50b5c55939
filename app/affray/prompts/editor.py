"""An editor for one line of text, with the usual editing keys."""

import re

from affray.draw.cells import right_of, width_of
from affray_rules import limits
from affray_rules.text import Line, Span, line

_END_OF_WORD = re.compile(r"(?<=\S)(?=\s)")  # The point between a word and the space after it.


def typed_character(key: str) -> str:
    """Return the character that a key types, or an empty string for a key such as `left`."""
    if key == "space":
        return " "
    return key if len(key) == 1 else ""


def _distance_past_a_word(text: str) -> int:
    """Return how many characters there are up to the end of the text's first word."""
    found = _END_OF_WORD.search(text)
    return found.start() if found else len(text)


class Editor:
    """A line of text and a cursor in it."""

    def __init__(self, text: str = "", offered: bool = False) -> None:
        self.text = text
        self.cursor = len(text)
        # Offered text is only a suggestion: typing replaces it, and moving the cursor keeps it.
        self.offered = offered and bool(text)

    def set(self, text: str) -> None:
        """Replace the text, and put the cursor at its end."""
        self.text = text
        self.cursor = len(text)
        self.offered = False

    def insert(self, text: str) -> None:
        """Type some text at the cursor."""
        if self.offered:
            self.set("")
        # One character over the limit is let in, so that the text is refused and not just cut.
        text = text[: limits.TEXT + 1 - len(self.text)]
        self.text = self.text[: self.cursor] + text + self.text[self.cursor :]
        self.cursor += len(text)

    def press(self, key: str) -> bool:
        """Edit the text with a key, and say whether it was one that edits."""
        if typed := typed_character(key):
            self.insert(typed)
            return True
        text, at = self.text, self.cursor
        word_start = at - _distance_past_a_word(text[:at][::-1])
        word_end = at + _distance_past_a_word(text[at:])
        moves_to = {
            **dict.fromkeys(("left", "ctrl+b"), max(0, at - 1)),
            **dict.fromkeys(("right", "ctrl+f"), min(len(text), at + 1)),
            **dict.fromkeys(("home", "ctrl+a"), 0),
            **dict.fromkeys(("end", "ctrl+e"), len(text)),
            **dict.fromkeys(("ctrl+left", "alt+left"), word_start),
            **dict.fromkeys(("ctrl+right", "alt+right"), word_end),
        }
        deletes_to = {
            "backspace": 0 if self.offered else max(0, at - 1),
            **dict.fromkeys(("delete", "ctrl+d"), at + 1),
            **dict.fromkeys(("ctrl+w", "ctrl+backspace", "alt+backspace"), word_start),
            "ctrl+u": 0,
            "ctrl+k": len(text),
        }
        if key in moves_to:
            self.cursor = moves_to[key]
        elif key in deletes_to:
            start, end = sorted((at, deletes_to[key]))
            self.text = text[:start] + text[end:]
            self.cursor = start
        else:
            return False
        self.offered = False
        return True

    def draw(self, width: int) -> Line:
        """Draw the text and its cursor, scrolled so that the cursor is in view."""
        before = line(Span(self.text[: self.cursor][-width:], "selected" if self.offered else ""))
        scrolled_off = max(0, width_of(before) - max(1, width - 2))
        under_cursor = self.text[self.cursor : self.cursor + 1]
        cursor = Span(under_cursor if under_cursor else " ", "cursor")
        after = self.text[self.cursor + 1 :][:width]
        return line(right_of(before, scrolled_off), cursor, after)
