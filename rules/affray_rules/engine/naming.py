"""Tags, and the numbered names of copies."""

import re
from string import ascii_lowercase

NUMBERED = re.compile(r"(.+) ([0-9]{1,6})", re.DOTALL)


def tag_for(number: int) -> str:
    """a to z, then aa, ab and so on."""
    more, letter = divmod(number, 26)
    return (tag_for(more - 1) if more else "") + ascii_lowercase[letter]


def kind_of(name: str) -> str:
    """What Goblin 1 and Goblin 2 have in common."""
    return found[1] if (found := NUMBERED.fullmatch(name)) else name


def number_of(name: str) -> int:
    """Which copy it is. A name with no number is the first."""
    return int(found[2]) if (found := NUMBERED.fullmatch(name)) else 1


def names_seen(new: list[str], seen: list[str], hidden: list[str]) -> list[str]:
    """What the players call copies of one kind that come into sight, in order of their numbers.

    They are the GM's names, unless those would leave a gap where a hidden copy is.
    """
    numbers = [number_of(name) for name in (*seen, *new, *hidden)]
    hand_picked = max(numbers) > 2 * len(numbers)
    if hand_picked or not (hidden or set(map(number_of, new)) & set(map(number_of, seen))):
        return new
    kind, last = kind_of(new[0]), max(map(number_of, seen), default=0)
    if len(new) == 1 and not seen:
        return [kind]
    return [f"{kind} {last + place}" for place in range(1, len(new) + 1)]
