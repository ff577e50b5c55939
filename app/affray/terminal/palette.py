"""The colours of a Textual theme, by what they mean."""

from collections.abc import Mapping
from functools import cache

from rich.style import Style
from textual.color import Color

COLOURS = {
    "accent": "text-primary",
    "heading": "text-primary",
    "key": "text-accent",
    "good": "text-success",
    "six": "text-success",
    "warn": "text-warning",
    "bad": "text-error",
    "one": "text-error",
    "side0": "text-primary",
    "side1": "text-error",
    "side2": "text-success",
    "side3": "text-warning",
}
BOLD, DIM = Style(bold=True), Style(dim=True)
SHAPES = {
    **dict.fromkeys(("strong", "title", "heading", "key", "six", "one"), BOLD),
    "note": Style(italic=True),
    "cursor": Style(reverse=True),
    "changed": Style(underline=True),
}


class Palette:
    """Tones are words, and a span can have several: `bad selected`."""

    def __init__(self, variables: Mapping[str, str], colourless: bool) -> None:
        self.style = cache(self._style)
        # With no colours of its own to blend, a theme is left with the terminal's attributes.
        self._base = Style()
        self._tones = SHAPES | {"dim": DIM, "border": DIM, "selected": Style(reverse=True)}
        if colourless:
            self._tones |= {"bad": BOLD}
            return
        for tone, name in COLOURS.items():
            colour = Style(color=Color.parse(variables[name]).rich_color)
            self._tones[tone] = colour + SHAPES.get(tone, Style())
        paper, ink = Color.parse(variables["background"]), Color.parse(variables["foreground"])
        if paper.ansi is None:
            primary, accent = Color.parse(variables["primary"]), Color.parse(variables["accent"])
            self._base = Style(color=ink.rich_color, bgcolor=paper.rich_color)
            self._tones |= {
                "dim": Style(color=paper.blend(ink, 0.62).rich_color),
                "border": Style(color=paper.blend(ink, 0.28).rich_color),
                "bar": Style(bgcolor=paper.blend(ink, 0.08).rich_color),
                "selected": Style(bgcolor=paper.blend(primary, 0.22).rich_color),
                "changed": Style(bgcolor=paper.blend(accent, 0.22).rich_color, underline=True),
            }

    def _style(self, tones: str) -> Style:
        return Style.combine([self._base, *(self._tones.get(t, Style()) for t in tones.split())])
