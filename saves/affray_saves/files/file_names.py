"""Titles that the user gives, and the file names that go with them."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from affray_rules import limits
from affray_rules.errors import Refusal
from affray_rules.words import folded
from affray_saves.files import decoding, places
from affray_saves.files.places import SUFFIX, is_file

FILE_ENDINGS = {
    *(".toml", ".tml", ".record", ".bak", ".save", ".sav", ".fight", ".affray"),
    *(".csv", ".tsv", ".txt", ".json", ".md", ".markdown", ".yaml", ".yml", ".xlsx", ".xml"),
}
"""A word that ends in one of these is a file's name. Any other dot is part of a title."""
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")  # No file has these names on Windows.
LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")
LONGEST_SLUG = 48


def checked_title(typed: str) -> str:
    """Return a title with its spacing tidied, or refuse one that is empty or too long."""
    if not (title := " ".join(decoding.storable(typed).split())):
        raise Refusal("The title cannot be empty.")
    if len(title) > limits.TEXT:
        raise Refusal(f"The title is too long; the limit is {limits.TEXT:,} characters.")
    return title


def free_path(folder: Path, title: str, suffix: str = places.SUFFIX) -> Path:
    """Return the first path for this title in the folder that no file has taken."""
    paths = (path.with_suffix(suffix) for path in names_in(folder, title))
    return next(path for path in paths if not os.path.lexists(path))


def renamed_path(path: Path, title: str) -> Path:
    """Return the path that a file should have under a new title, in the same folder.

    That is the first free name for the title, unless the file's own name comes before it.
    """
    for name in names_in(path.parent, title):
        new = name.with_suffix(path.suffix)
        if not os.path.lexists(new):
            break
        with suppress(OSError):
            if new.samefile(path):
                return path
    return new


def slug(title: str) -> str:
    """Return a title as a file's name, such as `goblin-ambush`.

    Only its letters and digits are kept, so that a title cannot choose a folder.
    """
    words = LETTERS_AND_DIGITS.findall(folded(title))
    name = "-".join(words)[:LONGEST_SLUG].strip("-") or "untitled"
    return f"{name}-1" if RESERVED.fullmatch(name) else name


def names_in(folder: Path, title: str) -> Iterator[Path]:
    """Yield paths for a title without end: `ambush.toml`, `ambush-2.toml` and so on."""
    name = slug(title)
    yield folder / f"{name}{SUFFIX}"
    for number in count(2):
        yield folder / f"{name}-{number}{SUFFIX}"


def is_same_name(one: str, other: str) -> bool:
    """Say whether two names differ only in case, spacing and punctuation.

    Their slugs cannot tell: those drop vowel signs, the signs of `C++` and `C#`, and long endings.
    """
    return _significant_words(one) == _significant_words(other)


def _significant_words(name: str) -> list[str]:
    """Return the words of a name, without the case and punctuation that make no difference."""

    def is_significant(character: str) -> bool:
        is_punctuation_or_space = unicodedata.category(character)[0] in "PZC"
        return character in "#&@%*" or not is_punctuation_or_space

    return "".join(char if is_significant(char) else " " for char in folded(name)).split()


def as_path(given: str) -> Path | None:
    """Return the path that was typed, or None if it is a bare name such as `Cave` or `St.Ives`."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (an unknown ~user stays as it is)
    if path.suffix.lower() in FILE_ENDINGS or path.name != given or is_file(path):
        return path
    return None


def locate(given: str, folder: Path) -> Path:
    """Return a path as it was typed, or the file in this folder that a bare name stands for."""
    if path := as_path(given):
        return path
    exact = folder / f"{given}{SUFFIX}"
    return exact if is_file(exact) else folder / f"{slug(given)}{SUFFIX}"
