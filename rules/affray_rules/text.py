"""Text with a meaning attached to each part. The screen chooses the colours."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import NamedTuple


class Span(NamedTuple):
    """A run of text and its tone, such as `warn`, which the theme turns into a colour."""

    text: str
    tone: str = ""


Line = tuple[Span, ...]
Part = str | Span | Line


class Gauge(NamedTuple):
    """A figure that is drawn as a bar: `value` out of `full`."""

    value: int
    full: int


def line(*parts: Part) -> Line:
    """Join strings, spans and lines into one line, leaving out any that are empty."""
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, str):
            if part:
                spans.append(Span(part))
        elif isinstance(part, Span):
            if part.text:
                spans.append(part)
        else:
            spans += part
    return tuple(spans)


def joined(parts: Iterable[Part], between: str = " · ") -> Line:
    """Join the parts that are not empty into one line, with a dim separator between them."""
    spans: list[Span] = []
    for part in map(line, parts):
        if spans and part:
            spans.append(dim(between))
        spans += part
    return tuple(spans)


def plain(spans: Line) -> str:
    """Return a line's text, without its tones."""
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
    """Mark text at whose spaces a line must not be broken."""
    return Span(text, "tied")


def listed(words: Iterable[str], last: str = "and", most: int = 8) -> str:
    """Write a list as `a, b and c`. Any words after the first `most` become "others"."""
    items = list(islice(words, most + 1))
    if len(items) > most:
        items[-1] = "others"
    if len(items) <= 1:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"


def counted(number: int, one: str, many: str = "") -> str:
    """Write a number with its noun: `1 round`, `2 rounds`. `many` is an irregular plural."""
    if number == 1:
        noun = one
    elif many:
        noun = many
    else:
        noun = f"{one}s"
    return f"{number:,} {noun}"


def sentence_case(words: str) -> str:
    """Write words with a capital first letter, and leave the rest as they are."""
    return words[:1].upper() + words[1:]


def with_count(name: str, count: int) -> str:
    """Write a name with how many there are, if that is more than one: `rope`, `torch ×3`."""
    return f"{name} ×{count}" if count > 1 else name


def percent(chance: Fraction | float) -> str:
    """Write a chance in percent: never 0% for what can happen, nor 100% for what can fail."""
    roughly = float(chance)
    if roughly < 0.01 and chance:
        return "<1%"
    if roughly > 0.99 and chance != 1:
        return ">99%"
    return f"{roughly:.0%}"


def format_working(working: Mapping[str, int]) -> str:
    """Write a sum with its reasons: `margin 2 +7 Broadsword -4 toughness`."""
    return " ".join(
        f"{amount:+} {reason}" if place else f"{reason} {amount}"
        for place, (reason, amount) in enumerate(working.items())
    )


def format_modifiers(modifiers: Mapping[str, int | str]) -> str:
    """Write modifiers as in "ac +2, attack -1d4"."""
    signed = (
        f"{stat} {amount}" if str(amount)[0] in "+-" else f"{stat} +{amount}"
        for stat, amount in modifiers.items()
    )
    return ", ".join(signed)


def working(*terms: tuple[str, int]) -> dict[str, int]:
    """Gather a sum's amounts by reason. The first always stays; other zeros are left out."""
    amounts = dict(terms[:1])
    for reason, amount in terms[1:]:
        if amount:
            amounts[reason] = amounts.get(reason, 0) + amount
    return amounts


def format_stat(label: str, now: int, base: int | None = None) -> Line:
    """Format a figure of a sheet, and show its base beside it if the two differ."""
    if base is None or now == base:
        return line(dim(f"{label} "), strong(str(now)))
    figure = good(str(now)) if now > base else warn(str(now))
    return line(dim(f"{label} "), figure, dim(f"/{base}"))


def format_gear(name: str, about: str, in_hand: bool = False) -> Line:
    """Format a piece of gear with its description, and mark it if it is in hand."""
    title = strong(f"▸ {name}") if in_hand else name
    return line(title, dim(f" {about}") if about else "")
