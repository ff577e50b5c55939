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

# The style of each tone, as Textual spells it.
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
# Each of these variables is the background, with a share of one of the theme's colours mixed in.
MIXES = {
    "quiet": ("foreground", 0.62),
    "rule": ("foreground", 0.28),
    "field": ("foreground", 0.12),
    "bar": ("foreground", 0.08),
    "selected": ("primary", 0.22),
    "changed": ("accent", 0.22),
}

_VARIABLE = re.compile(r"\$([\w-]+)")  # Such as `$text-primary`.


def blend_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Return the stylesheet's own variables, mixed from those of a theme."""
    background = Color.parse(variables["background"])
    if background.ansi is not None:
        return dict.fromkeys(MIXES, "ansi_default")
    return {
        name: background.blend(Color.parse(variables[colour]), share).hex
        for name, (colour, share) in MIXES.items()
    }


class Colours:
    """The styles that one theme gives to tones. A span can have several tones: `bad selected`."""

    def __init__(self, variables: Mapping[str, str], colourless: bool) -> None:
        self._variables = dict(variables)
        self._tones = dict(TONES)
        if variables["quiet"] == "ansi_default":
            self._tones |= ATTRIBUTES
        if colourless:
            self._tones["bad"] = "bold"
        self.styler = cache(self._make_styler)

    def _style_words(self, tones: str) -> str:
        """Spell some tones as a Textual style, leaving out any that have none."""
        return " ".join(filter(None, map(self._tones.get, tones.split())))

    def _rich_style(self, tone: str) -> Style:
        words = _VARIABLE.sub(lambda found: self._variables[found[1]], self._style_words(tone))
        # Given the variables, Textual would parse every one of them again for each style.
        return parse_style(words, {}).rich_style

    def _make_styler(self, base: Style) -> Callable[[str], Style]:
        """Return a function that gives the style of any tones, laid over a widget's own style."""

        @cache
        def style(tones: str) -> Style:
            return Style.chain(base, *map(self._rich_style, tones.split()))

        return style

    def content(self, *parts: Part) -> Content:
        """Return styled content for one of Textual's own widgets. It is never read as markup."""
        spans = ((harmless(text), self._style_words(tone)) for text, tone in line(*parts))
        return Content.assemble(*spans)

    def text(self, *parts: Part, wraps: bool = False) -> Text:
        """Return styled Rich text, for a cell of a table."""
        style = self.styler(Style.null())
        spans = ((harmless(text), style(tone)) for text, tone in line(*parts))
        return Text.assemble(*spans, no_wrap=not wraps, end="")
