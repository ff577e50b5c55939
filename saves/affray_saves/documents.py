"""From bytes to TOML, however the file was saved."""

import codecs
import re
from pathlib import Path
from typing import Any

import tomli

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.errors import quoted
from affray_saves import disk
from affray_saves.disk import FileProblem

MOST_BYTES = 4 * disk.MEGABYTE
"""For files that people write."""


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


def parse(path: Path, text: str) -> Raw:
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        there = text[error.pos : error.pos + 24].partition("\n")[0]
        at = f"at {quoted(there)}" if there else "at the end of the line"
        at = "at a no-break space" if there.startswith("\xa0") else at
        raise BadLine(path, error.lineno, f"{error.msg}, {at} (column {error.colno}).") from None
    except RecursionError:
        raise _too_deep(path, text) from None
    except ValueError:
        raise BadLine(path, line_of(text, "[0-9_]{99}"), "a number is far too long.") from None


def _too_deep(path: Path, text: str) -> BadLine:
    line = line_of(text, rf"([\[{{.][^\[\]{{}}.]{{0,40}}){{{limits.NESTING}}}")
    return BadLine(path, line, f"is nested too deeply; the limit is {limits.NESTING} levels.")


def line_of(text: str, pattern: str) -> int:
    found = re.search(pattern, text, re.IGNORECASE | re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def _deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper_than(item, levels - 1) for item in inside)


def parse_written(path: Path, text: str) -> Raw:
    document = parse(path, text)
    if _deeper_than(document, limits.NESTING):
        raise _too_deep(path, text)
    return document


def read_text(path: Path) -> str:
    return decode(path, disk.read(path, MOST_BYTES))


def read_document(path: Path) -> Raw:
    return parse_written(path, read_text(path))


def storable(text: str) -> str:
    """Bytes that were not text arrive as lone surrogates, which no file can hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
