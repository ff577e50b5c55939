"""The prompts that fill in a command's slots one at a time, after a key has named the command."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from affray.prompts.command_line import Submit, option_row
from affray.prompts.editor import Editor
from affray.prompts.prompt import Menu, Prompt, Reader, odds_of
from affray.prompts.workable import can_be_skipped, no_options, those_that_can_work
from affray_rules.dice.totals import HIGHEST, LOWEST
from affray_rules.engine.model import named
from affray_rules.errors import Refusal
from affray_rules.language.command import Call
from affray_rules.language.slots import Choice, Number, Option, Rest, Who
from affray_rules.text import Line, accent, dim, line, strong
from affray_rules.words import folded, matches, quote, search, split, squashed
from affray_saves.importing.spotting import takes_stat_blocks

T = TypeVar("T")

NO_ROW = -1
_SEVERAL_TAGS = re.compile(r"(?<= )@[a-z]+(,@[a-z]+)+")  # A word such as `@a,@c,@d`.


class PartialCommand(NamedTuple):
    """A command as far as it has been filled in."""

    session: Reader
    submit: Submit
    text: str
    ask_who: "Callable[[PartialCommand, Call, Who], Prompt]"  # `WhoPrompt`, which imports this.
    focus: str = ""  # The tag that Enter picks when a combatant is asked for.
    make_new: Callable[[str], None] | None = None  # Takes a name that no list has.
    rest: str | None = None  # When just one slot is being changed, the words that follow it.
    selected: str = ""  # The tag of the row that the GM has selected, which beats any likelier.
    among: Sequence[str] = ()  # If any, the tags of the only ones to offer for the first slot.
    previous: Prompt | None = None  # The prompt for the last slot, to which Backspace returns.

    def ask(self) -> Prompt | None:
        """Ask for the next slot, or with none left, run the command."""
        if self.rest is not None:
            return self.run()
        call = self.session.parse(self.text)
        if not call.waiting or not call.waiting[0].is_asked(call.scope):
            return self.run()
        return self.prompt_for(call)

    def prompt_for(self, call: Call) -> Prompt:
        """Return the prompt for the next slot. `call` is the command's text, as it was read."""
        slot = call.waiting[0]
        if isinstance(slot, Who):
            return self.ask_who(self, call, slot)
        if isinstance(slot, Choice):
            return ChoicePrompt(self, call, slot)
        if not call.scope.values:  # No earlier prompt has seen to it that the command can work.
            self.those_that_can_work([""], str)
        return ValuePrompt(self, call)

    @property
    def whole_text(self) -> str:
        return self.text + (self.rest or "")

    def run(self) -> Prompt | None:
        """Run the command as it stands."""
        return self.submit(self.whole_text)

    def with_names(self) -> str:
        """Return the command's text, with names in place of any list of tags."""
        names = self.session.fight.names
        return _SEVERAL_TAGS.sub(lambda found: names.in_place_of(found[0]), self.text)

    def plus(self, words: str) -> "PartialCommand":
        """Return the command with some more words on its end."""
        return self._replace(text=f"{self.text} {words}".rstrip())

    def those_that_can_work(
        self, answers: Sequence[T], word_for: Callable[[T], str], sifts_all: bool = True
    ) -> list[T]:
        """Return those answers for its next slot that can work, or refuse if none can."""
        if self.rest is not None:
            return list(answers)  # A past step is being changed, and what it was has to be listed.
        return those_that_can_work(
            self.session, answers, lambda answer: self.plus(word_for(answer)).text, sifts_all
        )

    def likeliest(self) -> "PartialCommand":
        """Return the command with the option that typing a number would take next, if one would."""
        with suppress(Refusal):
            call = self.session.parse(self.text)
            slot = call.waiting[0] if call.waiting and self.rest is None else None
            if isinstance(slot, Choice) and slot.gives_way_to_a_number(call.scope):
                return self.plus(quote(slot.options(call.scope)[0].word))
        return self

    def odds(self) -> Line:
        """Return the odds of the command as it stands, if it has any."""
        return odds_of(self.session, self.whole_text)


class ValuePrompt(Prompt):
    """A prompt for a command's next slot, which is typed in as a number or some text."""

    outlasts_a_refusal = True

    def __init__(self, so_far: PartialCommand, call: Call) -> None:
        self.so_far = so_far
        self.call = call
        self.slot = call.waiting[0]
        self._can_be_skipped = can_be_skipped(so_far.session, call)
        self._title = self.slot.title(call.scope)
        super().__init__(line(strong(so_far.with_names()), accent(f" {self._title} › ")))

    def press(self, key: str) -> Prompt | None:
        if key == "backspace" and not self.editor.text:
            return self.go_back()
        return super().press(key)

    def go_back(self) -> Prompt:
        """Return the prompt before this one, to answer it again, or this one if it is the first."""
        previous = self.so_far.previous or self
        previous.after_a_refusal()
        return previous

    def answered_with(self, words: str) -> PartialCommand:
        """Return the command with this prompt's answer on its end."""
        return self.so_far.plus(words)._replace(previous=self)

    def accept(self) -> Prompt | None:
        text = self.editor.text.strip() or self.slot.when_skipped
        if not text:
            return self.so_far.run() if self._can_be_skipped else self
        return self.answered_with(text if self.slot.TAKES_A_LINE else quote(text)).ask()

    def hints(self) -> list[tuple[str, str]]:
        return [*super().hints(), *([("backspace", "back")] if self.so_far.previous else [])]

    def context(self) -> list[Line]:
        if odds := self.so_far.plus(self.editor.text).odds():
            return [odds]
        about = self.call.command.plain_about
        if isinstance(self.slot, Rest) and self.slot.example:
            about = f"Such as: {self.slot.example}"
        if self._can_be_skipped:
            default = self.slot.default
            skipping = f"Enter alone is {default}" if default else "Enter alone skips it"
            about = f"{skipping} · {about}"
        elif isinstance(self.slot, Number):
            about = f"Type a number · {about}"
        return [line(dim(about))]


