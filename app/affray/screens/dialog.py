"""A small box over the screen before it, which asks one question after another."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from textual import on
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input, OptionList

from affray.draw.cells import harmless, wrap_all
from affray.panes.content import PaneContent, whole
from affray.screens.base import LIST_MOVES, AffrayScreen
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray.widgets.tables import LineList
from affray_rules.text import Line, dim, line, strong
from affray_rules.words import holds_every_word


class Answer(NamedTuple):
    name: str
    about: str
    take: Callable[[], None]
    preview: Callable[[], list[Line]] = list


class Question(NamedTuple):
    """It has answers to pick from, filtered by typing; or else it takes the text itself."""

    words: str
    answers: Sequence[Answer] = ()
    offered: str = ""
    take_text: Callable[[str], None] | None = None
    preview: Sequence[Line] = ()


class Dialog(AffrayScreen):
    AUTO_FOCUS = "Input"
    BINDINGS = [
        ("escape", "step_back"),
        *LIST_MOVES,
    ]

    def __init__(self, title: str, first: Question) -> None:
        super().__init__()
        self._heading, self._asked = title, [first]
        self._found: list[Answer] = []
        self._text, self._list = Input(compact=True), LineList()
        self._list.can_focus = False
        self._preview = Pane(self._preview_content, "preview")
        self._box = Vertical(self._text, self._list, id="question")

    def body(self) -> Iterable[Widget]:
        yield Vertical(self._box, self._preview, id="dialog")

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong(self._heading)), ()

    def hints(self) -> list[Hint]:
        if self._asked[-1].take_text:
            return [("enter", "begin"), ("escape", "back")]
        return [("a-z", "filter"), ("↑↓", "move"), ("enter", "choose"), ("escape", "back")]

    def on_mount(self) -> None:
        self._show_question()

    def ask(self, question: Question) -> None:
        self._asked.append(question)
        self._show_question()

    def _show_question(self) -> None:
        question = self._asked[-1]
        self._box.border_title = question.words
        self._text.placeholder = "" if question.take_text else "Type to filter"
        self._text.value = harmless(question.offered)
        self._text.select_all()
        self._list.display = not question.take_text
        self._filter()

    @on(Input.Changed)
    def _filter(self) -> None:
        answers, typed = self._asked[-1].answers, self._text.value
        self._found = [
            each for each in answers if holds_every_word(f"{each.name} {each.about}", typed)
        ]
        self._list.show([(line(strong(each.name)), line(dim(each.about))) for each in self._found])
        self._show_preview()

    @property
    def _chosen(self) -> Answer | None:
        return next(iter(self._found[self._list.highlighted or 0 :]), None)

    def _preview_lines(self) -> list[Line]:
        if self._chosen:
            return self._chosen.preview()
        return list(self._asked[-1].preview) or [line(dim("Nothing matches what is typed."))]

    def _preview_content(self, width: int, height: int) -> PaneContent:
        return whole("Line-up", wrap_all(self._preview_lines(), width))

    @on(OptionList.OptionHighlighted)
    def _show_preview(self) -> None:
        self._preview.display = bool(self._preview_lines())
        self._preview.redraw()

    def action_move(self, rows: int) -> None:
        self._list.move(rows)

    def action_step_back(self) -> None:
        if self._text.value and not self._asked[-1].take_text:
            self._text.clear()
        elif self._asked[1:]:
            self._asked.pop()
            self._show_question()
        else:
            self.host.go_back()

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _answered(self) -> None:
        if take_text := self._asked[-1].take_text:
            self.host.do_next(partial(take_text, self._text.value.strip()))
        elif self._chosen:
            self.host.do_next(self._chosen.take)
