"""Starting a fight: its game, its party, its encounter and its title.

A question with only one answer is not asked.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from itertools import count
from pathlib import Path

from affray.desk import Desk
from affray.draw.boxes import box
from affray.draw.cells import Picture, wrap_all
from affray.pages.live import Live
from affray.pages.page import Hint, Page
from affray.pages.picker import Item, Picker
from affray.prompts.editor import Editor
from affray_rules.errors import Refusal
from affray_rules.games import BLURBS, TITLES, game_named
from affray_rules.text import Line, accent, bad, dim, line, strong, warn
from affray_saves import catalog, encounters, places
from affray_saves.play import starting
from affray_saves.play.session import Session
from affray_saves.play.starting import FightSetup
from affray_saves.replaying import Saved

TITLE = "New fight"
EARLIER_FIGHTS = 30


def pick_game(desk: Desk, title: str, then: Callable[[str], None]) -> None:
    items = [
        Item([line(strong(TITLES[name])), line(dim(BLURBS[name]))], partial(then, name))
        for name in TITLES
    ]
    desk.open(Picker(desk, title, "Which game?", items))


def begin(desk: Desk) -> None:
    depth = len(desk.pages)
    pick_game(desk, TITLE, lambda rules: _pick_party(desk, FightSetup(rules), depth))


def follow(desk: Desk, session: Session) -> None:
    """The next fight takes the place of this one on the screen."""
    setup = FightSetup(session.history.game.name, after=session.file.path)
    _pick_encounter(desk, setup, len(desk.pages) - 1)


def _preview(desk: Desk, setup: FightSetup) -> list[Line]:
    try:
        return _line_up(starting.line_up(replace(setup, warnings=[]), desk.config))
    except Refusal as refusal:
        return [line(bad(problem)) for problem in str(refusal).splitlines()]


def _line_up(saved: Saved) -> list[Line]:
    return [
        line(
            strong(one.name),
            f" {one.health}/{one.sheet.health_max} ",
            bad("" if one.standing else f"{one.status} "),
            dim(one.sheet.summary()),
        )
        for one in saved.history.now
    ] or [line(dim("Nobody yet. Combatants are added on the next screen."))]


def _item(
    desk: Desk, setup: FightSetup, name: str, about: str, then: Callable[[FightSetup], None]
) -> Item:
    cells = [line(strong(name)), line(dim(about))]
    return Item(cells, partial(then, setup), cache(partial(_preview, desk, setup)))


def _for_this_game(folder: Path, rules: str) -> list[Path]:
    """A file that cannot say is offered, so that its preview can say what is wrong."""
    paths = places.files_in(folder, places.SUFFIX, *encounters.SPREADSHEETS)
    return [path for path in paths if encounters.rules_of(path) in (None, game_named(rules))]


def _pick_party(desk: Desk, setup: FightSetup, depth: int) -> None:
    def then(chosen: FightSetup) -> None:
        _pick_encounter(desk, chosen, depth)

    items = [
        _item(desk, replace(setup, party=path.stem), path.stem, "a party, as it now stands", then)
        for path in _for_this_game(places.parties(), setup.rules)
    ]
    earlier = [
        (fight, fight.summary.players)
        for fight in catalog.saved_fights()
        if fight.header and fight.summary and fight.header.rules == setup.rules
        if fight.summary.players and not fight.summary.party and not fight.header.forked_from
    ]
    for fight, players in earlier[:EARLIER_FIGHTS]:
        after = replace(setup, after=fight.path)
        items.append(_item(desk, after, ", ".join(players), f"after {fight.title}", then))
    if not items:
        then(setup)
        return
    items.append(_item(desk, setup, "Nobody", "make new characters", then))
    desk.open(Picker(desk, TITLE, "Which party?", items))


def _pick_encounter(desk: Desk, setup: FightSetup, depth: int) -> None:
    def then(chosen: FightSetup) -> None:
        desk.open(Naming(desk, chosen, depth))

    items = [
        _item(desk, replace(setup, encounter=path), path.stem, "prepared", then)
        for path in _for_this_game(places.encounters(), setup.rules)
    ]
    if not items:
        then(setup)
        return
    first = _item(desk, setup, "None", "add foes from the library", then)
    desk.open(Picker(desk, TITLE, "Which encounter?", [first, *items]))


def _unused_title() -> str:
    today = f"Fight of {datetime.now():%d %B}"
    taken = {path.stem for path in places.files_in(places.fights())}
    titles = (today if number == 1 else f"{today} {number}" for number in count(1))
    return next(title for title in titles if places.slug(title) not in taken)


class Naming(Page):
    def __init__(self, desk: Desk, setup: FightSetup, depth: int) -> None:
        super().__init__(desk)
        self._plan, self._depth = setup, depth
        saved = starting.line_up(replace(setup, warnings=[]), desk.config)
        self._editor = Editor(saved.header.title if setup.encounter else _unused_title(), True)
        self._line_up = _line_up(saved)

    def press(self, key: str) -> None:
        if key == "escape":
            self.desk.close()
        elif key == "enter":
            setup = replace(self._plan, title=self._editor.text.strip(), warnings=[])
            session = starting.new_fight(setup, self.desk.config)
            while len(self.desk.pages) > self._depth:
                self.desk.pages.pop().close()
            self.desk.open(Live(self.desk, session))
            self.desk.say(*(line(warn(warning)) for warning in setup.warnings))
        else:
            self._editor.press(key)

    def paste(self, text: str) -> None:
        self._editor.insert(text)

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong(TITLE)), line(TITLES[self._plan.rules])

    def hints(self) -> list[Hint]:
        return [("enter", "begin"), ("escape", "back")]

    def body(self, width: int, height: int) -> Picture:
        title = line(accent("› "), self._editor.shown(max(8, width - 6)))
        line_up = box("Line-up", wrap_all(self._line_up, width - 4), width, height - 3)
        return box("What is it called?", [title], width, 3, lit=True) + line_up
