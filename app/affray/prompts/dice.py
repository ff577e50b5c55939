"""Asking for the faces of real dice, one roll at a time, until the step can be decided."""

from collections.abc import Callable

from affray.prompts.prompt import Prompt, StillOpen
from affray_rules.dice.counting import FUDGE
from affray_rules.dice.faces import read_faces
from affray_rules.dice.pool import Roll
from affray_rules.dice.sources import APP_ROLLS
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
from affray_saves.play.open_fight import Waiting

Answer = Callable[[str], Prompt | None]
"""Takes the faces that were typed, and returns a prompt if there is more to ask."""

LINES_SO_FAR = 6
"""How many lines of what the step has already done are shown above the question."""
COUNT_WIDTH = 12
"""The room that is kept beside the answer for a count, such as `2 of 5`."""


class FacesPrompt(Prompt):
    """A prompt for the faces of one roll. Enter alone has the app roll it."""

    def __init__(self, roller: str, roll: Roll, offer: str, answer: Answer) -> None:
        """Ask for someone's roll. `offer` is filled in as the answer, if it suits these dice."""
        self._roll = roll
        self._answer = answer
        question = line(
            strong(roller),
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

    def asking(self, width: int) -> Line:
        return line(super().asking(width - COUNT_WIDTH), self._count_of_faces())

    def _count_of_faces(self) -> Line:
        """Say how many of the faces have been typed, for several dice of one digit each."""
        pool = self._roll.pool
        text = self.editor.text
        typed = sum(letter.isdigit() for letter in text)
        is_a_digit_a_face = 3 < pool.sides < 10 and "=" not in text
        if not (typed and pool.dice > 1 and is_a_digit_a_face):
            return ()
        needed = pool.faces_needed([int(letter) for letter in text if letter in "0123456789"])
        count = f"  {typed} of {needed}"
        return line(good(count) if typed == needed else dim(count))

    def accept(self) -> Prompt | None:
        faces = self.editor.text.strip()
        if faces:
            try:
                read_faces(faces, self._roll.pool)
            except Refusal as refusal:
                raise StillOpen(str(refusal)) from None
        return self.followed_by(self._answer(faces if faces else APP_ROLLS))

    def context(self) -> list[Line]:
        roll = self._roll
        about: list[Part] = []
        if len(roll.why) > 1:
            about.append(dim(format_working(roll.why)))
        if roll.need is not None:
            target = f"{roll.need} or less" if roll.low else str(roll.need)
            about.append(f"needs {target}: {percent(roll.chance())}")
        return [joined(about)] if about else []

    def hints(self) -> list[tuple[str, str]]:
        is_fudge = self._roll.pool.counting is FUDGE
        enter = "accept" if self.editor.text else "app rolls"
        return [
            ("+0-" if is_fudge else "digits", "the faces"),
            ("=", "a called total"),
            ("enter", enter),
            ("escape", "abandon"),
        ]


class DicePrompt(FacesPrompt):
    """A prompt for the roll that a session is waiting for."""

    def __init__(
        self,
        waiting: Waiting,
        offer: str,
        answer: Answer,
        undo: tuple[str, Callable[[], Prompt | None]],
    ) -> None:
        """`undo` is the key that undoes a step, and the function that does so."""
        request = waiting.wanted.request
        super().__init__(request.name, request.roll, offer, answer)
        self.waiting = waiting
        self._undo_key, self._undo = undo

    def press(self, key: str) -> Prompt | None:
        if self.editor.offered or not self.editor.text:
            if key == self._undo_key:
                has_begun = self.waiting.answers or self.waiting.is_in_the_past
                return None if has_begun else self._undo()
            if key == "space":
                return self  # One Space too many on the way here must not wipe the offer.
        return super().press(key)

    def context(self) -> list[Line]:
        lines = [*self.waiting.wanted.so_far[-LINES_SO_FAR:], *super().context()]
        if self.waiting.is_in_the_past:
            when = (
                f"In round {self.waiting.wanted.round}, the" if self.waiting.wanted.round else "The"
            )
            lines.insert(0, line(accent(f"{when} amendment calls for a roll that was never made:")))
        return lines
