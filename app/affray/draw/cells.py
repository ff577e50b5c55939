"""Measuring, cutting and wrapping lines. Everything shown passes through `harmless`."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from affray_rules.text import Line, Span, line

Picture = list[Line]

# Control characters, and those that would turn the rest of the line around.
_HARMFUL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_STAND_INS = {"\n": "↵", "\t": " "}


def harmless(text: str) -> str:
    return text if text.isprintable() else _HARMFUL.sub(lambda m: _STAND_INS.get(m[0], "�"), text)


@lru_cache(maxsize=8192)
def _measured(text: str) -> tuple[str, int]:
    text = harmless(text)
    return text, len(text) if text.isascii() else cell_len(text)


def width_of(spans: Line) -> int:
    return sum([_measured(span.text)[1] for span in spans])


def gap(width: int, tone: str = "") -> Line:
    return (Span(" " * width, tone),) if width > 0 else ()


@lru_cache(maxsize=4096)
def fit(spans: Line, width: int, ellipsis: str = "…") -> Line:
    """Exactly so wide: padded, or cut short."""
    if width <= 0:
        return ()
    too_long = width_of(spans) > width
    room, fitted = width - (len(ellipsis) if too_long else 0), list[Span]()
    for span in spans:
        text, size = _measured(span.text)
        if size > room:
            return (*fitted, Span(set_cell_size(text, room) + ellipsis, span.tone))
        fitted.append(span if text is span.text else Span(text, span.tone))
        room -= size
    return (*fitted, *gap(room))


def fit_name(name: Span, width: int) -> Line:
    """A copy's number is the part that tells it apart, so the middle gives way."""
    stem, _, number = name.text.rpartition(" ")
    if (
        width_of((name,)) <= width
        or not number.isdigit()
        or ", " in stem
        or len(number) + 3 > width
    ):
        return fit((name,), width)
    return (
        *fit((name._replace(text=f"{stem} "),), width - len(number)),
        name._replace(text=number),
    )


def right(spans: Line, width: int) -> Line:
    return fit((*gap(width - width_of(spans)), *spans), width)


def centred(spans: Line, width: int) -> Line:
    return fit((*gap((width - width_of(spans)) // 2), *spans), width)


def spread_out(left: Line, end: Line, width: int) -> Line:
    """One line at each end. The left gives way."""
    size = min(width_of(end), width)
    return (*fit(left, width - size), *fit(end, size))


def after(spans: Line, column: int) -> Line:
    """What lies to the right of a column."""
    for place, span in enumerate(spans):
        text, size = _measured(span.text)
        if size > column:
            rest = text[len(set_cell_size(text, column).rstrip(" ")) :]
            while cell_len(rest) > size - column:
                rest = rest[1:]  # Spaces, or a wide letter that the column cuts in two.
            return line(
                gap(size - column - cell_len(rest)), Span(rest, span.tone), spans[place + 1 :]
            )
        column -= size
    return ()


def toned(spans: Line, tone: str) -> Line:
    return tuple(Span(span.text, f"{span.tone} {tone}") for span in spans)


@lru_cache(maxsize=2048)
def wrap(spans: Line, width: int, indent: int = 2) -> tuple[Line, ...]:
    """Later rows hang `indent` further in than the first."""
    if width_of(spans) <= width or width < 8:
        return (spans,)
    lead = len(spans[0].text) - len(spans[0].text.lstrip(" "))
    hang = min(lead + indent, width // 3)
    rows: list[list[Span]] = [[]]
    used = 0
    for word in _words(spans, width - hang):
        if used + width_of(word) > width:
            rows.append([*gap(hang)])
            used, word = hang, (word[0]._replace(text=word[0].text.lstrip(" ")), *word[1:])
        rows[-1] += word
        used += width_of(word)
    return tuple(_merged(row) for row in rows)


def _words(spans: Line, longest: int) -> list[Line]:
    """Each with the spaces before it. Tied spaces stay inside a word, if it then still fits."""
    words: list[Line] = []
    text = ""
    for span in spans:
        for found in re.findall(r" +|[^ ]+", harmless(span.text)):
            for piece in chop_cells(found, longest - 1) if cell_len(found) >= longest else [found]:
                begins = piece[0] == " " and bool(text.strip()) and span.tone != "tied"
                if begins or not words or cell_len(text + piece) > longest:
                    words.append(())
                    text = ""
                words[-1] += (Span(piece, span.tone),)
                text += piece
    return words


def shortened(spans: Line, width: int) -> Line:
    """Without as many of its last parts as it takes to fit, if it is made of parts."""
    breaks = [place for place, span in enumerate(spans) if span.text == " · "]
    while breaks and width_of(spans) > width:
        spans = spans[: breaks.pop()]
    return spans


def _merged(spans: list[Span]) -> Line:
    merged: list[Span] = []
    for span in spans:
        if merged and merged[-1].tone == span.tone:
            merged[-1] = Span(merged[-1].text + span.text, span.tone)
        else:
            merged.append(span)
    return tuple(merged)


def wrap_all(lines: Iterable[Line], width: int, indent: int = 2) -> Picture:
    return [row for spans in lines for row in wrap(spans, width, indent)]


def flow(items: Iterable[Line], width: int) -> Picture:
    """Short items side by side, each kept whole."""
    rows: Picture = []
    room = 0
    for item in filter(None, items):
        size = width_of(item)
        if size + 2 <= room:
            rows[-1] = (*rows[-1], *gap(2), *item)
            room -= size + 2
        else:
            rows += wrap(item, width)
            room = width - size
    return rows
