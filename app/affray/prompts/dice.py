"""Asking for the faces of real dice, one roll at a time, until the step can be decided."""

from collections.abc import Callable

from affray.prompts.prompt import Prompt, StillOpen
from affray_rules.dice.counting import FUDGE
from affray_rules.dice.faces import read_faces
from affray_rules.dice.sources import APP_ROLLS, DiceWanted
from affray_rules.errors import Refusal
from affray_rules.text import Line, accent, dim, format_working, good, joined, line, percent, strong
from affray_saves.play.open_fight import Faces

Retry = Callable[[Faces], Prompt | None]
LINES_SO_FAR = 6


class DicePrompt(Prompt):
    def __init__(
        self,
        wanted: DiceWanted,
        answers: Faces,
        retry: Retry,
        before: str,
        undo: tuple[str, Callable[[], Prompt | None]],
    ) -> None:
        self._undo_key, self._undo = undo
        self.wanted, self._answers, self._retry = wanted, answers, retry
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
            read_faces(before, roll.pool)
        except Refusal:
            before = ""
        super().__init__(question, before)

    def press(self, key: str) -> Prompt | None:
        if self.editor.offered or not self.editor.text:
            if key == self._undo_key:
                return None if self._answers else self._undo()
            if key == "space":
                return self  # One Space too many on the way here must not wipe the offer.
        return super().press(key)

    def asking(self, width: int) -> Line:
        pool, text = self.wanted.request.roll.pool, self.editor.text
        typed = sum(letter.isdigit() for letter in text)
        countable = typed and pool.dice > 1 and 3 < pool.sides < 10 and "=" not in text
        needed = pool.faces_needed([int(letter) for letter in text if letter in "0123456789"])
        count = (good if typed == needed else dim)(f"  {typed} of {needed}")
        return line(super().asking(width - 12), count if countable else "")

    def accept(self) -> Prompt | None:
        request, faces = self.wanted.request, self.editor.text.strip()
        if faces:
            try:
                read_faces(faces, request.roll.pool)
            except Refusal as refusal:
                raise StillOpen(str(refusal)) from None
        theirs = [*self._answers.get(request.who, ()), faces or APP_ROLLS]
        following = self._retry({**self._answers, request.who: theirs})
        if isinstance(following, DicePrompt):
            following.afterwards = self.afterwards
        return following or self.afterwards()

    def context(self) -> list[Line]:
        roll = self.wanted.request.roll
        need = f"needs {roll.need}{' or less' * roll.low}: {percent(roll.chance())}"
        about = joined(
            [
                dim(format_working(roll.why) if len(roll.why) > 1 else ""),
                need if roll.need is not None else "",
            ]
        )
        return [*self.wanted.so_far[-LINES_SO_FAR:], *([about] if about else [])]

    def hints(self) -> list[tuple[str, str]]:
        enter = "accept" if self.editor.text else "app rolls"
        return [
            ("+0-" if self.wanted.request.roll.pool.counting is FUDGE else "digits", "the faces"),
            ("=", "a called total"),
            ("enter", enter),
            ("escape", "abandon"),
        ]
