"""Turning a file's bytes into text.

Affray's own kinds of file are Unicode. Spreadsheets are often saved in a regional code page
instead, and nothing in such a file says which one, so there it is guessed and the guess is said.
"""

import json
import re
from contextlib import suppress
from pathlib import Path

from affray_rules.errors import Refusal, quoted
from affray_rules.text import listed
from affray_saves.files.disk import FileProblem

CODE_PAGES = ("windows-1252", "windows-1250", "windows-1251", "mac-roman")
"""The encodings that a guess chooses among. With a longer list, short files are misread more."""
WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*")


class BadLine(FileProblem):
    """A problem with one line of a file."""

    def __init__(self, path: Path, line: int, reason: str) -> None:
        super().__init__(path, f"line {line}: {reason}")
        self.line, self.reason = line, reason


def storable(text: str) -> str:
    """Replace lone surrogates, which stand for bytes that were not text and cannot be written."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def decode(path: Path, data: bytes) -> str:
    """Return the text of a Unicode file, or refuse it with the line that is not text."""
    try:
        return with_plain_line_ends(data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadLine(path, line, "is not readable text. Save the file as UTF-8.") from None


def decode_loosely(data: bytes) -> str:
    """Return the text of a Unicode file, with a replacement character for whatever is not text."""
    return with_plain_line_ends(data.decode(json.detect_encoding(data), "replace"))


def check_encoding_name(encoding: str) -> None:
    """Refuse a name that is not that of a text encoding."""
    try:
        b"name".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise Refusal(
            f"There is no encoding {quoted(encoding)}. Usual ones are {listed(CODE_PAGES)}."
        ) from None


def decode_foreign(path: Path, data: bytes, asked: str, warnings: list[str]) -> str:
    """Return the text of a file that another program saved, in Unicode or in a code page.

    `asked` is the encoding that the user named, if any. A guess is added to `warnings`.
    """
    try:
        text = decode(path, data)
    except BadLine:
        if json.detect_encoding(data) != "utf-8":  # It says that it is Unicode, so it is damaged.
            raise
        return _decode_as(path, data, asked or _guess_code_page(path, data, warnings))
    # One option serves both a roster and a party, and perhaps only one of them needs it.
    with suppress(BadLine):
        if asked and _decode_as(path, data, asked).removeprefix("\ufeff") != text:
            warnings.append(f"{path}: is in Unicode, so it was not read as {asked}.")
    return text


def _decode_as(path: Path, data: bytes, encoding: str) -> str:
    try:
        return storable(with_plain_line_ends(data.decode(encoding)))
    except ValueError as error:
        line = len(data[: getattr(error, "start", 0) + 1].splitlines())
        raise BadLine(path, line, f"is not {encoding} text. Try another --encoding.") from None


def _guess_code_page(path: Path, data: bytes, warnings: list[str]) -> str:
    import chardet  # It is slow to import, and few files need it.

    # Only these words tell code pages apart. Given the headings too, chardet errs twice as often.
    words = list(dict.fromkeys(WORD_BEYOND_ASCII.findall(data)))
    encoding = str(chardet.detect(b" ".join(words), include_encodings=CODE_PAGES)["encoding"])
    examples = listed(quoted(word.decode(encoding, "replace")) for word in words[:3])
    warnings.append(
        f"{path}: was read as {encoding}, which gives {examples}. If that is wrong, "
        f"save it as UTF-8 or give --encoding, such as {listed(CODE_PAGES, 'or')}."
    )
    return encoding
