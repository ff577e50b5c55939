"""The sheets that were read from a pasted stat block, shown before they are kept."""

from collections.abc import Iterable

from textual.widget import Widget

from affray import routes
from affray.draw.cells import Picture, wrap_all
from affray.panes.content import PaneContent, content_from_rows
from affray.panes.entry import entry_rows
from affray.screens.base import AffrayScreen
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal
from affray_rules.text import Line, accent, bad, dim, joined, line, listed, strong, warn
from affray_saves.importing import run
from affray_saves.importing.report import ATTACK_ADVICE, LOSS
from affray_saves.importing.spotting import has_hit_points

MOST_COPIES = 99
ROWS_BY_KEY = {"down": 1, "j": 1, "up": -1, "k": -1}
PAGES_BY_KEY = {"pagedown": 1, "space": 1, "pageup": -1}
SHEETS_BY_KEY = {"right": 1, "tab": 1, "left": -1, "shift+tab": -1}


class PastedScreen(AffrayScreen):
    """Shows each sheet as it was read, under what was guessed. Enter keeps them all."""

    STATUS_ROWS = 0

    def __init__(self, route: routes.Pasted) -> None:
        super().__init__()
        if not has_hit_points(route.game):
            raise Refusal(
                f"{route.game.title} has no use for a stat block with hit points. "
                "Paste it in the Library to keep it for a game that has."
            )
        self._route = route
        self._is_kept = False
        self._haul = run.read_text(route.text, route.game, "The pasted text")
        self._blank_fight = Fight(route.game, route.game.settings())
        self._at = 0  # The place of the sheet that is shown.
        self._typed_count = ""
        self._pane = Pane(self._content, "pasted")

    def body(self) -> Iterable[Widget]:
        yield self._pane

    @property
    def _count(self) -> int:
        return int(self._typed_count or 1)

    def header(self, width: int) -> tuple[Line, Line]:
        total = len(self._haul.monsters)
        place = f"{self._at + 1} of {total:,}" if total > 1 else ""
        copies = accent(f"{self._count} of each" if total > 1 else f"{self._count} of them")
        title = joined([strong("Pasted"), self._route.game.title])
        return title, joined([copies if self._count > 1 else "", place])

    def hints(self) -> list[Hint]:
        has_several = len(self._haul.monsters) > 1
        return [
            ("enter", self._route.verb),
            *([("t", "add to this round")] if self._route.use_this_round else []),
            *([("1-9", "how many")] if self._route.asks_how_many else []),
            *([("←→", "the others")] if has_several else []),
            ("escape", "cancel"),
        ]

    def _content(self, width: int, height: int) -> PaneContent:
        sheet = self._haul.monsters[self._at].sheet
        rows = entry_rows(self._blank_fight, sheet, width)
        return content_from_rows(sheet.name, [*self._remarks(width), *rows])

    def _remarks(self, width: int) -> Picture:
        """Draw what the GM should know before keeping the sheet that is shown."""
        monster, report = self._haul.monsters[self._at], self._haul.report
        name = monster.sheet.name
        lines = [line(bad(words)) for words in report.sum_up_skips()]
        if monster.can_fight is False:
            lines.append(line(bad(f"No attack was read. {ATTACK_ADVICE}")))
        if name in report.replaced:
            words = f"It takes the place of the library's {name}."
            if monster.is_laid_over:
                words += " Whatever it does not give stays as it was."
            if lost := report.losses.get(name):
                words += f" {LOSS} {listed(lost)}."
            lines.append(line(warn(words)))
        lines += [line(dim(guess)) for guess in (*report.remarks, *monster.guesses)]
        return [*wrap_all(lines, width), ()] if lines else []

    def redraw(self) -> None:
        super().redraw()
        self._pane.redraw()

    def press(self, key: str) -> bool:
        if key == "enter":
            self._keep(self._route.use)
        elif key == "t" and self._route.use_this_round:
            self._keep(self._route.use_this_round)
        elif key == "escape":
            self.host.go_back()
        elif key in ROWS_BY_KEY:
            self._pane.scroll_relative(y=ROWS_BY_KEY[key], animate=False)
        elif key in PAGES_BY_KEY:
            self._pane.page(PAGES_BY_KEY[key])
        elif key in SHEETS_BY_KEY:
            self._at = (self._at + SHEETS_BY_KEY[key]) % len(self._haul.monsters)
            self._pane.follow()
        elif self._route.asks_how_many and key == "backspace":
            self._typed_count = self._typed_count[:-1]
        elif self._route.asks_how_many and key in tuple("0123456789"):
            count = int(self._typed_count + key)
            self._typed_count = (str(count) if count <= MOST_COPIES else key).lstrip("0")
        else:
            return super().press(key)
        return True

    def _keep(self, use: routes.UseSheets) -> None:
        """Put the sheets in the library, and hand them to the screen that was pasted in."""
        if not self._is_kept:  # If they could not be added, Enter is pressed a second time.
            run.keep_pasted(self._haul)
            self._is_kept = True
        use([monster.sheet for monster in self._haul.monsters], self._count)
        self.host.go_back()
