"""Editing a file that someone may have written by hand, and keeping their comments."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

from affray_rules.engine.model import Raw
from affray_saves import disk, documents
from affray_saves.disk import FileProblem

STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\\n])*"|\'[^\'\n]*\'|(#[^\n]*)',
    re.DOTALL,
)


class Rewritten(NamedTuple):
    data: bytes
    document: Raw  # What the new text says, for checking before it is written.
    warnings: list[str]


def _comments(text: str) -> list[str]:
    return [found[1].strip() for found in STRING_OR_COMMENT.finditer(text) if found[1]]


def rewritten(path: Path, edit: Callable[[tomlkit.TOMLDocument], object]) -> Rewritten:
    """The file with an edit made, or a new one if there is none. Nothing is written."""
    data = disk.read(path, documents.MOST_BYTES) if path.exists() else b""
    text = documents.decode(path, data)
    documents.parse_written(path, text)
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise FileProblem(path, f"cannot be edited here, and is left as it is: {error}") from None
    edit(document)
    new = tomlkit.dumps(document)
    kept = _comments(new)
    warnings = [
        f"{path.name} loses this comment: {each}" for each in _comments(text) if each not in kept
    ]
    ends = "\r\n" if b"\r" in data else "\n"
    return Rewritten(new.replace("\n", ends).encode(), documents.parse(path, new), warnings)
