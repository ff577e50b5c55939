"""The home screen."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from affray.desk import Desk
from affray.draw.boxes import box, columns, pointed_at
from affray.draw.cells import Picture, centred, gap
from affray.draw.letters import large
from affray.pages import fights, new_fight
from affray.pages.live import Live
from affray.pages.page import Hint, Page
from affray.pages.review import Review
from affray_rules.text import Line, Span, accent, counted, dim, line, strong
from affray_saves import catalog, loading
from affray_saves.play import starting

WIDTH = 72


class Way(NamedTuple):
    key: str
    name: str
    about: str
    go: Callable[[], None]


class Home(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._top = 0
        self.resume()

    def resume(self) -> None:
        desk, saved = self.desk, catalog.saved_fights()
        self._at, self._recent = 0, saved
        self._ways = [
            Way(
                "n",
                "New fight",
                "pick a game, a party and an encounter",
                partial(new_fight.begin, desk),
            ),
            Way(
                "d",
                "Demo",
                "a ready-made fight: just press Space",
                partial(new_fight.pick_game, desk, "Demo", self._demo),
            ),
        ]
        if last := catalog.played_last(saved):
            state = last.summary.outcome if last.summary else "damaged: recover it"
            self._ways.insert(
                0,
                Way(
                    "r", "Resume", f"{last.title} ({state})", partial(fights.open_fight, desk, last)
                ),
            )
            self._ways[2:2] = [
                Way(
                    "s",
                    "Saved fights",
                    counted(len(saved), "fight"),
                    lambda: desk.open(fights.Fights(desk)),
                ),
                Way(
                    "v",
                    "Review",
                    last.title,
                    lambda: desk.open(Review(desk, loading.load(last.path))),
                ),
            ]

    def _demo(self, rules: str) -> None:
        session = starting.demo(rules)
        self.desk.close()
        self.desk.open(Live(self.desk, session))

    def press(self, key: str) -> None:
        ways = {way.key: way for way in self._ways}
        if key == "q":
            self.desk.close()
        elif key in ("down", "j", "up", "k"):
            self._at = (self._at + (1 if key in ("down", "j") else -1)) % len(ways)
        elif key in ("enter", "space", *ways):
            ways.get(key, self._ways[self._at]).go()

    def click_body(self, x: int, y: int) -> None:
        if 0 <= y - self._top < len(self._ways):
            self._ways[y - self._top].go()

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong("Affray")), ()

    def hints(self) -> list[Hint]:
        return [("↑↓", "move"), ("enter", "choose"), ("q", "quit")]

    def body(self, width: int, height: int) -> Picture:
        inner = min(width, WIDTH if width < 120 else 100)
        cells = [
            (line(Span(w.key, "key")), line(strong(w.name)), line(dim(w.about))) for w in self._ways
        ]
        rows = pointed_at(columns(cells, inner - 6, space=2), self._at, inner - 4)
        if height < len(rows) + 2:
            self._top = -self._at
            return rows[self._at :]
        name = [line(accent(row)) for row in large("Affray", inner)]
        words = line(dim("A combat tracker for tabletop game masters"))
        top = [centred(row, inner) for row in (*name, (), words, ())] if height >= 18 else []
        picture = top + box("Begin", rows, inner, len(rows) + 2, lit=True)
        if self._recent and (room := min(height - len(picture) - 3, 12)) > 0:
            recent = [[line(dim(cell)) for cell in f.cells()[:5]] for f in self._recent[:room]]
            lines = columns([[row[0], row[2], row[4]] for row in recent], inner - 4, space=2)
            picture += box("Recent fights", lines, inner, len(lines) + 2)
        above = (height - len(picture) + 1) // 2
        self._top = above + len(top) + 1
        return [()] * above + [line(gap((width - inner) // 2), row) for row in picture]
