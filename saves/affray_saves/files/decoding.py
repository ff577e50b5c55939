"""Turning a file's bytes into text."""

import codecs
import re
from pathlib import Path

from affray_saves.files.disk import FileProblem


class BadLine(FileProblem):
    def __init__(self, path: Path, line: int, reason: str) -> None:
        super().__init__(path, f"line {line}: {reason}")
        self.line, self.reason = line, reason


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(data) > 1 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8-sig"


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(path: Path, data: bytes) -> str:
    try:
        return with_plain_line_ends(data.decode(encoding_of(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadLine(path, line, "is not readable text. Save the file as UTF-8.") from None


def decode_loosely(data: bytes) -> str:
    """Whatever is not text becomes a replacement character."""
    return with_plain_line_ends(data.decode(encoding_of(data), "replace"))


def storable(text: str) -> str:
    """Bytes that were not text arrive as lone surrogates, which no file can hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
