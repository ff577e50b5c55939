"""What the live fight and its review share: the five panes, a keymap, and prompts."""

from abc import abstractmethod
from collections.abc import Iterable

from affray.desk import Desk
from affray.draw.boxes import box, columns, hidden_rows, lay_over, pointed_at, window
from affray.draw.cells import Picture, shortened, width_of, wrap_all
from affray.keys import Action, Keymap, shown
from affray.pages.page import Hint, Page
from affray.panes.board import Board
from affray.panes.scene import Scene
from affray.prompts.prompt import Menu, Prompt
from affray.prompts.slots import StillOpen
from affray.prompts.who import WhoPrompt
from affray_rules.engine.fight import Combatant
from affray_rules.errors import Refusal
from affray_rules.text import Line


class Paned(Page):
    """The action `name` is done by the method `do_name`."""

    status_rows = 2

    def __init__(self, desk: Desk, actions: Iterable[Action]) -> None:
        super().__init__(desk)
        self.keymap = Keymap(actions, desk.keys)
        self.board = Board()
        self.selected = ""
        self.prompt: Prompt | None = None

    @abstractmethod
    def scene(self) -> Scene: ...

    @abstractmethod
    def resting_status(self, width: int) -> tuple[Line, Line]:
        """The two lines above the footer while nothing is being asked."""

    @abstractmethod
    def resting_hints(self) -> list[tuple[str, str]]:
        """Actions, with a word for each."""

    def act(self, action: str) -> Prompt | None:
        prompt: Prompt | None = getattr(self, f"do_{action}")()
        return prompt

    def press(self, key: str) -> None:
        prompt, self.prompt = self.prompt, None
        if prompt:
            try:
                self.prompt = prompt.press(key)
            except StillOpen:
                self.prompt = prompt
                raise
        elif action := self.keymap.action(key):
            self.prompt = self.act(action)
        elif len(key) == 1:
            raise Refusal(
                f"{key} does nothing here. {shown(self.keymap.key('help'))} lists the keys."
            )

    def paste(self, text: str) -> None:
        if self.prompt:
            self.prompt.editor.insert(text)

    def click_body(self, x: int, y: int) -> None:
        prompt, tag = self.prompt, self.board.tag_at(self.scene(), x, y)
        if tag and isinstance(prompt, WhoPrompt):
            self.prompt = None
            self.prompt = prompt.pick(tag)
        elif tag:
            self.selected = tag

    def scroll(self, x: int, y: int, rows: int) -> None:
        if pane := self.board.pane_at(x, y - 1):
            self.board.scroll(pane, rows)

    def focus(self) -> Combatant:
        if (one := self.scene().focus) is None:
            raise Refusal("Nobody is here yet.")
        return one

    def follow_the_turn(self) -> None:
        self.selected = ""
        self.board.follow()

    def _select(self, direction: int) -> None:
        tags = [one.tag for one in self.scene().order]
        at = tags.index(self.focus().tag) if self.focus().present else 0
        self.board.follow()
        self.selected = tags[(at + direction) % len(tags)]

    def do_select_next(self) -> None:
        self._select(1)

    def do_select_previous(self) -> None:
        self._select(-1)

    def do_zoom(self) -> None:
        self.board.zoom(1)

    def do_zoom_back(self) -> None:
        self.board.zoom(-1)

    def do_scroll_up(self) -> None:
        self.board.page(-1)

    def do_scroll_down(self) -> None:
        self.board.page(1)

    def do_filter(self) -> None:
        tag = self.focus().tag
        self.board.only = (
            tag if self.selected not in ("", self.board.only) or not self.board.only else ""
        )
        self.board.follow()

    def back_out(self) -> bool:
        """Whether there was a layer to back out of."""
        if self.board.zoomed:
            self.board.zoomed = ""
        elif self.selected:
            self.follow_the_turn()
        elif self.board.only:
            self.board.only = ""
        else:
            self.board.follow()
            return False
        return True

    def body(self, width: int, height: int) -> Picture:
        picture = self.board.draw(self.scene(), width, height)
        menu = self.prompt.menu() if self.prompt else None
        if menu and height >= 3:
            popup = _popup(menu, width, height)
            picture = lay_over(picture, popup, 0, height - len(popup))
        return picture

    def status(self, width: int) -> list[Line]:
        if self.prompt:
            return [
                *(
                    self.notices(width)
                    or wrap_all(
                        (shortened(said, width - 2) for said in self.prompt.context()), width - 2
                    )
                ),
                self.prompt.asking(width - 2),
            ]
        above, next_step = self.resting_status(width - 2)
        return [
            *(self.notices(width) or [shortened(above, width - 2)]),
            shortened(next_step, width - 2),
        ]

    def hints(self) -> list[Hint]:
        if self.prompt:
            return self.prompt.hints()
        return [(self.keymap.key(action), word) for action, word in self.resting_hints()]


def _popup(menu: Menu, width: int, room: int) -> Picture:
    height = min(menu.size, max(1, room // 2 - 3))
    first = window(menu.size, height, max(0, menu.at))
    rows = columns([menu.row(n) for n in range(first, first + height)], width - 6, space=2)
    inside = min(width - 4, max(len(menu.title) + 8, *(width_of(row) + 2 for row in rows)))
    lit = pointed_at(rows, menu.at - first, inside)
    more = hidden_rows(first, height, menu.size)
    return box(menu.title, lit, inside + 4, height + 2, more=more, lit=True)
