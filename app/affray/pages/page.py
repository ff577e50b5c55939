"""What all pages share: a header, a body, some status lines and a footer."""

from abc import ABC, abstractmethod

from affray import keys
from affray.desk import Desk
from affray.draw.boxes import lay_over, padded
from affray.draw.cells import Picture, fit, spread_out, toned, width_of, wrap_all
from affray_rules.text import Line, Span, dim, line

Hint = tuple[str, str]
"""A key, and a word for what it does."""


class Page(ABC):
    status_rows = 1
    pulse = 0.0
    """Seconds between calls of `tick`. With 0 there is no timer, and an idle page costs nothing."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._footer_row = -1
        self._footer_keys: list[tuple[int, str]] = []

    @abstractmethod
    def header(self, width: int) -> tuple[Line, Line]: ...

    @abstractmethod
    def body(self, width: int, height: int) -> Picture: ...

    @abstractmethod
    def hints(self) -> list[Hint]:
        """In order of importance. The last two are kept however narrow the screen."""

    @abstractmethod
    def press(self, key: str) -> None: ...

    def status(self, width: int) -> list[Line]:
        """Asked for after the body. Rows beyond `status_rows` are laid over the body."""
        return self.notices(width)

    def notices(self, width: int) -> Picture:
        rows = wrap_all(self.desk.message, width - 2)
        return rows if len(rows) <= 8 else [*rows[:7], line(dim(f"and {len(rows) - 7} more lines"))]

    def paste(self, text: str) -> None:
        """Pasted text is only ever text, never keys."""

    def click(self, x: int, y: int) -> None:
        if y == self._footer_row:
            if key := next((key for end, key in self._footer_keys if x < end), ""):
                self.press(key)
        else:
            self.click_body(x, y - 1)

    def click_body(self, x: int, y: int) -> None: ...

    def scroll(self, x: int, y: int, rows: int) -> None:
        self.press("down" if rows > 0 else "up")

    def tick(self) -> bool:
        """Whether there is anything new to draw."""
        return False

    def resume(self) -> None:
        """The page over this one has closed."""

    def may_close(self) -> bool:
        return True

    def close(self) -> None: ...

    def draw(self, width: int, height: int) -> Picture:
        reserved = min(self.status_rows, max(0, height - 4))
        room = max(0, height - 2 - reserved)
        body = padded(self.body(width, room), width, room)
        left, end = self.header(width)
        top = toned(spread_out(line(" ", left), line(" ", end, " "), width), "bar")
        status = [fit(line(" ", row), width) for row in self.status(width)]
        picture = [top, *body, *padded([], width, reserved), self._footer(width)]
        self._footer_row = height - 1
        status = status[-max(1, height - 2) :]
        if len(status) > reserved:
            status = [toned(row, "bar") for row in status]
        return lay_over(picture, status, 0, height - 1 - len(status))[:height]

    def _footer(self, width: int) -> Line:
        def drawn(hint: Hint) -> Line:
            return line(" ", Span(keys.shown(hint[0]), "key"), f" {hint[1]} ")

        hints = [hint for hint in self.hints() if hint[0]]
        while len(hints) > 2 and sum(width_of(drawn(hint)) for hint in hints) > width:
            del hints[-3]
        spans: Line = ()
        self._footer_keys = []
        for hint in hints:
            spans += drawn(hint)
            is_one_key = len(hint[0]) == 1 or hint[0] in keys.NAMED_KEYS
            self._footer_keys.append((width_of(spans), hint[0] if is_one_key else ""))
        return toned(fit(spans, width), "bar")
