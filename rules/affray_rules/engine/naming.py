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
