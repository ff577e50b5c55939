"""The `:` line, with completion and history."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from affray.prompts.prompt import Menu, Prompt, StillOpen, odds_of
from affray_rules.errors import Refusal
from affray_rules.language.slots import Option
from affray_rules.text import Line, accent, dim, joined, line
from affray_rules.words import quote, search, split
from affray_saves.play.session import Session

Submit = Callable[[str], Prompt | None]


def completions(session: Session, text: str) -> tuple[int, list[Option]]:
    """Where the word being typed starts, and what it could become."""
    words = split(text)
    typing = words[-1] if words and words[-1].end == len(text) else None
    start, options = typing.start if typing else len(text), list[Option]()
    if not text[:start].strip():
        options = [Option(name, command.about) for name, command in session.commands.items()]
    else:
        with suppress(Refusal):
            call = session.parse(text[:start])
            slots = call.waiting or [s for s in call.command.slots[-1:] if s.repeats]
            options = slots[0].options(call.scope) if slots else []
    by_word = {option.word: option for option in options}
    return start, [by_word[word] for word in search(typing.text if typing else "", by_word)]


class CommandLine(Prompt):
    def __init__(
        self, session: Session, submit: Submit, history: list[str], text: str = ""
    ) -> None:
        super().__init__(line(accent(":")))
        self.editor.set(text)
        self._session, self._submit, self._history = session, submit, history
        self._recalled, self._draft = len(history), ""
        self._tabbing: tuple[str, str, list[Option], int] | None = None

    def press(self, key: str) -> Prompt | None:
        if key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return self
        self._tabbing = None
        if key in ("up", "down"):
            self._recall(-1 if key == "up" else 1)
            return self
        if key == "backspace" and not self.editor.text:
            return None
        return super().press(key)

    def paste(self, text: str) -> Prompt | None:
        """Each whole line is run, and what follows the last stays to be edited."""
        self._tabbing = None
        self.editor.insert(re.sub("\r\n?", "\n", text))
        *lines, rest = self.editor.text.split("\n")
        return self._run(lines, rest) if lines else self

    def choose(self, row: int) -> Prompt | None:
        self._complete(to=row)
        self._tabbing = None
        return self

    def accept(self) -> Prompt | None:
        return self._run(self.editor.text.split("\n"), "")

    def _run(self, lines: list[str], rest: str) -> Prompt | None:
        """A refusal stops the lines after it, which stay on the line."""
        while lines:
            if not (text := lines.pop(0).strip()):
                continue
            if self._history[-1:] != [text]:
                self._history.append(text)
            try:
                asking = self._submit(text)
            except Refusal as refusal:
                if not (left := "\n".join([*lines, rest]).strip()):
                    raise
                self.editor.set(f"{text}\n{left}")
                raise StillOpen(f"{refusal} Nothing from there on has been run.", self) from None
            if asking:
                asking.afterwards = partial(self._run, lines, rest)
                return asking
        self.editor.set(rest)
        return self if rest.strip() else None

    def _recall(self, direction: int) -> None:
        if self._recalled == len(self._history):
            self._draft = self.editor.text
        self._recalled = max(0, min(len(self._history), self._recalled + direction))
        self.editor.set([*self._history, self._draft][self._recalled])

    def _complete(self, direction: int = 0, to: int | None = None) -> None:
        text, cursor = self.editor.text, self.editor.cursor
        if self._tabbing:
            head, tail, options, at = self._tabbing
            at += direction
        else:
            start, options = completions(self._session, text[:cursor])
            head, tail, at = text[:start], text[cursor:], min(0, direction)
        if options:
            at = (at if to is None else to) % len(options)
            self.editor.set(f"{head}{quote(options[at].word)} ")
            self.editor.text += tail.lstrip()
            self._tabbing = (head, tail, options, at) if len(options) > 1 else None

    def context(self) -> list[Line]:
        words = self.editor.text.split()
        command = self._session.commands.get(words[0].casefold()) if words else None
        if command is None:
            return []
        odds = odds_of(self._session, self.editor.text)
        return [odds or joined([command.usage, dim(command.about)])]

    def menu(self) -> Menu | None:
        if self._tabbing:
            _, _, options, at = self._tabbing
        else:
            options, at = completions(self._session, self.editor.text[: self.editor.cursor])[1], -1
        if not options:
            return None
        return Menu("tab completes", len(options), at, lambda n: option_row(options[n]))

    def hints(self) -> list[tuple[str, str]]:
        return [("tab", "complete"), ("up", "earlier"), ("enter", "run"), ("escape", "cancel")]


def option_row(option: Option) -> tuple[Line, Line]:
    return line(option.word), line(dim(option.about))
