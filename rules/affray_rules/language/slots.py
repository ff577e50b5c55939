"""The typed gaps in a command. Keys, the `:` line and completion all fill the same ones."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from affray_rules import limits
from affray_rules.dice.expression import is_dice, parse_dice
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Combatant, Fight
from affray_rules.errors import Refusal, quoted
from affray_rules.fields import Fields
from affray_rules.language.library import Library
from affray_rules.words import Word, folded, matches, pick, squashed, unaccented, whole_number

CHANGES_DAMAGE = re.compile(r"(?i)\b(crit(ical)?|resist\w*|vulnerable|immune|[0-9]+)\b")


class Option(NamedTuple):
    word: str
    says: str | Callable[[], str] = ""  # Of a long list, only the rows in view are put in words.

    @property
    def about(self) -> str:
        return self.says if isinstance(self.says, str) else self.says()


@dataclass
class Scope:
    """A line being read: the words still to take, and the values so far."""

    fight: Fight[Any, Any]  # Each game's slots read their own combatants.
    library: Library
    text: str = ""
    words: list[Word] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)

    @property
    def subject(self) -> Any:
        """The combatant that the command is about, or the first of them."""
        return self.values[0][0] if isinstance(self.values[0], list) else self.values[0]

    def take_name(self, names: Iterable[str], spare: int) -> Word:
        """One word; or several that spell a whole name, so that quotes are rarely needed."""
        known, first = set(map(unaccented, names)), self.words[0]
        for count in range(min(spare + 1, len(self.words), 6), 1, -1):
            text = " ".join(word.text for word in self.words[:count])
            if unaccented(text) in known and not any(word.quoted for word in self.words[:count]):
                del self.words[:count]
                return first._replace(text=text, quoted=True)
        return self.words.pop(0)


class Slot(Fields):
    name: str
    _: KW_ONLY
    optional: bool = False
    asked: bool = False  # Though optional, a key asks for it.
    default: Any = None
    repeats: bool = False

    def take(self, scope: Scope, spare: int) -> Any:
        """Read its value. `spare` words are not needed by the slots after it."""
        return scope.words.pop(0).text

    def options(self, scope: Scope) -> list[Option]:
        return []

    def is_asked(self, scope: Scope) -> bool:
        return self.asked or not self.optional

    def __str__(self) -> str:
        return f"[{self.name.upper()}]" if self.optional else self.name.upper()


class Who(Slot):
    """A name, a prefix or a tag. With `many`, also `Goblin*`, `@c,@d` or a side."""

    _: KW_ONLY
    many: bool = False
    by_key: Literal["ask", "active", "selected"] = "ask"
    absent: bool = False
    other: str = ""  # A word that may stand here instead, such as `gm`.
    likely: Callable[[Scope], list[Combatant]] | None = None  # Whom a key offers, best first.

    def asks_for_several(self, scope: Scope) -> bool:
        return self.many

    def candidates(self, fight: Fight) -> list[Combatant]:
        return [one for one in fight.everyone.values() if one.present != self.absent]

    def take(self, scope: Scope, spare: int) -> Any:
        people = self.candidates(scope.fight)
        word = scope.take_name((one.name for one in scope.fight.everyone.values()), spare)
        if self.other and not word.quoted and folded(word.text) == self.other:
            return None
        found = self.find(word, people)
        if len(found) > 1 and not self.many:
            raise Refusal(f"{self.name.upper()} is one combatant, but {word.text} is several.")
        return found if self.many else found[0]

    def find(self, word: Word, people: list[Combatant]) -> list[Combatant]:
        by_name = {one.name: one for one in people}
        tagged = {f"@{one.tag}": one for one in people}
        text = folded(word.text)
        if text in tagged and not word.quoted:
            return [tagged[text]]
        if not word.quoted and not matches(text, by_name):
            if "," in text:
                parts = [word._replace(text=part) for part in text.split(",") if part]
                found = {one.tag: one for part in parts for one in self.find(part, people)}
                if found:
                    return list(found.values())
            if group := _group(text, people):
                return group
            if f"@{text}" in tagged:
                raise Refusal(f"No name begins with {quoted(text)}. For the tag, type @{text}.")
            if text.startswith("@"):
                raise Refusal(f"Nobody here has the tag {quoted(word.text)}.")
        return [by_name[pick(word.text, by_name, "combatant")]]

    def options(self, scope: Scope) -> list[Option]:
        return [Option(one.name, f"@{one.tag} {one.side}") for one in self.candidates(scope.fight)]


def _group(text: str, people: list[Combatant]) -> list[Combatant]:
    """Those still here of a side, or whose names begin alike."""
    here = [one for one in people if not one.gone] or people
    if text.endswith("*"):
        return [one for one in here if squashed(one.name).startswith(squashed(text[:-1]))]
    return [one for one in here if folded(one.side) == text]


class Targets(Who):
    """Every combatant named, up to the end of the line or a number."""

    _: KW_ONLY
    many: bool = True
    repeats: bool = True

    def take(self, scope: Scope, spare: int) -> list[Combatant]:
        names = {one.name for one in scope.fight}
        found = super().take(scope, spare)
        while scope.words and (
            scope.words[0].text in names
            or (whole_number(scope.words[0].text) is None and not is_dice(scope.words[0].text))
        ):
            found += super().take(scope, spare)
        return list({one.tag: one for one in found}.values())

    def __str__(self) -> str:
        return f"{self.name.upper()}..."


class ToRoll(NamedTuple):
    """Dice that were given for a number. The GM rolls them as the command runs."""

    slot: "Number"
    dice: str

    def rolled(self, draft: Draft) -> int:
        total = draft.amount(None, self.slot.name, self.dice)
        return self.slot.in_range(total, f"the {total:,} that {self.dice} came to")


class Number(Slot):
    low: int = 0
    high: int = limits.NUMBER

    def take(self, scope: Scope, spare: int) -> Any:
        text = scope.words.pop(0).text
        if whole_number(text) is None and is_dice(text):
            return ToRoll(self, str(parse_dice(text)))
        return self.in_range(whole_number(text), quoted(text))

    def in_range(self, number: int | None, given: str) -> int:
        if number is None or not self.low <= number <= self.high:
            raise Refusal(
                f"{self.name.upper()} should be a whole number from {self.low:,} "
                f"to {self.high:,}, not {given}."
            )
        return number


class NumberOrDice(Number):
    """A number, or dice and arithmetic to the end of the line: `2d6 + 3`, `14 half`."""

    def take(self, scope: Scope, spare: int) -> Any:
        text = " ".join(word.text for word in scope.words)
        if not (is_dice(text) or re.match(r"[0-9]+(\s*[-+]|\s+[^\W\d])", text)):
            return super().take(scope, spare)
        dice = parse_dice(text)
        if dice.need is not None:
            raise Refusal(f"{self.name.upper()} is not rolled against a number: leave out the vs.")
        if dice.caveat() or CHANGES_DAMAGE.search(dice.label):
            raise Refusal(
                f"{quoted(dice.label)} is not worked out. "
                "Use +, -, * and /, or end with half, quarter, double or triple."
            )
        if (
            dice.label
            and not dice.parts[1:]
            and not (len(scope.words) == 1 and scope.words[0].quoted)
        ):
            raise Refusal(
                f"{quoted(dice.label)} is too much after the amount. "
                "If it is only a label, put it in quotes with the dice."
            )
        scope.words.clear()
        return str(dice)


class Choice(Slot):
    """One of a list. An `open` choice takes other words too, as they are."""

    offer: Callable[[Scope], Iterable[Option]]
    _: KW_ONLY
    open: bool = False
    loose: bool = False  # In a search, even a loose match is likelier than a new word.
    synonyms: Mapping[str, str] = field(default_factory=dict)

    def take(self, scope: Scope, spare: int) -> str:
        names = [option.word for option in self.options(scope)]
        text = scope.take_name(names, spare).text
        if not self.open:
            known = matches(text, names)
            return pick(text if known else self.synonyms.get(folded(text), text), names, self.name)
        if not text.strip() or len(text) > limits.NAME:
            raise Refusal(f"{self.name.upper()} needs 1 to {limits.NAME:,} characters.")
        return next((name for name in names if folded(name) == folded(text)), text.strip())

    def options(self, scope: Scope) -> list[Option]:
        return list(self.offer(scope))


def among(*words: str) -> Callable[[Scope], list[Option]]:
    return lambda scope: [Option(word) for word in words]


def on_shelf(shelf: str) -> Callable[[Scope], list[Option]]:
    def offer(scope: Scope) -> list[Option]:
        def summary(name: str) -> str:
            try:
                return scope.library.entry(shelf, name).summary()
            except Refusal as refusal:
                return str(refusal).splitlines()[0]

        return [Option(name, partial(summary, name)) for name in scope.library.names(shelf)]

    return offer


class Rest(Slot):
    """The rest of the line, as typed."""

    _: KW_ONLY
    example: str = ""
    unquote: bool = True

    def take(self, scope: Scope, spare: int) -> str:
        words, scope.words = scope.words, []
        if self.unquote and len(words) == 1 and not words[0].open:
            return words[0].text
        return scope.text[words[0].start :].strip()
