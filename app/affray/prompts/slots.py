"""A key names a command, and these ask for its slots, one at a time."""

from typing import NamedTuple

from affray.prompts.command_line import Submit, option_row
from affray.prompts.editor import character
from affray.prompts.prompt import Menu, Prompt, odds_of
from affray_rules.commands.roster import copies_of
from affray_rules.engine.fight import Combatant
from affray_rules.engine.game import Row
from affray_rules.engine.turns import turn_order
from affray_rules.errors import Refusal
from affray_rules.language.command import Call
from affray_rules.language.slots import Choice, Number, Option, Who
from affray_rules.language.words import folded, quote, search, squashed
from affray_rules.text import Line, Span, accent, dim, line, strong
from affray_saves.session import Session


class Draft(NamedTuple):
    """A command as far as it has been filled in."""

    session: Session
    submit: Submit
    text: str
    focus: str = ""  # The tag that Enter picks when a combatant is asked for.

    def ask(self) -> Prompt | None:
        call = self.session.parse(self.text)
        slot = next(iter(call.waiting), None)
        if slot is None or (slot.optional and not slot.asked):
            return self.submit(self.text)
        if isinstance(slot, Who):
            return WhoPrompt(self, call, slot)
        return (
            ChoicePrompt(self, call, slot) if isinstance(slot, Choice) else ValuePrompt(self, call)
        )

    def plus(self, words: str) -> "Draft":
        return self._replace(text=f"{self.text} {words}".rstrip())


def word_for(people: list[Combatant]) -> str:
    return quote(people[0].name) if len(people) == 1 else ",".join(f"@{c.tag}" for c in people)


class ValuePrompt(Prompt):
    """A number or some text."""

    def __init__(self, draft: Draft, call: Call) -> None:
        self.draft, self.call, self.slot = draft, call, call.waiting[0]
        name = "" if self.slot.name == "n" else f"{self.slot.name} "
        super().__init__(line(strong(draft.text), accent(f" {name}› ")))

    def accept(self) -> Prompt | None:
        text = self.editor.text.strip()
        if not text:
            return self.draft.submit(self.draft.text) if self.slot.optional else self
        takes_a_line = isinstance(self.slot, Number) or hasattr(self.slot, "example")
        filled = self.draft.plus(text if takes_a_line else quote(text))
        try:
            self.draft.session.parse(filled.text)
        except Refusal as refusal:
            raise StillOpen(str(refusal)) from None
        return filled.ask()

    def context(self) -> list[Line]:
        example = getattr(self.slot, "example", "")
        about = f"Such as: {example}" if example else self.call.command.about
        optional = " · Enter alone skips it" * self.slot.optional
        typed = self.draft.plus(self.editor.text).text
        return [odds_of(self.draft.session, typed) or line(dim(about + optional))]


class StillOpen(Refusal):
    """The answer is refused, and the prompt stays open with the text as it was."""


class ChoicePrompt(ValuePrompt):
    def __init__(self, draft: Draft, call: Call, slot: Choice) -> None:
        super().__init__(draft, call)
        self._open, self._at = slot.open, 0
        self._all = {option.word: option for option in slot.options(call.scope)}
        if not self._all and not slot.open:
            raise Refusal(f"There is no {slot.name} to choose for: {draft.text}.")

    def _options(self) -> list[Option]:
        typed = self.editor.text.strip()
        found = [self._all[word] for word in search(typed, self._all)]
        if self._open and typed and not any(folded(o.word) == folded(typed) for o in found):
            # A loose match must not win over a new name.
            close = sum(squashed(typed) in squashed(option.word) for option in found)
            found.insert(
                close or (len(found) if self.call.command.uses_library else 0),
                Option(typed, "as typed"),
            )
        return found

    def press(self, key: str) -> Prompt | None:
        if key in ("up", "down", "tab", "shift+tab"):
            self._at = (self._at + (1 if key in ("down", "tab") else -1)) % (
                len(self._options()) or 1
            )
            return self
        if key != "enter":
            self._at = 0
        return super().press(key)

    def accept(self) -> Prompt | None:
        if not (options := self._options()):
            return self
        word = options[min(self._at, len(options) - 1)].word
        if word not in self._all and " " in word and any(letter.isdigit() for letter in word):
            return self.draft.submit(self.draft.plus(word).text)  # The rest of the line, in one go.
        return self.draft.plus(quote(word)).ask()

    def context(self) -> list[Line]:
        chosen = [quote(option.word) for option in self._options()[self._at :][:1]]
        odds = odds_of(self.draft.session, self.draft.plus("".join(chosen)).text)
        return [odds or line(dim(self.call.command.about))]

    def menu(self) -> Menu | None:
        options = self._options()
        title = self.slot.name.capitalize()
        return (
            Menu(title, len(options), self._at, lambda n: option_row(options[n]))
            if options
            else None
        )

    def hints(self) -> list[tuple[str, str]]:
        return [("a-z", "search"), ("↑↓", "choose"), *super().hints()]


