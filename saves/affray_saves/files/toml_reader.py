"""From bytes to TOML, however the file was saved."""

import re
from collections.abc import Iterator
from pathlib import Path

import tomli

from affray_rules import limits
from affray_rules.engine.model import Raw
from affray_rules.errors import quoted
from affray_saves.files import disk
from affray_saves.files.decoding import BadLine, decode

MOST_BYTES = 4 * disk.MEGABYTE
"""For files that people write."""

DOUBLE, SINGLE = "“”„‟", "‘’‚‛"
STRAIGHT = str.maketrans(DOUBLE + SINGLE, '"' * len(DOUBLE) + "'" * len(SINGLE))
TRIPLE_CURL = re.compile(rf"[{DOUBLE}{SINGLE}]{{3}}[ \t]*$", re.MULTILINE)
# Values that curly quotes have run into one, as in ["Axe”, “Bow"], which is good TOML.
RUN_TOGETHER = [
    re.compile(rf"[^{curls}]*+([{curls}]\s*[,\]}}].*(?<=[=,\[])\s*+[{curls}][^{curls}]*+)")
    for curls in (DOUBLE, SINGLE)
]
STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"?|'[^']*'?|#.*""")
BARE_VALUE = re.compile(r"""=\s*([^\s"\[{,}=](?:\([^()"]*\)|[^,}"(])*+)(?!")""")
ONE_OF_SEVERAL = re.compile(r"(?i)\s*\[{1,2}\s*((?:check|combatant|weapon|spell)s?)\s*\]{1,2}\s*")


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


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return not levels or any(_deeper_than(item, levels - 1) for item in inside)


def _curly(path: Path, line: int, curl: str) -> BadLine:
    straight = curl.translate(STRAIGHT)
    return BadLine(
        path, line, f"has the curly quote {curl} where TOML needs a straight {straight}."
    )


def _curl_behind(path: Path, text: str, line: int) -> BadLine | None:
    """The curly quote that causes an error on this line, if one does."""
    lines = text.split("\n")
    written = lines[line - 1]
    if found := re.match(f"""[^"'#]*?([{DOUBLE}{SINGLE}])""", written):
        return _curly(path, line, found[1])
    if curls := re.findall(f"[{DOUBLE}]", written) or re.findall(f"[{SINGLE}]", written):
        lines[line - 1] = written.translate(STRAIGHT)
        try:
            parse(path, "\n".join(lines))
        except BadLine as error:
            return _curly(path, line, curls[0]) if error.line > line else None
        return _curly(path, line, curls[0])
    if found := TRIPLE_CURL.search("\n".join(lines[:line])):
        return _curly(path, text.count("\n", 0, found.start()) + 1, found[0][0])
    return None


def _with_advice(path: Path, text: str, error: BadLine) -> BadLine:
    """With what to write instead, for the slips that TOML's own words do not explain."""
    written = STRING_OR_COMMENT.sub(
        '""', text.split("\n")[error.line - 1][:1000].partition(" #")[0]
    )
    if table := ONE_OF_SEVERAL.fullmatch(written):
        advice = f"To have several, write [[{table[1]}]] above each."
        return BadLine(path, error.line, f"{error.reason} {advice}")
    for value in BARE_VALUE.findall(written):
        try:
            parse(path, f"key = {value}")
        except BadLine:
            advice = f"Put it in quotes: {quoted(value.strip())}."
            return BadLine(path, error.line, f"{error.reason} {advice}")
    return error


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _check_curls(path: Path, text: str, document: Raw) -> None:
    """Refuse a string that a curly quote was meant to end, and that has swallowed what follows."""
    for string in _strings(document):
        if (found := TRIPLE_CURL.search(string)) and "=" in string[found.end() :]:
            raise _curly(path, line_of(text, TRIPLE_CURL.pattern), found[0][0])
        for pattern in RUN_TOGETHER:
            if found := pattern.fullmatch(string):
                raise _curly(path, line_of(text, re.escape(found[1][:40])), found[1][0])


def parse_written(path: Path, text: str) -> Raw:
    try:
        document = parse(path, text)
    except BadLine as error:
        raise _curl_behind(path, text, error.line) or _with_advice(path, text, error) from None
    if _deeper_than(document, limits.NESTING):
        raise _too_deep(path, text)
    _check_curls(path, text, document)
    return document


def read_text(path: Path) -> str:
    return decode(path, disk.read(path, MOST_BYTES))


def read_document(path: Path) -> Raw:
    return parse_written(path, read_text(path))
