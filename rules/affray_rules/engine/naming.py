"""The tags that combatants are known by, and the numbered names of copies, as in Goblin 2."""

import re
from collections.abc import Iterable
from string import ascii_lowercase

NUMBERED = re.compile(r"(.+) ([0-9]{1,6})", re.DOTALL)
"""Matches a name that ends in a number. Its groups are the kind and the number."""


def tag_for(number: int) -> str:
    """Return the tag with this number, counting from 0: a to z, then aa, ab and so on."""
    laps, letter = divmod(number, len(ascii_lowercase))
    prefix = tag_for(laps - 1) if laps else ""
    return prefix + ascii_lowercase[letter]


def word_of_tags(tags: Iterable[str]) -> str:
    """Return the word by which a command names these tags, such as `@a,@c`."""
    return ",".join(f"@{tag}" for tag in tags)


def kind_of(name: str) -> str:
    """Return a name without its number, which is what Goblin 1 and Goblin 2 have in common."""
    found = NUMBERED.fullmatch(name)
    return found[1] if found else name


def number_of(name: str) -> int:
    """Return the number at the end of a copy's name. A name with no number is the first copy."""
    found = NUMBERED.fullmatch(name)
    return int(found[2]) if found else 1


def names_for_players(new: list[str], seen: list[str], hidden: list[str]) -> list[str]:
    """Return what the players call the `new` copies of one kind, as those come into sight.

    `new` is in order of number, `seen` is what the players call those they know of, and `hidden`
    names the rest. The GM's names are kept, unless those would leave a gap where a hidden copy is,
    or repeat a number that the players know.
    """
    numbers = [number_of(name) for name in (*seen, *new, *hidden)]
    if max(numbers) > 2 * len(numbers):
        return new  # Numbers so high were picked by hand, and say nothing of how many there are.
    seen_numbers = set(map(number_of, seen))
    if not hidden and seen_numbers.isdisjoint(map(number_of, new)):
        return new
    kind = kind_of(new[0])
    if len(new) == 1 and not seen:
        return [kind]
    last = max(seen_numbers, default=0)
    return [f"{kind} {last + place}" for place in range(1, len(new) + 1)]