class WhoPrompt(ValuePrompt):
    """A tag picks someone, and its capital picks all their copies."""

    picking = True

    def __init__(self, draft: Draft, call: Call, slot: Who) -> None:
        super().__init__(draft, call)
        fight = draft.session.fight
        self.many, self._letters = slot.many, ""
        self._people: dict[str, Combatant] = {one.tag: one for one in turn_order(fight)}
        if not self._people:
            raise Refusal("Nobody is here yet.")
        # A target is chosen from a list that gives the odds against each.
        self._aiming = slot.name == "target"
        self._listed = list(self._people.values())
        if self._aiming:
            subject = call.scope.subject
            living = [c for c in self._listed if not c.gone and (slot.many or c is not subject)]
            self._listed = sorted(living, key=lambda c: c.side == subject.side) or self._listed
        self._at = next((n for n, c in enumerate(self._listed) if c.tag == draft.focus), 0)

    def press(self, key: str) -> Prompt | None:
        typed = character(key)
        if key in ("up", "down"):
            self._at = (self._at + (1 if key == "down" else -1)) % len(self._listed)
        elif key == "backspace":
            self.marked, self._letters = self.marked if self._letters else self.marked[:-1], ""
        elif typed.isascii() and typed.isalpha():
            return self._letter(typed)
        elif key == "," and self.many:
            self._take()
        elif key == "+" and self.call.command.instead and self._aiming:
            self.accept()
            return self.draft._replace(text=self._again()).ask()
        elif key in ("enter", "space"):
            return self.accept()
        elif (
            (typed.isdigit() or typed == "-")
            and (self.marked or self._letters)
            and self.call.waiting[1:]
        ):
            following = self.accept()
            return following.press(key) if following else None
        return None if key == "escape" else self

    def _again(self) -> str:
        return f"{self.call.command.name} {word_for(self.call.scope.values[0])}"

    def _letter(self, letter: str) -> Prompt | None:
        if self._letters and not self._begun_by(self._letters + letter):
            self._take()
        if not (tags := self._begun_by(self._letters + letter)):
            raise StillOpen(f"Nobody has the tag {letter.lower()}.")
        self._letters += letter
        return self.pick(self._letters) if tags == [self._letters.lower()] else self

    def _begun_by(self, letters: str) -> list[str]:
        return [tag for tag in self._people if tag.startswith(letters.lower())]

    def pick(self, tag: str) -> Prompt | None:
        self._letters = tag
        self._take()
        return self if self.many else self.accept()

    def _take(self) -> None:
        letters, self._letters = self._letters, ""
        if one := self._people.get(letters.lower()):
            group = [one] if letters.islower() else copies_of(self.draft.session.fight, one)
            new = [c.tag for c in group if c.tag not in self.marked]
            self.marked = (
                (*self.marked, *new) if new else tuple(t for t in self.marked if t != one.tag)
            )

    def chosen(self) -> list[Combatant]:
        return [self._people[tag] for tag in self.marked] or [self._listed[self._at]]

    def accept(self) -> Prompt | None:
        self._take()
        people = self.chosen()
        return self.draft.plus(word_for(people if self.many else people[:1])).ask()

    def asking(self, width: int) -> Line:
        names = ", ".join(one.name for one in self.chosen())
        return line(self.question, names if self.marked else dim(names), f" {self._letters}")

    def context(self) -> list[Line]:
        return [line(dim(self.call.command.about))]

    def _row(self, number: int) -> Row:
        one = self._listed[number]
        odds = odds_of(self.draft.session, self.draft.plus(word_for([one])).text)
        tag = line(Span(one.tag, "key"), accent(" +" if one.tag in self.marked else ""))
        return tag, line(one.name), odds

    def menu(self) -> Menu | None:
        return Menu("Target", len(self._listed), self._at, self._row) if self._aiming else None

    def hints(self) -> list[tuple[str, str]]:
        more = [("A-Z", "with copies")] if self.many else []
        more += [("+", "and a second spell")] if self.call.command.instead and self._aiming else []
        return [("a-z", "pick by tag"), *more, ("↑↓", "choose"), *super().hints()]
