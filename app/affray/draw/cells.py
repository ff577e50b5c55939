"""Measuring, cutting and wrapping lines. All text on the screen passes through `harmless`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from affray_rules.text import Line, Span, line

Picture = list[Line]
"""Rows of text, from the top down."""

# Control characters, and those that would turn the rest of the line around.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STAND_INS = {"\n": "↵", "\t": " "}

_SPACES_OR_WORD = re.compile(r" +|[^ ]+")
_NARROWEST_TO_WRAP = 8
_SHORTEST_STEM = 3  # The least that `fit_name` leaves in front of a number, ellipsis included.
_ITEM_GAP = 2  # The spaces between two items that `flow` puts on one row.


def harmless(text: str) -> str:
    """Return the text with a stand-in for each character that could upset a terminal."""
    if text.isprintable():
        return text
    return _HARMFUL.sub(lambda found: _STAND_INS.get(found[0], "�"), text)


@lru_cache(maxsize=8192)
def _measure(text: str) -> tuple[str, int]:
    """Return the text made harmless, and its width in cells."""
    text = harmless(text)
    width = len(text) if text.isascii() else cell_len(text)
    return text, width


def width_of(spans: Line) -> int:
    """Return how many cells a line takes up."""
    return sum([_measure(span.text)[1] for span in spans])


def gap(width: int, tone: str = "") -> Line:
    """Return a line of this many spaces, which is empty if the width is 0 or less."""
    return (Span(" " * width, tone),) if width > 0 else ()


@lru_cache(maxsize=4096)
def fit(spans: Line, width: int, ellipsis: str = "…") -> Line:
    """Make a line exactly this wide, by padding it or by cutting it short with an ellipsis."""
    if width <= 0:
        return ()
    room = width
    if width_of(spans) > width:
        room -= len(ellipsis)
    fitted: list[Span] = []
    for span in spans:
        text, size = _measure(span.text)
        if size > room:
            return (*fitted, Span(set_cell_size(text, room) + ellipsis, span.tone))
        fitted.append(span if text is span.text else Span(text, span.tone))
        room -= size
    return (*fitted, *gap(room))


def fit_name(name: Span, width: int) -> Line:
    """Make a name exactly this wide, keeping the number of a copy such as `Goblin 12`.

    The number is what tells copies apart, so the cut is made in front of it.
    """
    stem, _, number = name.text.rpartition(" ")
    is_a_copy = number.isdigit() and ", " not in stem  # A comma makes it a list of names.
    stem_width = width - len(number)
    if not is_a_copy or stem_width < _SHORTEST_STEM or width_of((name,)) <= width:
        return fit((name,), width)
    return (*fit((Span(f"{stem} ", name.tone),), stem_width), Span(number, name.tone))


def right_aligned(spans: Line, width: int) -> Line:
    """Make a line exactly this wide, with any padding on its left."""
    return fit((*gap(width - width_of(spans)), *spans), width)


def centred(spans: Line, width: int) -> Line:
    """Make a line exactly this wide, with any padding shared between its ends."""
    return fit((*gap((width - width_of(spans)) // 2), *spans), width)


def spread_out(left: Line, end: Line, width: int) -> Line:
    """Put one line at each end of a row. If both do not fit, the left one is cut short."""
    size = min(width_of(end), width)
    return (*fit(left, width - size), *fit(end, size))


def right_of(spans: Line, column: int) -> Line:
    """Return the part of a line that is left when its first `column` cells are cut off."""
    for place, span in enumerate(spans):
        text, size = _measure(span.text)
        if size > column:
            rest = text[len(set_cell_size(text, column).rstrip(" ")) :]
            while cell_len(rest) > size - column:
                rest = rest[1:]  # Spaces, or a wide letter that the column cuts in two.
            padding = gap(size - column - cell_len(rest))
            return line(padding, Span(rest, span.tone), spans[place + 1 :])
        column -= size
    return ()


def add_tone(spans: Line, tone: str) -> Line:
    """Add a tone to every span of a line, on top of those that it has."""
    return tuple(Span(span.text, f"{span.tone} {tone}") for span in spans)


@lru_cache(maxsize=2048)
def wrap(spans: Line, width: int, indent: int = 2) -> tuple[Line, ...]:
    """Break a line into rows that fit. Later rows hang `indent` further in than the first."""
    if width_of(spans) <= width or width < _NARROWEST_TO_WRAP:
        return (spans,)
    first_indent = len(spans[0].text) - len(spans[0].text.lstrip(" "))
    hang = min(first_indent + indent, width // 3)
    rows: list[list[Span]] = [[]]
    used = 0
    for word in _split_words(spans, width - hang):
        if used + width_of(word) > width:
            rows.append([*gap(hang)])
            used = hang
            start = word[0]
            word = (Span(start.text.lstrip(" "), start.tone), *word[1:])
        rows[-1] += word
        used += width_of(word)
    return tuple(_merge_spans(row) for row in rows)


def _split_words(spans: Line, longest: int) -> list[Line]:
    """Split a line into words no wider than `longest`, each with the spaces before it.

    Spaces with the tone `tied` stay inside a word, if it then still fits.
    """
    words: list[Line] = []
    last_word = ""
    for span in spans:
        for run in _SPACES_OR_WORD.findall(harmless(span.text)):
            pieces = chop_cells(run, longest - 1) if cell_len(run) >= longest else [run]
            for piece in pieces:
                is_a_break = piece[0] == " " and bool(last_word.strip()) and span.tone != "tied"
                if is_a_break or not words or cell_len(last_word + piece) > longest:
                    words.append(())
                    last_word = ""
                words[-1] += (Span(piece, span.tone),)
                last_word += piece
    return words


def drop_parts_to_fit(spans: Line, width: int) -> Line:
    """Drop parts from the end of a line until it fits, or only its first part is left.

    Its parts are what `joined` has put a dot between.
    """
    breaks = [place for place, span in enumerate(spans) if span.text == " · "]
    while breaks and width_of(spans) > width:
        spans = spans[: breaks.pop()]
    return spans


def _merge_spans(spans: list[Span]) -> Line:
    """Join each run of spans that have the same tone into one span."""
    merged: list[Span] = []
    for span in spans:
        if merged and merged[-1].tone == span.tone:
            merged[-1] = Span(merged[-1].text + span.text, span.tone)
        else:
            merged.append(span)
    return tuple(merged)


def wrap_all(lines: Iterable[Line], width: int, indent: int = 2) -> Picture:
    """Wrap each of the lines, and return all their rows."""
    return [row for spans in lines for row in wrap(spans, width, indent)]


def flow(items: Iterable[Line], width: int) -> Picture:
    """Lay short items side by side, starting a new row for any that does not fit whole."""
    rows: Picture = []
    room = 0
    for item in filter(None, items):
        size = width_of(item)
        if size + _ITEM_GAP <= room:
            rows[-1] = (*rows[-1], *gap(_ITEM_GAP), *item)
            room -= size + _ITEM_GAP
        else:
            rows += wrap(item, width)
            room = width - size
    return rows