class ChoicePrompt(ValuePrompt):
    """A prompt for one of a list of words. Typing searches the list, which shows as a menu."""

    def __init__(self, so_far: PartialCommand, call: Call, slot: Choice) -> None:
        super().__init__(so_far, call)
        self._choice = slot
        self._row_on_offer = 0 if slot.has_a_likeliest(call.scope) else NO_ROW
        self._at = self._row_on_offer  # The menu's highlighted row.
        options = slot.options(call.scope)
        if not options and not slot.open:
            raise Refusal(no_options(call))
        self._by_word = {option.word: option for option in self._those_that_can_work(options)}

    def _those_that_can_work(self, options: list[Option]) -> list[Option]:
        """Return the options to offer. Where any word can be typed, it is no matter if none is."""
        is_open = self._choice.open
        try:
            return self.so_far.those_that_can_work(options, lambda o: quote(o.word), not is_open)
        except Refusal:
            if not is_open:
                raise
            return []

    def highlight(self, word: str) -> None:
        """Begin on the option that a word means. If it means none, offer the word as it is."""
        text = split(word)[0].text if len(split(word)) == 1 else word
        if found := matches(text, self._by_word):
            self._at = [option.word for option in self._matching_options()].index(found[0])
        else:
            self.editor = Editor(text, offered=True)

    def _matching_options(self) -> list[Option]:
        """Return the options that match the text. An open choice also offers the text itself."""
        typed = self.editor.text.strip()
        found = [self._by_word[word] for word in search(typed, self._by_word)]
        if not (self._choice.open and typed):
            return found
        if any(folded(option.word) == folded(typed) for option in found):
            return found
        as_typed = Option(typed, "new: fill in a sheet" if self._is_new(typed) else "as typed")
        if self._choice.loose:
            found.append(as_typed)
        else:
            close_matches = sum(squashed(typed) in squashed(option.word) for option in found)
            found.insert(close_matches, as_typed)
        return found

    def _is_several_slots(self, typed: str) -> bool:
        """Say whether the text seems to fill the later slots too, as `goblin 4` does."""
        return typed not in self._by_word and " " in typed and any(map(str.isdigit, typed))

    def _is_new(self, typed: str) -> bool:
        """Say whether the text is a name that nothing has yet, for which a sheet can be made."""
        known = typed in self._by_word or named(self.so_far.session.fight, typed)
        return bool(self.so_far.make_new) and not known and not self._is_several_slots(typed)

    def paste(self, text: str) -> Prompt | None:
        self._at = 0
        return super().paste(text)

    def choose(self, row: int) -> Prompt | None:
        self._at = row
        return self.accept()

    def press(self, key: str) -> Prompt | None:
        if key in ("up", "down", "tab", "shift+tab"):
            moved = self._at + 1 if key in ("down", "tab") else max(0, self._at) - 1
            self._at = moved % max(1, len(self._matching_options()))
            return self
        if self._begins_a_number(key) and self._choice.gives_way_to_a_number(self.call.scope):
            next_prompt = self.accept()
            return next_prompt.press(key) if next_prompt else None
        following = super().press(key)
        if key != "enter":
            self._at = 0 if self.editor.text.strip() else self._row_on_offer
        return following

    def _begins_a_number(self, key: str) -> bool:
        """Say whether a key is the start of a called total, and not of any name on the list."""
        if self.editor.text:
            return False
        if key == LOWEST:
            return not any(folded(word).startswith(key) for word in self._by_word)
        return key.isdigit() or key == HIGHEST

    def accept(self) -> Prompt | None:
        options = self._matching_options()
        if not options and self.editor.text.strip():
            raise Refusal(f"No {self._title} on offer matches that. Backspace lists them again.")
        if not options or self._at == NO_ROW:
            return self
        word = options[min(self._at, len(options) - 1)].word
        if self._is_several_slots(word):
            return self.so_far.plus(word).run()
        if self.so_far.make_new and self._is_new(word):
            self.so_far.make_new(word)
            return None
        return self.answered_with(quote(word)).ask()

    def context(self) -> list[Line]:
        options = self._matching_options()
        word = quote(options[self._at].word) if 0 <= self._at < len(options) else ""
        if odds := self.so_far.plus(word).odds():
            return [odds]
        if self.so_far.make_new and takes_stat_blocks(self.call.scope.fight.game):
            return [line(dim("Add a monster from the library, a new name, or paste a stat block"))]
        return [line(dim(self.call.command.plain_about))]

    def menu(self) -> Menu | None:
        options = self._matching_options()
        if not options:
            return None
        title = self._title.capitalize()
        return Menu(title, len(options), self._at, lambda number: option_row(options[number]))

    def hints(self) -> list[tuple[str, str]]:
        return [("a-z", "search"), ("↑↓", "choose"), *super().hints()]
