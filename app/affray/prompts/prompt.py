"""What a prompt is, and the simplest ones."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from affray.draw.cells import width_of
from affray.prompts.editor import Editor
from affray_rules.engine.panes import Row
from affray_rules.errors import Refusal
from affray_rules.text import Line, accent, line
from affray_saves.play.session import Session


class StillOpen(Refusal):
    """The answer is refused, and a prompt stays open: this one, or else the one that asked."""

    def __init__(self, message: str, prompt: "Prompt | None" = None) -> None:
        super().__init__(message)
        self.prompt = prompt


class Menu(NamedTuple):
    """Rows are made only for the part in view."""

    title: str
    size: int
    at: int
    row: Callable[[int], Row]


class Prompt:
    """It owns the keys while it is open. `press` returns the prompt that is open afterwards."""

    picking = False
    """Whether letters are tags just now."""
    marked: tuple[str, ...] = ()

    def __init__(self, question: Line, text: str = "") -> None:
        self.question = question
        self.editor = Editor(text, offered=True)
        self.afterwards: Callable[[], Prompt | None] = lambda: None  # Once dice are all in.

    def press(self, key: str) -> "Prompt | None":
        if key == "escape":
            return None
        if key == "enter":
            return self.accept()
        self.editor.press(key)
        return self

    @property
    def takes_text(self) -> bool:
        return not self.picking

    def paste(self, text: str) -> "Prompt | None":
        """Pasting is typing, but for the ends of lines, which answer nothing."""
        self.editor.insert(" ".join(text.splitlines()))
        return self

    def choose(self, row: int) -> "Prompt | None":
        """A row of its menu has been clicked."""
        return self

    def accept(self) -> "Prompt | None":
        return None

    def asking(self, width: int) -> Line:
        return line(self.question, self.editor.shown(max(8, width - width_of(self.question))))

    def context(self) -> list[Line]:
        """Lines to show above the question."""
        return []

    def menu(self) -> Menu | None:
        return None

    def hints(self) -> list[tuple[str, str]]:
        return [("enter", "accept"), ("escape", "cancel")]


class TextPrompt(Prompt):
    """Any text."""

    def __init__(self, question: str, answer: Callable[[str], None], text: str = "") -> None:
        super().__init__(line(accent(question)), text)
        self._answer = answer

    def accept(self) -> None:
        self._answer(self.editor.text)


class KeyChoice(Prompt):
    """One key picks what happens next."""

    def __init__(
        self, question: Line, ways: Mapping[str, tuple[str, Callable[[], Prompt | None]]]
    ) -> None:
        super().__init__(question)
        self._ways = ways

    def press(self, key: str) -> Prompt | None:
        if key in self._ways:
            return self._ways[key][1]()
        return None if key == "escape" else self

    @property
    def takes_text(self) -> bool:
        return False

    def asking(self, width: int) -> Line:
        return self.question

    def hints(self) -> list[tuple[str, str]]:
        return [*((key, words) for key, (words, _) in self._ways.items()), ("escape", "cancel")]


def odds_of(session: Session, text: str) -> Line:
    """For a command that may be only half typed."""
    with suppress(Refusal):
        return session.parse(text).odds()
    return ()
