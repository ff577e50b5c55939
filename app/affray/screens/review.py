"""Review: the five panes at any step. It holds no file: the live screen makes any amendment."""

from bisect import bisect_left, bisect_right
from functools import cache

from textual import events
from textual.timer import Timer

from affray import routes
from affray.draw.cells import spread_out
from affray.keys import review_actions
from affray.panes.log import AMENDED, amendment_lines
from affray.panes.timeline import LEGEND, Timeline
from affray.panes.view import FightView
from affray.prompts.prompt import Prompt, TextPrompt
from affray.screens.fight import FightScreen
from affray.widgets.lines import LEFT_BUTTON
from affray_rules.errors import Refusal, quoted
from affray_rules.text import Line, accent, dim, joined, line, plain, strong
from affray_rules.words import unaccented
from affray_saves.play import starting
from affray_saves.play.session import Session

SECONDS_A_STEP = 0.7
WIDTH_FOR_FULL_LEGEND = 110
SHORT_LEGEND = "† dead » fled ! fear # armor * changed"


class ReviewScreen(FightScreen):
    """Replays a saved fight, with a timeline to move along and a search of its log."""

    def __init__(self, route: routes.Review) -> None:
        super().__init__(review_actions())
        self._route = route
        self._saved = route.saved
        self._history = route.saved.history
        self._timeline = Timeline(self._history.in_effect)
        self._sought = ""  # The text that was last searched for.
        self._steps_matching = cache(self._find_in_log)
        self._play_timer: Timer | None = None
        self._load_step(route.step)
        self.warn(route.saved.warnings)

    def _load_step(self, step: int) -> None:
        """Work out the fight as it stood at this step, and at the one before."""
        self.step = max(0, min(self._history.position, step))
        self.fight = self._history.at(self.step)
        self._before = self._history.at(self.step - 1) if self.step else None

    def go_to(self, step: int) -> None:
        """Show the fight at this step, or at the nearest one that it has."""
        self._load_step(step)
        self.board.follow()

    def view(self) -> FightView:
        return FightView(
            self.fight,
            self._history.steps,
            self.step,
            self.selected,
            before=self._before,
            shows_amendments=True,
        )

    def header(self, width: int) -> tuple[Line, Line]:
        title = joined([strong(self._saved.header.title), self._history.game.title])
        mode = accent("playing" if self._play_timer else "review")
        return title, joined([mode, f"step {self.step} of {self._history.position}"])

    def resting_status(self, width: int) -> tuple[Line, Line]:
        gist = line(self._history.steps[self.step].gist)
        legend = LEGEND if width >= WIDTH_FOR_FULL_LEGEND else SHORT_LEGEND
        if self._timeline.amended:
            legend = f"{AMENDED} amended  {legend}"
        upper = spread_out(gist, line(dim(f"  {legend}")), width)
        return upper, self._timeline.draw(self.step, width)

    def resting_hints(self) -> list[tuple[str, str]]:
        return [
            ("play", "pause" if self._play_timer else "play"),
            ("step", "step"),
            ("next_round", "round"),
            ("next_turning_point", "turning point"),
            ("summary", "summary"),
            ("fork", "what if"),
            ("amend", "fix"),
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
        is_on_the_timeline = event.screen_y == height - 2
        if is_on_the_timeline and event.button == LEFT_BUTTON and not self.prompt:
            self.go_to(self._timeline.step_at(event.screen_x - 1, width - 2))
            self.redraw()

    def _pause(self) -> None:
        if self._play_timer:
            self._play_timer.stop()
        self._play_timer = None

    def advance(self) -> None:
        """Play on to the next step that has something in the log, and pause at the last."""
        steps = self._history.steps
        step = self.step + 1
        while step < self._history.position and not steps[step].log_lines:
            step += 1
        self.go_to(step)
        if self.step == self._history.position:
            self._pause()
        self.redraw()

    def do_play(self) -> None:
        if self._play_timer:
            self._pause()
            return
        if self.step == self._history.position:
            self.go_to(0)
        self._play_timer = self.set_interval(SECONDS_A_STEP, self.advance)

    def do_step(self) -> None:
        self.go_to(self.step + 1)

    def do_step_back(self) -> None:
        self.go_to(self.step - 1)

    def do_first_step(self) -> None:
        self.go_to(0)

    def do_last_step(self) -> None:
        self.go_to(self._history.position)

    def _nearest_place(self, stops: list[int], *, forward: bool) -> int:
        """Return the index of the first stop after this step, or of the last one before it.

        If there is no such stop, the index is just off that end of the list.
        """
        if forward:
            return bisect_right(stops, self.step)
        return bisect_left(stops, self.step) - 1

    def _jump(self, stops: list[int], what: str, *, forward: bool) -> None:
        """Go to the nearest of these steps in one direction, or say that there is no `what`."""
        place = self._nearest_place(stops, forward=forward)
        if not 0 <= place < len(stops):
            raise Refusal(f"There is no {what} {'after' if forward else 'before'} this step.")
        self.go_to(stops[place])

    def do_next_round(self) -> None:
        self._jump(self._timeline.rounds, "new round", forward=True)

    def do_previous_round(self) -> None:
        self._jump(self._timeline.rounds, "new round", forward=False)

    def do_next_turning_point(self) -> None:
        self._jump(self._timeline.stops, "turning point", forward=True)

    def do_previous_turning_point(self) -> None:
        self._jump(self._timeline.stops, "turning point", forward=False)

    def _find_in_log(self, sought: str) -> list[int]:
        """Return the numbers of the steps whose log holds this text."""
        found = []
        for number, step in enumerate(self._history.in_effect):
            lines = [*amendment_lines(step), *(told.words for told in step.log_lines)]
            if any(sought in unaccented(plain(words)) for words in lines):
                found.append(number)
        return found

    def do_search(self) -> Prompt:
        def search(text: str) -> None:
            self._sought = unaccented(text)
            self.do_next_match()

        return TextPrompt("Search the log › ", search, self._sought)

    def _go_to_match(self, *, forward: bool) -> None:
        """Go to the nearest match of the search in one direction, wrapping round at the end."""
        if not self._sought:
            raise Refusal(f"Search first, with {self.keymap.key('search')}")
        found = self._steps_matching(self._sought)
        if not found:
            raise Refusal(f"The log does not have {quoted(self._sought)}.")
        place = self._nearest_place(found, forward=forward) % len(found)
        self.go_to(found[place])
        self.say(line(f"{quoted(self._sought)}: {place + 1} of {len(found)}"))

    def do_next_match(self) -> None:
        self._go_to_match(forward=True)

    def do_previous_match(self) -> None:
        self._go_to_match(forward=False)

    def do_summary(self) -> None:
        self.host.open(routes.Summary(self._saved))

    def do_fork(self) -> None:
        notice = f"A new fight from step {self.step}. The original is as it was."
        self.host.open(routes.Live(starting.fork(self._saved, self.step), warnings=(notice,)))

    def do_amend(self) -> None:
        """Leave for the live screen, with this step picked in its log."""
        if self.fight.is_party:
            raise Refusal("A party's record is not amended: amend the fight that changed it.")
        step = max(1, self.step)
        if self._route.amend:
            self.host.go_back()
            self._route.amend(step)
        else:
            self.host.open(routes.Live(Session.open(self._route.path), amending=step), replacing=1)

    def do_help(self) -> None:
        self.host.open(routes.Help(self.keymap, self._history.game))

    def do_back(self) -> None:
        """Back out one layer, or leave the review, unless that would leave Affray."""
        has_a_screen_below = len(self.app.screen_stack) > 2  # The lowest is Textual's blank one.
        if not self.back_out() and has_a_screen_below:
            self.host.go_back()

    def do_quit(self) -> None:
        self.host.go_back()
