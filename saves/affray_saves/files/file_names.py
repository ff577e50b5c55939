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


def checked_title(typed: str) -> str:
    if not (title := " ".join(decoding.storable(typed).split())):
        raise Refusal("The title cannot be empty.")
    if len(title) > limits.TEXT:
        raise Refusal(f"The title is too long; the limit is {limits.TEXT:,} characters.")
    return title


def free_path(folder: Path, title: str, suffix: str = places.SUFFIX) -> Path:
    paths = (path.with_suffix(suffix) for path in names_in(folder, title))
    return next(path for path in paths if not os.path.lexists(path))


def renamed_path(path: Path, title: str) -> Path:
    """A free name beside this file; or its own, if that is as good."""
    for name in names_in(path.parent, title):
        if not os.path.lexists(new := name.with_suffix(path.suffix)):
            break
        with suppress(OSError):
            if new.samefile(path):
                return path
    return new


FILE_ENDINGS = {
    *(".toml", ".tml", ".record", ".bak", ".save", ".sav", ".fight", ".affray"),
    *(".csv", ".tsv", ".txt", ".json", ".md", ".markdown", ".yaml", ".yml", ".xlsx", ".xml"),
}
"""A word that ends in one of these is a file's name. Any other dot is part of a title."""
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")  # No file has these names on Windows.


def slug(title: str) -> str:
    """Letters and digits only, so that a title cannot choose a folder."""
    name = "-".join(re.findall(r"[^\W_]+", folded(title)))[:48].strip("-") or "untitled"
    return f"{name}-1" if RESERVED.fullmatch(name) else name


def names_in(folder: Path, title: str) -> Iterator[Path]:
    """`ambush.toml`, `ambush-2.toml` and so on."""
    for number in count(1):
        yield folder / f"{slug(title)}{f'-{number}' if number > 1 else ''}{SUFFIX}"


def is_same_name(one: str, other: str) -> bool:
    """Say whether two names differ only in case, spacing and punctuation.

    Their slugs cannot tell: those drop vowel signs, the signs of `C++` and `C#`, and long endings.
    """
    return _telling_words(one) == _telling_words(other)


def _telling_words(name: str) -> list[str]:
    def tells(character: str) -> bool:
        is_punctuation_or_space = unicodedata.category(character)[0] in "PZC"
        return character in "#&@%*" or not is_punctuation_or_space

    return "".join(each if tells(each) else " " for each in folded(name)).split()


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
