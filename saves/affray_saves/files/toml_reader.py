"""Reading TOML, and explaining the slips that people make in writing it."""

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
"""The size limit for files that people write."""
LONGEST_EXCERPT = 24
LONGEST_LINE_FOR_ADVICE = 1000
NO_BREAK_SPACE = "\xa0"

VERY_LONG_NUMBER = "[0-9_]{99}"
DEEP_NESTING = rf"([\[{{.][^\[\]{{}}.]{{0,40}}){{{limits.NESTING}}}"
"""As many opening brackets or dots as the limit allows, with none closed between them."""

# A curl is a curly quote, which word processors put in place of a straight one.
DOUBLE_CURLS, SINGLE_CURLS = "“”„‟", "‘’‚‛"
ALL_CURLS = DOUBLE_CURLS + SINGLE_CURLS
STRAIGHT = str.maketrans(ALL_CURLS, '"' * len(DOUBLE_CURLS) + "'" * len(SINGLE_CURLS))
OPENING_CURL = re.compile(f"""[^"'#]*?([{ALL_CURLS}])""")
"""A curl that comes before any straight quote or comment on its line."""
TRIPLE_CURL = re.compile(rf"[{ALL_CURLS}]{{3}}[ \t]*$", re.MULTILINE)
"""Three curls at the end of a line, which were meant to close a string of several lines."""
RUN_TOGETHER = [
    re.compile(rf"[^{curls}]*+([{curls}]\s*[,\]}}].*(?<=[=,\[])\s*+[{curls}][^{curls}]*+)")
    for curls in (DOUBLE_CURLS, SINGLE_CURLS)
]
"""Values that curls have run into one string, as in ["Axe”, “Bow"], which is good TOML."""

STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"?|'[^']*'?|#.*""")
"""A string within one line, even one that is never closed, or a comment."""
BARE_VALUE = re.compile(r"""=\s*([^\s"\[{,}=](?:\([^()"]*\)|[^,}"(])*+)(?!")""")
"""A value after an equals sign that does not begin with a quote or a bracket."""
ONE_OF_SEVERAL = re.compile(r"(?i)\s*\[{1,2}\s*((?:check|combatant|weapon|spell)s?)\s*\]{1,2}\s*")
"""The heading of a kind of table that a file can have many of, such as [weapon]."""


def read_text(path: Path) -> str:
    return decode(path, disk.read(path, MOST_BYTES))


def read_document(path: Path) -> Raw:
    """Return what a TOML file that a person wrote says."""
    return parse_written(path, read_text(path))


def parse_written(path: Path, text: str) -> Raw:
    """Parse TOML that a person wrote, with more checks and better advice than `parse` gives."""
    try:
        document = parse(path, text)
    except BadLine as error:
        raise _blame_a_curl(path, text, error.line) or _with_advice(path, text, error) from None
    if _is_deeper_than(document, limits.NESTING):
        raise _nesting_error(path, text)
    _check_curls(path, text, document)
    return document


def parse(path: Path, text: str) -> Raw:
    """Parse TOML, or refuse it with the line at fault. `path` is only for naming it."""
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        where = _describe_position(text, error.pos)
        raise BadLine(path, error.lineno, f"{error.msg}, {where} (column {error.colno}).") from None
    except RecursionError:
        raise _nesting_error(path, text) from None
    except ValueError:
        raise BadLine(path, line_of(text, VERY_LONG_NUMBER), "a number is far too long.") from None


def line_of(text: str, pattern: str) -> int:
    """Return the number of the first line where a pattern matches in any case, or else 1."""
    found = re.search(pattern, text, re.IGNORECASE | re.MULTILINE)
    return line_at(text, found.start()) if found else 1


def line_at(text: str, position: int) -> int:
    """Return the number of the line that holds this position in the text."""
    return text.count("\n", 0, position) + 1


def _describe_position(text: str, position: int) -> str:
    excerpt = text[position : position + LONGEST_EXCERPT].partition("\n")[0]
    if not excerpt:
        return "at the end of the line"
    if excerpt.startswith(NO_BREAK_SPACE):
        return "at a no-break space"
    return f"at {quoted(excerpt)}"


def _with_advice(path: Path, text: str, error: BadLine) -> BadLine:
    """Return the error with what to write instead, for slips that TOML's words do not explain."""
    line = text.split("\n")[error.line - 1][:LONGEST_LINE_FOR_ADVICE]
    with_strings_emptied = STRING_OR_COMMENT.sub('""', line.partition(" #")[0])
    if table := ONE_OF_SEVERAL.fullmatch(with_strings_emptied):
        advice = f"To have several, write [[{table[1]}]] above each."
        return BadLine(path, error.line, f"{error.reason} {advice}")
    for value in BARE_VALUE.findall(with_strings_emptied):
        try:
            parse(path, f"key = {value}")
        except BadLine:
            advice = f"Put it in quotes: {quoted(value.strip())}."
            return BadLine(path, error.line, f"{error.reason} {advice}")
    return error


# Nesting.


def _is_deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper_than(item, levels - 1) for item in inside)


def _nesting_error(path: Path, text: str) -> BadLine:
    line = line_of(text, DEEP_NESTING)
    return BadLine(path, line, f"is nested too deeply; the limit is {limits.NESTING} levels.")


# Curly quotes.


def _curl_error(path: Path, line: int, curl: str) -> BadLine:
    straight = curl.translate(STRAIGHT)
    return BadLine(
        path, line, f"has the curly quote {curl} where TOML needs a straight {straight}."
    )


def _blame_a_curl(path: Path, text: str, line: int) -> BadLine | None:
    """Return an error that names the curly quote behind a failure on this line, if one is."""
    lines = text.split("\n")
    faulty = lines[line - 1]
    if found := OPENING_CURL.match(faulty):
        return _curl_error(path, line, found[1])
    curls = re.findall(f"[{DOUBLE_CURLS}]", faulty) or re.findall(f"[{SINGLE_CURLS}]", faulty)
    if curls:
        # They are to blame only if straightening them gets the parser past this line.
        lines[line - 1] = faulty.translate(STRAIGHT)
        try:
            parse(path, "\n".join(lines))
        except BadLine as error:
            if error.line <= line:
                return None
        return _curl_error(path, line, curls[0])
    if found := TRIPLE_CURL.search("\n".join(lines[:line])):
        return _curl_error(path, line_at(text, found.start()), text[found.start()])
    return None


def _check_curls(path: Path, text: str, document: Raw) -> None:
    """Refuse a string that a curly quote was meant to end, and that has swallowed what follows."""
    for string in _strings_in(document):
        found = TRIPLE_CURL.search(string)
        if found and "=" in string[found.end() :]:
            raise _curl_error(path, line_of(text, TRIPLE_CURL.pattern), string[found.start()])
        for pattern in RUN_TOGETHER:
            if found := pattern.fullmatch(string):
                from_the_curl_on = found[1]
                line = line_of(text, re.escape(from_the_curl_on[:40]))
                raise _curl_error(path, line, from_the_curl_on[0])


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        inside = value.values() if isinstance(value, dict) else value
        for item in inside:
            yield from _strings_in(item)
