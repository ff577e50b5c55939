"""The pieces of news that events give the players, of which `readers/players/` makes sentences.

People are named by their tags. An event that gives no news tells the players nothing.
"""

import re
from typing import NamedTuple

STATE_OF_BEING = re.compile(
    r"[a-z -]*(ed|ing|en|ible|ous|less|prone|asleep|afraid|blind|deaf|sick|weak)"
)
"""Matches the name of a condition that someone can be said to be, such as "prone"."""


class Action(NamedTuple):
    """Someone began something other than an attack. It opens a sentence."""

    who: str
    words: str  # Such as "casts Bless on". The names of any targets follow them.
    targets: tuple[str, ...] = ()
    means: str = ""  # The name of the spell or the ability, which is not told unless in `words`.


class Swing(NamedTuple):
    """Someone began an attack. It opens a sentence, unless it is part of their spell."""

    who: str
    target: str
    means: str = ""  # The name of the weapon or the spell. Only a player character's is told.
    is_an_answer: bool = False  # They strike back, in the sentence of the one who attacks them.


class Cause(NamedTuple):
    """Something set off what follows. Its words open a sentence, if any of that can be told."""

    words: str = ""


class Total(NamedTuple):
    """A player character's roll to succeed at something. It is told with what comes of it."""

    who: str
    words: str  # Such as "16" or "4 successes".


class Miss(NamedTuple):
    """An attack missed."""

    who: str
    target: str


class Blow(NamedTuple):
    """An attack, a spell or the GM's word dealt some damage to `who`."""

    who: str
    by: str
    wounds: int  # What got through. Of a foe, the players learn only whether any did.
    is_aimed: bool
    is_critical: bool
    could_harm: bool  # Some hits, such as a web's, have no damage to deal.
    dealt: int | None = None  # What it came to before any defence, if its dealer can add that up.
    types: tuple[str, ...] = ()


class Wound(NamedTuple):
    """Someone lost health. It goes untold if a `Blow` has just told of it."""

    who: str
    amount: int


class Outcome(NamedTuple):
    """Something became of someone, or they did something in answer."""

    who: str
    words: str  # They follow the name, as "is poisoned" does.
    is_rolled: bool = False  # Their last `Total` decided it, and is told with it.
    is_for_the_attacker: bool = False  # It is told only if a player character aimed at them.
    means: str = ""  # The name of an ability that they used.
    condition: str = ""  # The name of one that they gained. It goes untold if it is the `means`.


class Aside(NamedTuple):
    """A whole sentence that is about nobody."""

    words: str


News = Action | Swing | Cause | Total | Miss | Blow | Wound | Outcome | Aside


def gaining(condition: str) -> str:
    """Return the words for gaining a condition, such as "is prone" or "gains Bless"."""
    return f"is {condition}" if STATE_OF_BEING.fullmatch(condition) else f"gains {condition}"


def losing(condition: str) -> str:
    """Return the words for losing a condition, such as "is no longer prone" or "loses Bless"."""
    is_a_state = STATE_OF_BEING.fullmatch(condition)
    return f"is no longer {condition}" if is_a_state else f"loses {condition}"
