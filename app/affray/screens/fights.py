"""The list of saved fights, with a preview below it."""

from functools import cache

from affray import keys, routes
from affray.draw.cells import wrap_all
from affray.panes import previews
from affray.panes.content import PaneContent, content_from_rows
from affray.screens.browser import Browser
from affray.screens.opening import open_review, open_saved_fight
from affray_rules.text import Line, Span, line
from affray_saves.fights import catalog, loading
from affray_saves.fights.catalog import ListedFight

WIDE_SCREEN = 110
ONLY_WHEN_WIDE = ("game", "who fought")
"""The columns that a narrower screen leaves out, since the preview says the same."""


def _outcome_tone(fight: ListedFight) -> str:
    if not fight.summary:
        return "bad"
    return "warn" if fight.summary.outcome == "in progress" else ""


class FightsScreen(Browser[ListedFight]):
    """A list of the saved fights, from which one can be opened, exported, renamed or deleted."""

    KIND = "fights"
    IF_EMPTY = "There are no fights yet."

    def __init__(self, route: routes.Route) -> None:
        super().__init__("Saved fights", keys.FIGHTS)
        self.table.border_title = "Newest first"
        self._preview_of = cache(previews.describe_saved_fight)

    def load(self) -> list[ListedFight]:
        self._preview_of.cache_clear()
        return catalog.saved_fights()

    def identity(self, item: ListedFight) -> object:
        return item.path

    def search_text(self, item: ListedFight) -> str:
        return " ".join(item.cells())

    def row(self, item: ListedFight) -> dict[str, Line]:
        tones = ("strong", "", "dim", "", _outcome_tone(item), "dim")
        is_wide = self.app.size.width >= WIDE_SCREEN
        return {
            heading: line(Span(text, tone))
            for heading, text, tone in zip(catalog.HEADINGS, item.cells(), tones, strict=True)
            if is_wide or heading not in ONLY_WHEN_WIDE
        }

    def preview_of(self, item: ListedFight, width: int) -> PaneContent:
        return content_from_rows("Preview", wrap_all(self._preview_of(item), width))

    def do_open(self) -> None:
        self.host.open(open_saved_fight(self.chosen))

    def do_review(self) -> None:
        self.host.open(open_review(self.chosen))

    def do_export(self) -> None:
        from affray.screens.exporting import which_report

        self.go_to(which_report(loading.load(self.chosen.path), self.report))

    def do_rename(self) -> None:
        from affray_saves.edits import fight_edits

        def rename(title: str) -> None:
            self.wanted = fight_edits.rename(self.chosen.path, title)

        self.ask_for_text("What is the fight called?", self.chosen.title, rename)

    def do_delete(self) -> None:
        from affray_saves.edits import fight_edits

        fight = self.chosen
        fight_edits.delete(fight.path)
        self.report_deleted(fight.title)
