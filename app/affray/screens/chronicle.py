"""A party's fights in the order that they were played, and each member's totals."""

from collections.abc import Iterable

from textual.widget import Widget
from textual.worker import get_current_worker

from affray import routes
from affray.screens.fights import FightsScreen
from affray.widgets.tables import LineTable
from affray_rules.readers.chronicle import Totals, totals
from affray_rules.text import dim, line, listed
from affray_saves.fights.catalog import Listed
from affray_saves.party import past_fights


class ChronicleScreen(FightsScreen):
    IF_EMPTY = "This party has not fought yet."

    def __init__(self, route: routes.Chronicle) -> None:
        super().__init__(route)
        self._party, self.heading = route.party, f"The fights of {route.party.title}"
        self.table.border_title = "In the order played"
        self._totals = LineTable("Totals: being counted", id="totals")

    def body(self) -> Iterable[Widget]:
        return self._totals, *super().body()

    def load(self) -> list[Listed]:
        self._preview_of.cache_clear()
        found, missing = past_fights.find(self._party)
        self._totals.display = bool(found)
        self._totals.border_subtitle = self.host.colours.content(
            f"Gone, and not counted: {listed(missing)}" if missing else ""
        )
        self.counting = self.run_worker(lambda: self._count(found), thread=True, exclusive=True)
        return found

    def _count(self, found: list[Listed]) -> None:
        """Every fight is replayed, so the list does not wait for this."""
        histories = []
        for fight in found:
            if get_current_worker().is_cancelled:
                return
            histories += [saved.history for saved in past_fights.loaded([fight])[0]]
        self.call_later(self._show_totals, totals(histories))

    def _show_totals(self, counted: Totals) -> None:
        columns = range(len(counted.headings))
        used = [n for n in columns if {row[n] for row in counted.rows} - {"0", "-", ""}]
        rows = [
            [line(dim(row[n]) if row[n] == "0" else row[n]) for n in used] for row in counted.rows
        ]
        self._totals.border_title, self._totals.gap = "Totals", 1 + (self.app.size.width >= 100)
        self._totals.show([counted.headings[n] for n in used], rows, range(1, len(used)))
