"""Review: the five panes at any step. It holds no file, and so cannot write one."""

from bisect import bisect_left, bisect_right
from functools import cache

from textual import events
from textual.timer import Timer

from affray import routes
from affray.draw.cells import spread_out
from affray.keys import review_actions
from affray.panes.timeline import LEGEND, Timeline
from affray.panes.view import FightView
from affray.prompts.prompt import Prompt, TextPrompt
from affray.screens.fight import FightScreen
from affray.widgets.lines import LEFT_BUTTON
from affray_rules.errors import Refusal, quoted
from affray_rules.text import Line, accent, dim, joined, line, plain, strong
from affray_rules.words import unaccented
from affray_saves.play import starting

SECONDS_A_STEP = 0.7


class ReviewScreen(FightScreen):
    def __init__(self, route: routes.Review) -> None:
        super().__init__(review_actions())
        self._saved, self._history = route.saved, route.saved.history
        self._timeline = Timeline(self._history.in_effect)
        self._sought = ""
        self._matches = cache(self._find)
        self._playing: Timer | None = None
        self._stand_at(route.step)
        self.warn(route.saved.warnings)

    def _stand_at(self, step: int) -> None:
        self.step = max(0, min(self._history.position, step))
        self.fight = self._history.at(self.step)
        self._before = self._history.at(self.step - 1) if self.step else None

    def go_to(self, step: int) -> None:
        self._stand_at(step)
        self.board.follow()

    def view(self) -> FightView:
        return FightView(
            self.fight, self._history.steps, self.step, self.selected, before=self._before
        )

    def header(self, width: int) -> tuple[Line, Line]:
        title = joined([strong(self._saved.header.title), self._history.game.title])
        mode = accent("playing" if self._playing else "review")
        return title, joined([mode, f"step {self.step} of {self._history.position}"])

    def resting_status(self, width: int) -> tuple[Line, Line]:
        gist = line(self._history.steps[self.step].gist)
        legend = line(
            dim(f"  {LEGEND}" if width >= 110 else "  † dead » fled ! fear # armor * changed")
        )
        return spread_out(gist, legend, width), self._timeline.drawn(self.step, width)

    def resting_hints(self) -> list[tuple[str, str]]:
        return [
            ("play", "pause" if self._playing else "play"),
            ("step", "step"),
            ("next_round", "round"),
            ("next_turning_point", "turning point"),
            ("summary", "summary"),
            ("fork", "what if"),
            ("search", "search"),
            ("first_step", "start"),
            ("last_step", "end"),
            ("palette", "find"),
            ("help", "help"),
            ("quit", "back"),
        ]

    def act(self, action: str) -> Prompt | None:
        if action != "play":
            self._pause()
        return super().act(action)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        width, height = self.size
        if event.screen_y == height - 2 and event.button == LEFT_BUTTON and not self.prompt:
            self.go_to(self._timeline.step_at(event.screen_x - 1, width - 2))
            self.redraw()

    def _pause(self) -> None:
        if self._playing:
            self._playing.stop()
        self._playing = None

    def advance(self) -> None:
        """Play one step. Those with nothing to tell go by at once."""
        steps, step = self._history.steps, self.step + 1
        while step < self._history.position and not steps[step].told:
            step += 1
        self.go_to(step)
        if self.step == self._history.position:
            self._pause()
        self.redraw()

    def do_play(self) -> None:
        if self._playing:
            self._pause()
            return
        if self.step == self._history.position:
            self.go_to(0)
        self._playing = self.set_interval(SECONDS_A_STEP, self.advance)

    def do_step(self) -> None:
        self.go_to(self.step + 1)

    def do_step_back(self) -> None:
        self.go_to(self.step - 1)

    def do_first_step(self) -> None:
        self.go_to(0)

    def do_last_step(self) -> None:
        self.go_to(self._history.position)

    def _jump(self, stops: list[int], forward: bool, what: str) -> None:
        place = bisect_right(stops, self.step) if forward else bisect_left(stops, self.step) - 1
        if not 0 <= place < len(stops):
            raise Refusal(f"There is no {what} {'after' if forward else 'before'} this step.")
        self.go_to(stops[place])

    def do_next_round(self) -> None:
        self._jump(self._timeline.rounds, True, "new round")

    def do_previous_round(self) -> None:
        self._jump(self._timeline.rounds, False, "new round")

    def do_next_turning_point(self) -> None:
        self._jump(list(self._timeline.signs), True, "turning point")

    def do_previous_turning_point(self) -> None:
        self._jump(list(self._timeline.signs), False, "turning point")

    def _find(self, sought: str) -> list[int]:
        return [
            number
            for number, step in enumerate(self._history.in_effect)
            if any(sought in unaccented(plain(told.words)) for told in step.told)
        ]

    def do_search(self) -> Prompt:
        def search(text: str) -> None:
            self._sought = unaccented(text)
            self.do_next_match()

        return TextPrompt("Search the log › ", search, self._sought)

    def _match(self, forward: bool) -> None:
        if not self._sought:
            raise Refusal(f"Search first, with {self.keymap.key('search')}")
        if not (found := self._matches(self._sought)):
            raise Refusal(f"The log does not have {quoted(self._sought)}.")
        place = bisect_right(found, self.step) if forward else bisect_left(found, self.step) - 1
        self.go_to(found[place % len(found)])
        self.say(line(f"{quoted(self._sought)}: {place % len(found) + 1} of {len(found)}"))

    def do_next_match(self) -> None:
        self._match(forward=True)

    def do_previous_match(self) -> None:
        self._match(forward=False)

    def do_summary(self) -> None:
        self.host.open(routes.Summary(self._saved))

    def do_fork(self) -> None:
        said = f"A new fight from step {self.step}. The original is as it was."
        self.host.open(routes.Live(starting.fork(self._saved, self.step), (said,)))

    def do_help(self) -> None:
        self.host.open(routes.Help(self.keymap, self._history.game))

    def do_back(self) -> None:
        if not self.back_out() and self.app.screen_stack[2:]:
            self.host.go_back()

    def do_quit(self) -> None:
        self.host.go_back()
