"""The list of saved fights."""

from functools import cache, partial
from itertools import pairwise

from affray.desk import Desk
from affray.pages.live import Live
from affray.pages.page import Hint
from affray.pages.picker import Item, Picker
from affray.pages.review import Review
from affray.panes.order import order_rows
from affray.panes.scene import Scene
from affray_rules.engine.game import Row
from affray_rules.errors import Refusal
from affray_rules.text import Line, Span, bad, counted, dim, joined, line, strong
from affray_saves import catalog, loading
from affray_saves.catalog import Listed
from affray_saves.play import starting
from affray_saves.play.session import Session

QUICK_TO_OPEN = 300_000


def preview(fight: Listed) -> list[Line]:
    header, summary = fight.header, fight.summary
    if not header or not summary:
        offer = "Enter copies what is whole into a new fight, and leaves this file alone."
        return [line(bad(fight.problem)), line(offer), line(dim(str(fight.path)))]
    others = [name for name in summary.combatants if name not in summary.players]
    facts = {
        "Players": ", ".join(summary.players),
        "Others": ", ".join(others[:60]),
        "Party": summary.party,
        "What if": header.forked_from,
        "File": str(fight.path),
    }
    return [
        joined([strong(header.title), fight.cells()[1], f"{fight.when:%A %d %B %Y}"]),
        joined([summary.outcome, counted(summary.rounds, "round")]),
        *(line(dim(f"{label}: "), text) for label, text in facts.items() if text),
        *_story(fight),
    ]


def _story(fight: Listed) -> list[Line]:
    """How everyone stands, and the turning points, if the save is quick to open."""
    try:
        if fight.path.stat().st_size > QUICK_TO_OPEN:
            return []
        history = loading.load(fight.path).history
    except (OSError, Refusal):
        return []
    scene = Scene(history.now, history.steps, history.position, with_sheet=False)
    points = [
        line(dim(f"Round {before.round}"), " ", said[0])
        for before, step in pairwise(history.in_effect)
        for event, said, _ in step.told
        if event.turning_point()
    ]
    return [(), *order_rows(scene, scene.order[:20], 72), (), *points[:40]]


def open_fight(desk: Desk, fight: Listed) -> None:
    if fight.summary:
        desk.open(Live(desk, Session.open(fight.path)))
        return
    session = starting.recover(fight.path)
    desk.open(Live(desk, session))
    desk.say(
        line(f"Recovered {counted(session.history.position, 'step')} into {session.file.path}")
    )


class Fights(Picker):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Saved fights", "Newest first", [])
        self.headings = catalog.HEADINGS
        self.resume()

    def resume(self) -> None:
        self._fights = {self._item(fight): fight for fight in catalog.saved_fights()}
        self.set_items(list(self._fights))

    def _item(self, fight: Listed) -> Item:
        outcome = (
            "bad" if not fight.summary else "warn" if fight.summary.outcome == "in progress" else ""
        )
        tones = ("strong", "", "dim", "", outcome, "dim")
        cells = tuple(line(Span(*cell)) for cell in zip(fight.cells(), tones, strict=True))
        return Item(cells, partial(open_fight, self.desk, fight), cache(partial(preview, fight)))

    def fitted(self, row: Row, width: int) -> Row:
        """On a narrow screen, the preview says which game, and who fought."""
        return row if width >= 110 else (row[0], *row[2:-1])

    def press(self, key: str) -> None:
        if key == "tab" and self.items:
            self.desk.open(Review(self.desk, loading.load(self._fights[self.items[self.at]].path)))
        else:
            super().press(key)

    def hints(self) -> list[Hint]:
        return [
            ("a-z", "filter"),
            ("↑↓", "move"),
            ("tab", "review"),
            ("enter", "open"),
            ("escape", "back"),
        ]
