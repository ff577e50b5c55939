"""A key names a command, and these ask for its slots, one at a time."""

import re
from collections.abc import Callable
from typing import NamedTuple

from affray.prompts.command_line import Submit, option_row
from affray.prompts.prompt import Menu, Prompt, StillOpen, odds_of
from affray_rules.engine.fight import Combatant
from affray_rules.engine.model import named
from affray_rules.errors import Refusal
from affray_rules.language.command import Call
from affray_rules.language.slots import Choice, Number, Option, Rest, Who
from affray_rules.text import Line, accent, dim, line, listed, strong
from affray_rules.words import folded, quote, search, squashed
from affray_saves.play.session import Session


class PartialCommand(NamedTuple):
    """A command as far as it has been filled in."""

    session: Session
    submit: Submit
    text: str
    ask_who: "Callable[[PartialCommand, Call, Who], Prompt]"
    focus: str = ""  # The tag that Enter picks when a combatant is asked for.
    make_new: Callable[[str], None] | None = None  # Takes a name that no list has.

    def ask(self) -> Prompt | None:
        """Ask for the next slot, or with none left, run the command."""

        call = self.session.parse(self.text)
        slot = next(iter(call.waiting), None)
        if slot is None or not slot.is_asked(call.scope):
            return self.submit(self.text)
        if isinstance(slot, Who):
            return self.ask_who(self, call, slot)
        if isinstance(slot, Choice):
            return ChoicePrompt(self, call, slot)
        return ValuePrompt(self, call)

    def in_words(self) -> str:
        """With names where the command has tags."""

        def names(group: re.Match[str]) -> str:
            return listed(map(self.session.fight.names, group[0][1:].split(",@")), most=4)

        return re.sub(r"(?<= )@[a-z]+(,@[a-z]+)+", names, self.text)

    def plus(self, words: str) -> "PartialCommand":
        return self._replace(text=f"{self.text} {words}".rstrip())


def word_for(people: list[Combatant]) -> str:
    return quote(people[0].name) if len(people) == 1 else ",".join(f"@{c.tag}" for c in people)


class ValuePrompt(Prompt):
    """A number or some text."""

    def __init__(self, so_far: PartialCommand, call: Call) -> None:
        self.so_far, self.call, self.slot = so_far, call, call.waiting[0]
        super().__init__(line(strong(so_far.in_words()), accent(f" {self.slot.name} › ")))

    def accept(self) -> Prompt | None:
        text = self.editor.text.strip()
        if not text:
            return self.so_far.submit(self.so_far.text) if self.slot.optional else self
        takes_a_line = isinstance(self.slot, Number | Rest)
        filled = self.so_far.plus(text if takes_a_line else quote(text))
        try:
            self.so_far.session.parse(filled.text)
        except Refusal as refusal:
            raise StillOpen(str(refusal)) from None
        return filled.ask()

    def context(self) -> list[Line]:
        example = self.slot.example if isinstance(self.slot, Rest) else ""
        about = f"Such as: {example}" if example else self.call.command.about
        optional = " · Enter alone skips it" * self.slot.optional
        typed = self.so_far.plus(self.editor.text).text
        return [odds_of(self.so_far.session, typed) or line(dim(about + optional))]


class ChoicePrompt(ValuePrompt):
    def __init__(self, so_far: PartialCommand, call: Call, slot: Choice) -> None:
        super().__init__(so_far, call)
        self._open, self._loose, self._at = slot.open, slot.loose, 0
        self._all = {option.word: option for option in slot.options(call.scope)}
        if not self._all and not slot.open:
            raise Refusal(f"There is no {slot.name} to choose for: {so_far.text}.")

    def _options(self) -> list[Option]:
        typed = self.editor.text.strip()
        found = [self._all[word] for word in search(typed, self._all)]
        if self._open and typed and not any(folded(o.word) == folded(typed) for o in found):
            about = "new: fill in a sheet" if self._is_new(typed) else "as typed"
            close = sum(squashed(typed) in squashed(option.word) for option in found)
            found.insert(len(found) if self._loose else close, Option(typed, about))
        return found

    def _is_whole_line(self, typed: str) -> bool:
        return typed not in self._all and " " in typed and any(map(str.isdigit, typed))

    def _is_new(self, typed: str) -> bool:
        known = typed in self._all or named(self.so_far.session.fight, typed)
        return bool(self.so_far.make_new) and not known and not self._is_whole_line(typed)

    def paste(self, text: str) -> Prompt | None:
        self._at = 0
        return super().paste(text)

    def choose(self, row: int) -> Prompt | None:
        self._at = row
        return self.accept()

    def press(self, key: str) -> Prompt | None:
        if key in ("up", "down", "tab", "shift+tab"):
            direction = 1 if key in ("down", "tab") else -1
            self._at = (self._at + direction) % (len(self._options()) or 1)
            return self
        if key != "enter":
            self._at = 0
        return super().press(key)

    def accept(self) -> Prompt | None:
        if not (options := self._options()):
            return self
        word = options[min(self._at, len(options) - 1)].word
        if self._is_whole_line(word):
            return self.so_far.submit(self.so_far.plus(word).text)
        if self.so_far.make_new and self._is_new(word):
            self.so_far.make_new(word)
            return None
        return self.so_far.plus(quote(word)).ask()

    def context(self) -> list[Line]:
        chosen = [quote(option.word) for option in self._options()[self._at :][:1]]
        odds = odds_of(self.so_far.session, self.so_far.plus("".join(chosen)).text)
        return [odds or line(dim(self.call.command.about))]

    def menu(self) -> Menu | None:
        if not (options := self._options()):
            return None
        title = self.slot.name.capitalize()
        return Menu(title, len(options), self._at, lambda number: option_row(options[number]))

    def hints(self) -> list[tuple[str, str]]:
        return [("a-z", "search"), ("↑↓", "choose"), *super().hints()]
