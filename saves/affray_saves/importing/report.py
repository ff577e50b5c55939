"""What the user is told about an import: all of it, or as much as fits on one screen."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from textwrap import shorten, wrap

from affray_rules.text import counted, listed

SCREEN_WIDTH = 76
SCREEN_ROWS = 18
"""This leaves room for the command and the prompt, or for a header and a footer."""
NAMES_BEFORE_THE_COUNT = 3
MOST_HEADINGS_NAMED = 100
MOST_KINDS_OF_SKIP = 4
LONGEST_SUMMARY = 225
LOSS = "It lacks, or no longer plays in full:"
ATTACK_ADVICE = "An attack can be as short as: Bite +4 to hit, 1d6+2 piercing"
NO_BLOCK_ADVICE = "One needs its AC, and its hit points or hit dice."


def list_first_few(names: list[str], most: int = NAMES_BEFORE_THE_COUNT) -> str:
    """List these names, or if there are many, list the first few and count the rest."""
    left_over = len(names) - most
    if left_over <= 1:
        return listed(names, most=most + 1)
    return f"{', '.join(names[:most])} and {left_over:,} more"


def _rows_in(lines: Iterable[str]) -> int:
    return sum(len(wrap(line[: SCREEN_WIDTH * SCREEN_ROWS * 2], SCREEN_WIDTH)) for line in lines)


@dataclass
class ImportReport:
    """All that there is to say, gathered as the import goes on. Monsters go by their names."""

    read: list[str] = field(default_factory=list)  # Such as "3 spreadsheet rows".
    remarks: list[str] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)  # Each place, and why.
    with_no_block: list[str] = field(default_factory=list)  # Notes.
    other_files: list[str] = field(default_factory=list)
    pointers: list[str] = field(default_factory=list)  # Blocks that only name a known monster.
    with_no_attack: list[str] = field(default_factory=list)
    unplayed: dict[str, list[str]] = field(default_factory=dict)  # The abilities of each.
    laid_over: dict[str, str] = field(default_factory=dict)  # Each with the place that did it.
    losses: dict[str, list[str]] = field(default_factory=dict)  # What the replaced one played.
    replaced: dict[str, str] = field(default_factory=dict)  # A sentence for each.
    kept: dict[str, None] = field(default_factory=dict)  # The headings kept as text, in order.
    guesses: dict[str, list[str]] = field(default_factory=dict)  # Each with whom it is about.

    def skip(self, place: str, reason: str) -> None:
        """Note an entry or a file that is left out."""
        self.skipped.append((place, reason))

    def in_full(self) -> list[str]:
        """Return the whole report, with every name in it."""
        return list(self._details())

    def for_one_screen(self, opening: list[str], closing: str) -> list[str]:
        """Return the report between these lines. If it is long, what matters most is summed up.

        `closing` says how to see the rest, and is left out if there is no more to see.
        """
        whole = [*opening, *self._details()]
        if len(whole) <= SCREEN_ROWS and _rows_in(whole) <= SCREEN_ROWS:
            return whole
        lines = list(opening)
        for summary in self._summaries():
            summary = shorten(summary, LONGEST_SUMMARY, placeholder="…")
            if _rows_in([*lines, summary, closing]) <= SCREEN_ROWS:
                lines.append(summary)
        return [*lines, closing]

    def _details(self) -> Iterator[str]:
        def everyone(names: Iterable[str]) -> str:
            names = list(names)
            return listed(names, most=len(names))

        if self.read:
            yield f"Read {listed(self.read)}."
        yield from dict.fromkeys(self.remarks)
        yield from (f"Skipped {place}: {reason}" for place, reason in self.skipped)
        if self.with_no_attack:
            yield f"No attack was read for {everyone(self.with_no_attack)}. {ATTACK_ADVICE}"
        for name, sentence in self.replaced.items():
            if place := self.laid_over.get(name):
                sentence += f" Whatever the import does not give stays as it was. It is in {place}."
            if lost := self.losses.get(name):
                sentence += f" {LOSS} {everyone(lost)}."
            yield sentence
        for name, abilities in self.unplayed.items():
            yield f"{name}: not all played: {everyone(abilities)}."
        yield from (f"{everyone(names)}: {guess}" for guess, names in self.guesses.items())
        if self.kept:
            yield f"Kept as text: {listed(self.kept, most=MOST_HEADINGS_NAMED)}."
        if self.pointers:
            names = everyone(dict.fromkeys(self.pointers))
            yield f"Only named, and already in the library: {names}."
        if self.with_no_block:
            yield f"No stat block is in {everyone(self.with_no_block)}. {NO_BLOCK_ADVICE}"
        if self.other_files:
            yield f"Other kinds of file were not read: {everyone(self.other_files)}."

    def _summaries(self) -> Iterator[str]:
        """Yield a sentence or two for each kind of thing to say, the most pressing first."""
        yield from list(dict.fromkeys(self.remarks))[:2]
        if self.with_no_attack:
            yield f"No attack: {list_first_few(self.with_no_attack)}. Edit them in the Library."
        if self.losses:
            examples = [f"{name} ({lost[0]})" for name, lost in self.losses.items()]
            yield f"Now playing less than the entry replaced: {list_first_few(examples, 2)}."
        if self.laid_over:
            examples = [f"{name} ({place})" for name, place in self.laid_over.items()]
            yield f"Some of the library's figures are changed for {list_first_few(examples, 2)}."
        if self.guesses:
            guessed_at = sorted({name for names in self.guesses.values() for name in names})
            yield f"Guesses are on the sheets of {list_first_few(guessed_at, 2)}."
        yield from self.sum_up_skips()
        if self.unplayed:
            examples = [f"{name} ({names[0]})" for name, names in self.unplayed.items()]
            yield f"Not all played, as their sheets mark: {list_first_few(examples, 2)}."
        if self.with_no_block:
            yield f"Passed over, with no stat block: {list_first_few(self.with_no_block, 2)}."
        if others := sorted(self.replaced.keys() - {*self.laid_over, *self.losses}):
            yield f"Used instead of the library's of the same name: {list_first_few(others)}."
        if self.pointers:
            yield f"{counted(len(self.pointers), 'block')} only named what the library already has."
        if self.other_files:
            yield f"Other kinds of file were not read: {list_first_few(self.other_files, 2)}."

    def sum_up_skips(self) -> Iterator[str]:
        """Yield a sentence for each of the commonest reasons for a skip, and count the others."""
        by_kind: dict[str, list[tuple[str, str]]] = {}
        for place, reason in self.skipped:
            by_kind.setdefault(re.sub(r'"[^"]*"|\d+', "", reason)[:30], []).append((place, reason))
        groups = sorted(by_kind.values(), key=len, reverse=True)
        for (place, reason), *others in groups[:MOST_KINDS_OF_SKIP]:
            alike = list_first_few([other for other, _ in others], 2)
            yield f"Skipped {place}: {reason}" + (f" Likewise {alike}." if others else "")
        if rest := [place for group in groups[MOST_KINDS_OF_SKIP:] for place, _ in group]:
            yield f"Skipped for other reasons: {list_first_few(rest, 2)}."
