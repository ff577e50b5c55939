"""Titles that the user gives, and the file names that go with them."""

import os
import re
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


RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")  # No file has these names on Windows.


def slug(title: str) -> str:
    """Letters and digits only, so that a title cannot choose a folder."""
    name = "-".join(re.findall(r"[^\W_]+", folded(title)))[:48].strip("-") or "untitled"
    return f"{name}-1" if RESERVED.fullmatch(name) else name


def names_in(folder: Path, title: str) -> Iterator[Path]:
    """`ambush.toml`, `ambush-2.toml` and so on."""
    for number in count(1):
        yield folder / f"{slug(title)}{f'-{number}' if number > 1 else ''}{SUFFIX}"


def locate(given: str, folder: Path) -> Path:
    """A path as it is; or a bare name, in its usual folder."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (an unknown ~user stays as it is)
    if re.fullmatch(r"\.[A-Za-z]{2,8}", path.suffix) or path.name != given or is_file(path):
        return path
    exact = folder / f"{given}{SUFFIX}"
    return exact if is_file(exact) else folder / f"{slug(given)}{SUFFIX}"
