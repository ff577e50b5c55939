"""Text with a meaning attached to each part. The screen chooses the colours."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import NamedTuple


class Span(NamedTuple):
    text: str
    tone: str = ""


Line = tuple[Span, ...]
Part = str | Span | Line


class Gauge(NamedTuple):
    """A bar, `value` out of `full`."""

    value: int
    full: int


def line(*parts: Part) -> Line:
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, str):
            if part:
                spans.append(Span(part))
        elif not isinstance(part, Span):
            spans += part
        elif part.text:
            spans.append(part)
    return tuple(spans)


def joined(parts: Iterable[Part], between: str = " · ") -> Line:
    """The parts that are not empty, with a quiet separator."""
    spans: list[Span] = []
    for part in filter(None, map(line, parts)):
        spans.extend((dim(between), *part) if spans else part)
    return tuple(spans)


def plain(spans: Line) -> str:
    return "".join(span.text for span in spans)


def dim(text: str) -> Span:
    return Span(text, "dim")


def strong(text: str) -> Span:
    return Span(text, "strong")


def accent(text: str) -> Span:
    return Span(text, "accent")


def good(text: str) -> Span:
    return Span(text, "good")


def warn(text: str) -> Span:
    return Span(text, "warn")


def bad(text: str) -> Span:
    return Span(text, "bad")


def tied(text: str) -> Span:
    """Text at whose spaces a line is not broken."""
    return Span(text, "tied")


def listed(words: Iterable[str], last: str = "and", most: int = 8) -> str:
    shown = list(islice(words, most + 1))
    if len(shown) > most:
        shown[-1] = "others"
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def percent(chance: Fraction | float) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    roughly = float(chance)
    if roughly < 0.01 and chance:
        return "<1%"
    if roughly > 0.99 and chance != 1:
        return ">99%"
    return f"{roughly:.0%}"


def format_working(working: Mapping[str, int]) -> str:
    """A sum with its reasons: `margin 2 +7 Broadsword -4 toughness`."""
    return " ".join(
        f"{amount:+} {reason}" if place else f"{reason} {amount}"
        for place, (reason, amount) in enumerate(working.items())
    )


def working(*terms: tuple[str, int]) -> dict[str, int]:
    """Amounts by reason. The first always stays; other zeros are left out."""
    amounts = dict(terms[:1])
    for reason, amount in terms[1:]:
        if amount:
            amounts[reason] = amounts.get(reason, 0) + amount
    return amounts


def stat(label: str, now: int, base: int | None = None) -> Line:
    """A figure on a sheet, against its base if the two differ."""
    if base is None or now == base:
        return line(dim(f"{label} "), strong(str(now)))
    return line(dim(f"{label} "), (good if now > base else warn)(str(now)), dim(f"/{base}"))


def carried(name: str, about: str, in_hand: bool = False) -> Line:
    return line(strong(f"▸ {name}") if in_hand else name, dim(about and f" {about}"))
