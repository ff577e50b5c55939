"""Asking for the faces of real dice, one roll at a time, until the step can be decided."""

from collections.abc import Callable

from affray.prompts.prompt import Prompt, StillOpen
from affray_rules.dice.counting import FUDGE
from affray_rules.dice.faces import read_faces
from affray_rules.dice.sources import APP_ROLLS, DiceWanted
from affray_rules.errors import Refusal
from affray_rules.text import (
    Line,
    Part,
    accent,
    dim,
    format_working,
    good,
    joined,
    line,
    percent,
    strong,
)
from affray_saves.play.open_fight import Faces

Retry = Callable[[Faces], Prompt | None]
"""Decides the step again with these answers, and returns a prompt if it wants another roll."""

LINES_SO_FAR = 6
"""How many lines of what the step has already done are shown above the question."""
COUNT_WIDTH = 12
"""The room that is kept beside the answer for a count, such as `2 of 5`."""


class DicePrompt(Prompt):
    """A prompt for the faces of one roll. Enter alone has the app roll it."""

    def __init__(
        self,
        wanted: DiceWanted,
        answers: Faces,
        retry: Retry,
        offer: str,
        undo: tuple[str, Callable[[], Prompt | None]],
    ) -> None:
        """Ask for the roll that is `wanted`, given the `answers` to the step's earlier rolls.

        `offer` is filled in as the answer, if it suits these dice. `undo` is the key that undoes a
        step, and the function that does so.
        """
        self._undo_key, self._undo = undo
        self.wanted = wanted
        self._answers = answers
        self._retry = retry
        request = wanted.request
        roll = request.roll
        question = line(
            strong(request.name),
            f" {roll.label} ",
            strong(str(roll.pool)),
            dim(f"{roll.adds:+}" if roll.adds else ""),
            accent(" › "),
        )
        try:
            read_faces(offer, roll.pool)
        except Refusal:
            offer = ""
        super().__init__(question, offer)

    def press(self, key: str) -> Prompt | None:
        if self.editor.offered or not self.editor.text:
            if key == self._undo_key:
                return None if self._answers else self._undo()
            if key == "space":
                return self  # One Space too many on the way here must not wipe the offer.
        return super().press(key)

    def asking(self, width: int) -> Line:
        return line(super().asking(width - COUNT_WIDTH), self._count_of_faces())

    def _count_of_faces(self) -> Line:
        """Say how many of the faces have been typed, for several dice of one digit each."""
        pool = self.wanted.request.roll.pool
        text = self.editor.text
        typed = sum(letter.isdigit() for letter in text)
        is_a_digit_a_face = 3 < pool.sides < 10 and "=" not in text
        if not (typed and pool.dice > 1 and is_a_digit_a_face):
            return ()
        needed = pool.faces_needed([int(letter) for letter in text if letter in "0123456789"])
        count = f"  {typed} of {needed}"
        return line(good(count) if typed == needed else dim(count))

    def accept(self) -> Prompt | None:
        request = self.wanted.request
        faces = self.editor.text.strip()
        if faces:
            try:
                read_faces(faces, request.roll.pool)
            except Refusal as refusal:
                raise StillOpen(str(refusal)) from None
        answer = faces if faces else APP_ROLLS
        rollers_answers = [*self._answers.get(request.who, ()), answer]
        next_prompt = self._retry({**self._answers, request.who: rollers_answers})
        if next_prompt is None:
            return self.afterwards()
        if isinstance(next_prompt, DicePrompt):
            next_prompt.afterwards = self.afterwards
        return next_prompt

    def context(self) -> list[Line]:
        roll = self.wanted.request.roll
        about: list[Part] = []
        if len(roll.why) > 1:
            about.append(dim(format_working(roll.why)))
        if roll.need is not None:
            target = f"{roll.need} or less" if roll.low else str(roll.need)
            about.append(f"needs {target}: {percent(roll.chance())}")
        lines = list(self.wanted.so_far[-LINES_SO_FAR:])
        if about:
            lines.append(joined(about))
        return lines

    def hints(self) -> list[tuple[str, str]]:
        is_fudge = self.wanted.request.roll.pool.counting is FUDGE
        enter = "accept" if self.editor.text else "app rolls"
        return [
            ("+0-" if is_fudge else "digits", "the faces"),
            ("=", "a called total"),
            ("enter", enter),
            ("escape", "abandon"),
        ]
