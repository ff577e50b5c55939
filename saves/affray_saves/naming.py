"""Titles that the user gives, and the file names that go with them."""

import os
from contextlib import suppress
from pathlib import Path

from affray_rules import limits
from affray_rules.errors import Refusal
from affray_saves import documents, places


def checked_title(typed: str) -> str:
    if not (title := " ".join(documents.storable(typed).split())):
        raise Refusal("The title cannot be empty.")
    if len(title) > limits.TEXT:
        raise Refusal(f"The title is too long; the limit is {limits.TEXT:,} characters.")
    return title


def free_path(folder: Path, title: str, suffix: str = places.SUFFIX) -> Path:
    paths = (path.with_suffix(suffix) for path in places.names_in(folder, title))
    return next(path for path in paths if not os.path.lexists(path))


def renamed_path(path: Path, title: str) -> Path:
    """A free name beside this file; or its own, if that is as good."""
    for name in places.names_in(path.parent, title):
        if not os.path.lexists(new := name.with_suffix(path.suffix)):
            break
        with suppress(OSError):
            if new.samefile(path):
                return path
    return new
