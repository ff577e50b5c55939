"""Textual's command palette, over a screen's table of actions."""

from collections.abc import Callable
from functools import partial

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider

from affray import keys
from affray.widgets.host import host
from affray_rules.text import Span, dim
from affray_rules.words import holds_every_word, unaccented

Offer = tuple[keys.Action, Callable[[], None]]


def _score(action: keys.Action, typed: str) -> float:
    """Its name counts for most, then a word that begins as typed."""
    name, typed = action.name.replace("_", " "), unaccented(typed)
    words = f"{name} {action.about} {action.topic}"
    if not holds_every_word(words, typed):
        return 0
    begins = f" {typed}" in f" {unaccented(action.about)}"
    return (
        1
        + 8 * (name == typed)
        + 4 * name.startswith(typed)
        + 2 * begins
        - words.casefold().find(typed) / 999
    )


def palette_of(offers: list[Offer]) -> CommandPalette:
    class Actions(Provider):
        def _hit(self, score: float, action: keys.Action, act: Callable[[], None]) -> Hit:
            app = host(self.screen)
            name, key = action.name.replace("_", " "), keys.key_label(action.key)
            row = app.colours.content(Span(f"{key:<10}", "key"), f"{name:<16} ", dim(action.about))
            return Hit(score, row, partial(app.do_next, act), text=name)

        async def discover(self) -> Hits:
            for offer in offers:
                hit = self._hit(0, *offer)
                yield DiscoveryHit(hit.match_display, hit.command, text=hit.text)

        async def search(self, query: str) -> Hits:
            for action, act in offers:
                if score := _score(action, query):
                    yield self._hit(score, action, act)

    return CommandPalette(providers=[Actions], placeholder="Find an action by its words")
