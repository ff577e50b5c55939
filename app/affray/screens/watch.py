"""The players' view. It draws only from `readers.players`, never from the fight itself."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from textual.containers import Horizontal
from textual.widget import Widget

from affray import routes
from affray.draw.cells import wrap_all
from affray.panes import players
from affray.screens.base import AffrayScreen
from affray.widgets.lines import Drawing, Hint
from affray.widgets.log import LogPane
from affray.widgets.pane import Pane
from affray_rules.readers.players.story import CORRECTED, latest_paragraphs, was_just_corrected
from affray_rules.readers.players.view import players_view, title_for_players
from affray_rules.text import Line, Span, joined, line, strong, warn

POLL_SECONDS = 0.2


class WatchScreen(AffrayScreen):
    """Follows a save as it is played, and shows whose turn it is, the order and the log."""

    STATUS_ROWS = 0
    BINDINGS = [("q", "back")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-roomy")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-middling"), (32, "-tall")]

    def __init__(self, route: routes.Watch) -> None:
        super().__init__()
        self._follower = route.follower
        self._banner = Drawing(lambda *size: players.banner(self._view, *size), "turn")
        self._order = Pane(lambda *size: players.order_pane(self._view, *size), "order")
        self._story = LogPane(lambda width, _: wrap_all(self._log, width), line, "What happened")
        self._read_history()

    def body(self) -> Iterable[Widget]:
        return self._banner, Horizontal(self._order, self._story)

    def header(self, width: int) -> tuple[Line, Line]:
        stale = warn("waiting for the file" if self._follower.stale else "")
        stage = f"Round {self._view.round}" if self._view.round else "Between fights"
        return line(strong(self._title)), joined([stale, strong(stage)])

    def hints(self) -> list[Hint]:
        return [("q", "quit")]

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.poll)

    def poll(self) -> None:
        """Show any steps that have been saved since the last call."""
        with self.reporting():
            if self._follower.read_new_steps():
                self._read_history()
                self._story.follow()
                for widget in (self._banner, self._order, self._story, self):
                    widget.redraw()

    def _read_history(self) -> None:
        """Work out what the players may see of the fight, and the last lines of their log."""
        history = self._follower.saved.history
        self._view = players_view(history)
        self._title = title_for_players(history.now, otherwise=self._follower.saved.party)
        paragraphs = reversed(latest_paragraphs(history))
        self._log: list[Line] = []
        for number, in_round in groupby(paragraphs, attrgetter("round")):
            self._log.append(line(Span(f"Round {number}", "heading")))
            self._log += [line(told.words) for each in in_round for told in each.sentences]
        if was_just_corrected(history):
            self._log.append(line(warn(CORRECTED)))
