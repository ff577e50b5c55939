"""The one family of errors that users see."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from affray_rules.text import listed

LONGEST_QUOTE = 60


class Refusal(Exception):
    """Something cannot be done. The message says why, and nothing has changed."""


def shorten(text: str) -> str:
    """Cut text that is too long for a message, and end it with dots."""
    if len(text) <= LONGEST_QUOTE:
        return text
    return text[: LONGEST_QUOTE - len("...")] + "..."


def quoted(text: object) -> str:
    """Put a user's text in quotes for a message, cut short if it would drown the message."""
    return f'"{shorten(str(text))}"'


def hint(word: str, choices: Iterable[str]) -> str:
    """Return the sentence that follows "no such thing": the nearest spelling, or the choices."""
    known = {choice.casefold(): choice for choice in choices}
    if not known:
        return "There are none."
    typed = word[:LONGEST_QUOTE].casefold()
    same_letters = [choice for choice in known if sorted(choice) == sorted(typed)]
    with_more_words = [choice for choice in known if re.match(rf"{re.escape(typed)}\W", choice)]
    near = same_letters + with_more_words
    if not near:
        near = get_close_matches(typed, known, n=1)
    if near:
        return f"Did you mean {quoted(known[near[0]])}?"
    return f"Choose from {listed(known.values(), 'or', most=12)}."
