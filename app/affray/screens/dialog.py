"""A small box over the screen before it, which asks one question after another."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from textual import on
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList

from affray import routes
from affray.draw.cells import harmless, wrap_all
from affray.panes.content import PaneContent, whole
from affray.routes import Answer, Outcome, Question
from affray.screens.base import LIST_MOVES, AffrayScreen
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray.widgets.tables import LineList
from affray_rules.games import Shipped
from affray_rules.text import Line, dim, line, strong
from affray_rules.words import holds_every_word
from affray_saves.fights import game_files


def which_game(
    then: Callable[[str], Outcome], among: Mapping[str, Shipped] | None = None
) -> Question:
    known = among or game_files.everything()
    games = [Answer(each.title, each.about, partial(then, name)) for name, each in known.items()]
    return Question("Which game?", games)


class Dialog(AffrayScreen):
    AUTO_FOCUS = "Input"
    BINDINGS = [
        ("escape", "step_back"),
        *LIST_MOVES,
    ]

    def __init__(self, route: routes.Ask) -> None:
        super().__init__()
        self._heading, self._asked, self._replacing = route.title, [route.first], route.replacing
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
            return [("enter", self._asked[-1].verb), ("escape", "back")]
        return [("a-z", "filter"), ("↑↓", "move"), ("enter", "choose"), ("escape", "back")]

    def on_mount(self) -> None:
        self._show_question()

    def _go_on(self, take: Callable[[], Outcome]) -> None:
        outcome = take()
        if isinstance(outcome, Question):
            self._asked.append(outcome)
            self._show_question()
        elif outcome:
            self.host.open(outcome, self._replacing)
        else:
            self.host.go_back()

    def _show_question(self) -> None:
        question = self._asked[-1]
        self._box.border_title = Content(harmless(question.words))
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
        question = self._asked[-1]
        return (
            [line(dim("Nothing matches what is typed."))]
            if question.answers
            else [*question.preview]
        )

    def _preview_content(self, width: int, height: int) -> PaneContent:
        title = "Line-up" if self._chosen or not self._asked[-1].answers else ""
        return whole(title, wrap_all(self._preview_lines(), width))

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
            self.host.do_next(partial(self._go_on, partial(take_text, self._text.value.strip())))
        elif self._chosen:
            self.host.do_next(partial(self._go_on, self._chosen.take))
