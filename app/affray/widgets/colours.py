"""The colours of a theme, by what they mean. Users' text reaches Textual only through here."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from rich.style import Style
from rich.text import Text
from textual.color import Color
from textual.content import Content
from textual.markup import parse_style

from affray.draw.cells import harmless
from affray_rules.text import Part, line

TONES = {
    "accent": "$text-primary",
    "heading": "bold $text-primary",
    "key": "bold $text-accent",
    "good": "$text-success",
    "warn": "$text-warning",
    "bad": "$text-error",
    "side0": "$text-primary",
    "side1": "$text-error",
    "side2": "$text-success",
    "side3": "$text-warning",
    "strong": "bold",
    "note": "italic",
    "cursor": "reverse",
    "dim": "$quiet",
    "border": "$rule",
    "bar": "on $bar",
    "selected": "on $selected",
    "changed": "underline on $changed",
    "copied": "reverse",
}
# With no colours of its own to blend, a theme is left with the terminal's attributes.
ATTRIBUTES = {
    "dim": "dim",
    "border": "dim",
    "bar": "",
    "selected": "reverse",
    "changed": "underline",
}


def blended(variables: Mapping[str, str]) -> dict[str, str]:
    """The stylesheet's own variables, mixed from a theme's."""
    paper = Color.parse(variables["background"])
    mixes = {
        "quiet": ("foreground", 0.62),
        "rule": ("foreground", 0.28),
        "field": ("foreground", 0.12),
        "bar": ("foreground", 0.08),
        "selected": ("primary", 0.22),
        "changed": ("accent", 0.22),
    }
    return {
        name: "ansi_default"
        if paper.ansi is not None
        else paper.blend(Color.parse(variables[colour]), share).hex
        for name, (colour, share) in mixes.items()
    }


class Colours:
    """Tones are words, and a span can have several: `bad selected`."""

    def __init__(self, variables: Mapping[str, str], colourless: bool) -> None:
        self._variables = dict(variables)
        self._tones = TONES | (ATTRIBUTES if variables["quiet"] == "ansi_default" else {})
        self._tones |= {"bad": "bold"} if colourless else {}
        self.on = cache(self._on)

    def _words(self, tones: str) -> str:
        return " ".join(filter(None, map(self._tones.get, tones.split())))

    def _resolved(self, words: str) -> str:
        return re.sub(r"\$([\w-]+)", lambda found: self._variables[found[1]], words)

    def _on(self, base: Style) -> Callable[[str], Style]:
        """The style of any tones, over a widget's own."""

        @cache
        def style(tones: str) -> Style:
            # Given the variables, Textual would parse every one of them again for each style.
            each = (parse_style(self._resolved(self._words(tone)), {}) for tone in tones.split())
            return Style.chain(base, *(style.rich_style for style in each))

        return style

    def content(self, *parts: Part) -> Content:
        """For Textual's own widgets. It is never read as markup."""
        return Content.assemble(
            *((harmless(text), self._words(tone)) for text, tone in line(*parts))
        )

    def text(self, *parts: Part, wraps: bool = False) -> Text:
        """For the cells of a table."""
        spans = ((harmless(text), self.on(Style.null())(tone)) for text, tone in line(*parts))
        return Text.assemble(*spans, no_wrap=not wraps, end="")
