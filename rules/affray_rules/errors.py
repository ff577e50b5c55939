"""The one family of errors that users see."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from affray_rules.text import listed


class Refusal(Exception):
    """Something cannot be done. The message says why, and nothing has changed."""


def quoted(text: object) -> str:
    """Users' text inside a message, cut short if it would drown the message."""
    shown = str(text)
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def hint(word: str, choices: Iterable[str]) -> str:
    """The sentence after "no such thing": the nearest spelling, or else the choices."""
    known = {choice.casefold(): choice for choice in choices}
    typed = word[:60].casefold()
    swapped = [choice for choice in known if sorted(choice) == sorted(typed)]
    longer = [choice for choice in known if re.match(rf"{re.escape(typed)}\W", choice)]
    if near := swapped or longer or get_close_matches(typed, known, n=1):
        return f"Did you mean {quoted(known[near[0]])}?"
    if not known:
        return "There are none."
    return f"Choose from {listed(known.values(), 'or', most=12)}."
