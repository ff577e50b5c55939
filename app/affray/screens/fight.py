"""What the live fight and its review share: the five panes, and prompts that own the keys."""

from collections.abc import Callable, Iterable
from typing import cast

from textual import events
from textual.widget import Widget

from affray.draw.cells import Picture, fit, harmless, shortened, toned, width_of, wrap_all
from affray.draw.columns import columns
from affray.keys import Action, key_label
from affray.panes.content import PaneContent, whole
from affray.panes.view import FightView
from affray.prompts.prompt import Prompt, StillOpen
from affray.prompts.who import WhoPrompt
from affray.screens.base import AffrayScreen
from affray.widgets.board import AROUND, Board
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray_rules.engine.fight import Combatant
from affray_rules.errors import Refusal
from affray_rules.text import Line, counted, dim, line, plain


class FightScreen(AffrayScreen):
    """It takes every key itself, at once, so tags and prompts never wait for a widget."""

    IS_IMMEDIATE = True
    STATUS_ROWS = 2

    def __init__(self, actions: Iterable[Action]) -> None:
        super().__init__(actions)
        self.selected = ""
        self.prompt: Prompt | None = None
        self._popup = Pane(self._menu_content, "popup", self._choose)
        self._menu_rows = whole("", [])

    def view(self) -> FightView:
        raise NotImplementedError

    def resting_status(self, width: int) -> tuple[Line, Line]:
        """The two lines above the footer while nothing is being asked."""
        raise NotImplementedError

    def resting_hints(self) -> list[tuple[str, str]]:
        """Actions, with a word for each."""
        raise NotImplementedError

    # Drawing.

    def body(self) -> Iterable[Widget]:
        self.board = Board(self.view(), self._click, self.redraw_status)
        return self.board, self._popup

    def redraw(self) -> None:
        if isinstance(self.prompt, WhoPrompt):
            self.prompt.give_shortcuts(self.board.in_view())
        self.board.show(self.view())
        self._show_menu()
        super().redraw()

    def _show_menu(self) -> None:
        menu, (width, height) = self.prompt.menu() if self.prompt else None, self.app.size
        self._popup.display = menu is not None and height >= AROUND + 3
        if menu is None:
            return
        tall = min(menu.size, max(1, (height - AROUND) // 2 - 3))

        def lined_up(first: int, many: int) -> Picture:
            cells = [menu.row(n) for n in range(first, min(menu.size, first + many))]
            return columns(cells, width - 6, space=2)

        def rows(first: int, many: int) -> Picture:
            return [
                toned(fit(line("▶ ", row), inside), "selected") if n == menu.at else line("  ", row)
                for n, row in enumerate(lined_up(first, many), first)
            ]

        sample = lined_up(max(0, min(menu.at - (tall - 1) // 2, menu.size - tall)), tall)
        inside = min(width - 4, max(len(menu.title) + 8, *(width_of(row) + 2 for row in sample)))
        self._menu_rows = PaneContent(menu.title, menu.size, rows, max(0, menu.at))
        self._popup.styles.width, self._popup.styles.height = inside + 4, tall + 2
        self._popup.follow()
        self._popup.redraw()

    def _menu_content(self, width: int, height: int) -> PaneContent:
        return self._menu_rows

    def status(self, width: int) -> Picture:
        if self.prompt:
            context = (shortened(said, width) for said in self.prompt.context())
            return [*(self.notices(width) or wrap_all(context, width)), self.prompt.asking(width)]
        above, next_step = self.resting_status(width)
        return [*(self.notices(width) or [shortened(above, width)]), shortened(next_step, width)]

    def hints(self) -> list[Hint]:
        if self.prompt:
            return self.prompt.hints()
        return [(self.keymap.key(action), word) for action, word in self.resting_hints()]

    # Keys, paste and mouse.

    @property
    def is_typing(self) -> bool:
        return self.prompt is not None and self.prompt.takes_text

    def press(self, key: str) -> bool:
        action = self.keymap.action(key)
        if self.prompt and not (action == "suspend" and len(key) > 1):
            self._answer(lambda prompt: prompt.press(key))
        elif action:
            self.perform(action)
        elif len(key) == 1:
            lists, finds = (key_label(self.keymap.key(name)) for name in ("help", "palette"))
            finding = f", and {finds} finds an action by its words" if finds else ""
            raise Refusal(f"{key} does nothing here. {lists} lists the keys{finding}.")
        return True

    def paste(self, text: str) -> bool:
        if not self.prompt:
            raise Refusal("Nothing is asking for text, so the paste is ignored.")
        self._answer(lambda prompt: prompt.paste(text))
        return True

    def _answer(self, answer: Callable[[Prompt], Prompt | None]) -> None:
        """Give the open prompt its input. A refusal closes it, unless it is a `StillOpen`."""
        prompt, self.prompt = self.prompt, None
        try:
            self.prompt = answer(prompt) if prompt else None
        except StillOpen as refusal:
            self.prompt = refusal.prompt or prompt
            raise

    def perform(self, action: str) -> None:
        self.prompt = self.act(action) or self.prompt

    def act(self, action: str) -> Prompt | None:
        return cast("Prompt | None", getattr(self, f"do_{action}")())

    def _click(self, tag: str) -> None:
        if isinstance(who := self.prompt, WhoPrompt):
            self._answer(lambda _: who.pick(tag))
        else:
            self.selected = tag

    def _choose(self, row: int) -> None:
        self._answer(lambda prompt: prompt.choose(row))

    def on_text_selected(self, event: events.TextSelected) -> None:
        self._copy(self.get_selected_text() or "")

    def do_copy(self) -> None:
        view = self.view()
        told = view.steps[view.position].told
        self._copy("\n".join(harmless(plain(each.indented)) for each in told))

    def _copy(self, text: str) -> None:
        if text:
            self.app.copy_to_clipboard(text)
            self.message = [line(dim(f"Copied {counted(len(text.splitlines()), 'line')}."))]
            self.redraw_status()

    # Looking around.

    def in_focus(self) -> Combatant:
        if (one := self.view().focus) is None:
            raise Refusal("Nobody is here yet.")
        return one

    def _select(self, direction: int) -> None:
        tags, one = [one.tag for one in self.view().order], self.in_focus()
        self.board.follow()
        self.selected = tags[((tags.index(one.tag) if one.present else 0) + direction) % len(tags)]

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
        tag, board = self.in_focus().tag, self.board
        board.only = tag if self.selected not in ("", board.only) or not board.only else ""
        board.follow()

    def back_out(self) -> bool:
        """Leave one layer: the zoom, the selection or the filter. Say whether there was one."""
        board = self.board
        had_one = bool(board.zoomed or self.selected or board.only)
        if board.zoomed:
            board.zoomed = ""
        elif self.selected:
            self.selected = ""
        else:
            board.only = ""
        board.follow()
        return had_one
