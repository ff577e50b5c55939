"""Putting a past step right, from the live screen."""

from dataclasses import replace
from typing import TYPE_CHECKING

from affray.panes.log import steps_told
from affray.panes.view import FightView
from affray.prompts.prompt import Prompt, StillOpen
from affray.screens.session import SessionScreen
from affray_rules.amending.correction import Correction
from affray_rules.errors import Refusal
from affray_saves.play.session import Session

if TYPE_CHECKING:
    from affray.prompts.steps import StepPicker


class MendingScreen(SessionScreen):
    """The part of the live screen in which a step is picked in the log, and amended.

    While one is picked, the panes show the fight as it stood then.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._picker: StepPicker | None = None  # It lasts through the prompts that follow it.

    def do_amend(self) -> Prompt:
        return self.pick_a_step(self.session.history.position)

    def do_omit(self) -> Prompt:
        return self.pick_a_step(self.session.history.position, on_enter="o")

    def do_insert(self) -> Prompt:
        return self.pick_a_step(self.session.history.position, on_enter="i")

    def pick_a_step(self, first: int, on_enter: str = "") -> "StepPicker":
        """Return the prompt that picks a step, beginning at this one."""
        from affray.prompts.steps import StepPicker

        self._picker = StepPicker(self, first, on_enter)
        return self._picker

    def steps_in_the_log(self) -> list[int]:
        only = self.board.only if self.is_mounted else ""
        return steps_told(self.session.history.in_effect, only)

    def correct(self, correction: Correction) -> Prompt | None:
        try:
            prompt = self.carry_out(correction.how, self.session.amend(correction, {}))
        except Refusal as refusal:
            raise StillOpen(str(refusal), self._picker) from None
        self._picker = None
        return prompt

    def press(self, key: str) -> bool:
        if key == "escape" and self.prompt and self._picker not in (None, self.prompt):
            self.prompt = self._picker  # One layer back is the picking of the step.
            return True
        return super().press(key)

    def click_step(self, number: int, is_a_right_click: bool) -> None:
        """Pick a step that was clicked in the log. Only the right button can begin the picking."""
        picker = None
        if self.prompt:
            picker = self._picker
        elif is_a_right_click and "amend" in self.session.commands:
            picker = self.pick_a_step(number)
        if picker:
            self.prompt = picker
            self._feed_prompt(lambda _: picker.pick(number))

    def as_it_was_then(self, view: FightView) -> FightView:
        """Return a view of the step that is being put right, if one is, or else the same view."""
        if not self.prompt:
            self._picker = None
        if self._picker is None:
            return view
        number, moment = self._picker.picked.number, self._picker.picked.moment
        view = replace(view, picked=number, log_end=view.position, preview=None, report=None)
        if self.prompt is not self._picker:
            return replace(view, fight=moment.fight, position=number - 1)
        return replace(view, fight=moment.after, position=number, before=moment.fight)
