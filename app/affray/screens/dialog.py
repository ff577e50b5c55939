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
from affray.panes.content import PaneContent, content_from_rows
from affray.routes import Answer, Outcome, Question
from affray.screens.base import LIST_MOVES, AffrayScreen
from affray.widgets.lines import Hint
from affray.widgets.pane import Pane
from affray.widgets.tables import LineList
from affray_rules.games import GameListing
from affray_rules.text import Line, dim, line, strong
from affray_rules.words import holds_every_word
from affray_saves.fights import game_files


def which_game(
    then: Callable[[str], Outcome], among: Mapping[str, GameListing] | None = None
) -> Question:
    """Return a question that lists the games, or those `among`. `then` gets the name chosen."""
    games = among or game_files.all_games()
    answers = [Answer(game.title, game.about, partial(then, name)) for name, game in games.items()]
    return Question("Which game?", answers)


class Dialog(AffrayScreen):
    """Asks a `Question`, and then any that its answer leads to."""

    AUTO_FOCUS = "Input"
    BINDINGS = [("escape", "step_back"), *LIST_MOVES]

    def __init__(self, route: routes.Ask) -> None:
        super().__init__()
        self._heading = route.title
        self._asked = [route.first]  # The questions so far, which Esc goes back through.
        self._replacing = route.replacing
        self._found: list[Answer] = []  # The answers that match what is typed.
        self._text = Input(compact=True)
        self._list = LineList()
        self._list.can_focus = False
        self._preview = Pane(self._preview_content, "preview")
        self._box = Vertical(self._text, self._list, id="question")

    @property
    def _question(self) -> Question:
        return self._asked[-1]

    def body(self) -> Iterable[Widget]:
        yield Vertical(self._box, self._preview, id="dialog")

    def header(self, width: int) -> tuple[Line, Line]:
        return line(strong(self._heading)), ()

    def hints(self) -> list[Hint]:
        if self._question.take_text:
            return [("enter", self._question.verb), ("escape", "back")]
        return [("a-z", "filter"), ("↑↓", "move"), ("enter", "choose"), ("escape", "back")]

    def on_mount(self) -> None:
        self._show_question()

    def _follow_answer(self, take: Callable[[], Outcome]) -> None:
        """Take an answer, and go where it leads: to a question, to a screen, or back."""
        outcome = take()
        if isinstance(outcome, Question):
            self._asked.append(outcome)
            self._show_question()
        elif outcome:
            self.host.open(outcome, self._replacing)
        else:
            self.host.go_back()

    def _show_question(self) -> None:
        question = self._question
        self._box.border_title = Content(harmless(question.words))
        self._text.placeholder = "" if question.take_text else "Type to filter"
        self._text.value = harmless(question.offered)
        self._text.select_all()
        self._list.display = not question.take_text
        self._filter_answers()

    @on(Input.Changed)
    def _filter_answers(self) -> None:
        self._found = [
            answer
            for answer in self._question.answers
            if holds_every_word(f"{answer.name} {answer.about}", self._text.value)
        ]
        rows = [(line(strong(answer.name)), line(dim(answer.about))) for answer in self._found]
        self._list.show(rows)
        self._show_preview()

    @property
    def _chosen(self) -> Answer | None:
        """The highlighted answer, if any is listed."""
        row = self._list.highlighted or 0
        return self._found[row] if row < len(self._found) else None

    def _preview_lines(self) -> list[Line]:
        if self._chosen:
            return self._chosen.preview()
        if self._question.answers:
            return [line(dim("Nothing matches what is typed."))]
        return list(self._question.preview)

    def _preview_content(self, width: int, height: int) -> PaneContent:
        title = "Line-up" if self._chosen or not self._question.answers else ""
        return content_from_rows(title, wrap_all(self._preview_lines(), width))

    @on(OptionList.OptionHighlighted)
    def _show_preview(self) -> None:
        self._preview.display = bool(self._preview_lines())
        self._preview.redraw()

    def action_move(self, rows: int) -> None:
        self._list.move(rows)

    def action_step_back(self) -> None:
        """Clear the filter, or else return to the question before, or else close."""
        if self._text.value and not self._question.take_text:
            self._text.clear()
        elif len(self._asked) > 1:
            self._asked.pop()
            self._show_question()
        else:
            self.host.go_back()

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _submit_answer(self) -> None:
        if take_text := self._question.take_text:
            take = partial(take_text, self._text.value.strip())
            self.host.do_next(partial(self._follow_answer, take))
        elif self._chosen:
            self.host.do_next(partial(self._follow_answer, self._chosen.take))
