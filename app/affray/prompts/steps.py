"""Picking a past step in the log, and saying what was wrong with it."""

from functools import partial
from string import ascii_lowercase
from typing import Protocol

from affray.keys import Keymap
from affray.prompts.command_line import CommandLine, Submit
from affray.prompts.dice import FacesPrompt
from affray.prompts.editor import Editor
from affray.prompts.prompt import Prompt, StillOpen, Way, WayMenu
from affray.prompts.slots import ChoicePrompt, PartialCommand
from affray.prompts.who import WhoPrompt
from affray_rules.amending.correction import Correction
from affray_rules.amending.offer import Detail, offer_for
from affray_rules.dice.faces import read_faces
from affray_rules.engine.events.action import Rolled
from affray_rules.errors import Refusal
from affray_rules.language.command import Command
from affray_rules.text import Line, Span, accent, dim, joined, line, strong
from affray_saves.play.moment import Moment
from affray_saves.play.session import Session

MOVES = {"up": -1, "k": -1, "left": -1, "down": 1, "j": 1, "right": 1}
MOVES |= {"pageup": -10, "pagedown": 10, "home": -1_000_000, "end": 1_000_000}
OWN_KEYS = "doie" + "".join(key for key in MOVES if len(key) == 1)
"""No detail of a step is given one of these keys."""


class Mender(Protocol):
    """What the picking of a step needs of its screen."""

    session: Session
    keymap: Keymap
    picked: int  # The number of the step that is being put right.

    def correct(self, correction: Correction) -> Prompt | None:
        """Make a correction, and return the prompt for anything that it needs."""

    def steps_in_the_log(self) -> list[int]:
        """Return the numbers of the steps that can be picked, in order."""


class StepPicker(Prompt):
    """A prompt at which ↑ and ↓ pick a step, and a letter says what to change about it."""

    def __init__(self, mender: Mender, wanted: int, on_enter: str = "") -> None:
        """Begin at the step `wanted`, or the nearest before it. Enter does the key `on_enter`."""
        super().__init__(())
        self._mender = mender
        self._on_enter = on_enter
        self._numbers = mender.steps_in_the_log()
        if not self._numbers:
            raise Refusal("The log has no step to put right yet.")
        self._go_to(sum(number <= wanted for number in self._numbers) - 1)

    def _go_to(self, place: int) -> None:
        session = self._mender.session
        self._place = max(0, min(place, len(self._numbers) - 1))
        self._number = self._mender.picked = self._numbers[self._place]
        self._step = session.history.steps[self._number]
        self.moment = Moment(session, self._number)
        self._offer = offer_for(self._step, self.moment.fight, session.library)
        self._ways = self._ways_to_change_it()

    def _ways_to_change_it(self) -> dict[str, Way]:
        ways: dict[str, Way] = {}
        for detail in self._offer.details:
            name = detail.slot.name
            letters = (each for each in name + ascii_lowercase if each.isalpha())
            key = next(each for each in letters if each not in ways and each not in OWN_KEYS)
            ways[key] = Way(name, detail.words, partial(self._ask_for, detail))
        if rolls := list(self._offer.rolls.values()):
            faces = rolls[0].as_typed() if len(rolls) == 1 else f"{len(rolls)} rolls"
            ways["d"] = Way("dice", faces, self._ask_which_roll)
        omit = Correction("omit", self._number)
        return ways | {
            "o": Way("omit", "it never happened", partial(self._mender.correct, omit)),
            "i": Way("insert", "something happened just before it", self._ask_what_came_before),
            "e": Way("retype", self._offer.command, self._ask_for_the_command),
        }

    # Keys and mouse.

    @property
    def takes_text(self) -> bool:
        return False

    def press(self, key: str) -> Prompt | None:
        if key == "t" and key not in self._ways:
            key = "w"  # To the GM, whoever was hurt is the target.
        if key in MOVES:
            self._go_to(self._place + MOVES[key])
        elif key in self._ways:
            return self._ways[key].take()
        elif key in ("enter", "escape"):
            return super().press(key)
        elif len(key) == 1:
            raise StillOpen(
                f"Step {self._number} has nothing on that key. Enter lists what it has."
            )
        return self

    def accept(self) -> Prompt | None:
        if self._on_enter:
            return self.press(self._on_enter)
        return WayMenu(self._title("What was wrong?"), f"Step {self._number}", self._ways)

    def pick(self, number: int) -> Prompt | None:
        """Pick the step that was clicked in the log, and go on as Enter does."""
        if number not in self._numbers:
            return self
        self._go_to(self._numbers.index(number))
        return self.accept()

    # What was wrong.

    def _submit(self, how: str) -> Submit:
        """Return a function that takes a command, and amends the step to it or inserts it."""
        correction = Correction("insert" if how == "insert" else "amend", self._number)
        return lambda text: self._mender.correct(correction._replace(command=text))

    def _ask_for(self, detail: Detail) -> Prompt:
        """Ask for one slot of the command again, and offer what it was."""
        text = self._offer.command
        so_far = PartialCommand(
            self.moment,
            self._submit("amend"),
            text[: detail.place.start].rstrip(),
            WhoPrompt,
            focus=detail.tags[0] if detail.tags else "",
            rest=text[detail.place.stop :],
        )
        prompt = so_far.prompt_for_the_next_slot()
        if isinstance(prompt, ChoicePrompt):
            prompt.highlight(detail.words)
        elif not isinstance(prompt, WhoPrompt):
            prompt.editor = Editor(text[detail.place], offered=True)
        return prompt

    def _ask_for_the_command(self) -> Prompt:
        prompt = CommandLine(self.moment, self._submit("amend"), [], self._offer.command)
        prompt.question = line(accent(f"Step {self._number} was :"))
        return prompt

    def _ask_which_roll(self) -> Prompt:
        rolls = self._offer.rolls
        if len(rolls) == 1:
            return self._ask_for_faces(*next(iter(rolls.items())))
        ways = {
            str(nth): Way(
                f"{self._step.names(roll.who)} {roll.label} {roll.pool}",
                roll.as_typed(),
                partial(self._ask_for_faces, place, roll),
            )
            for nth, (place, roll) in enumerate(rolls.items(), 1)
        }
        return WayMenu(self._title("Which roll was wrong?"), "Rolls", ways)

    def _ask_for_faces(self, place: int, roll: Rolled) -> Prompt:
        def answer(faces: str) -> Prompt | None:
            if faces == roll.as_typed():
                return None
            throw = read_faces(faces, roll.pool) if faces else None
            return self._mender.correct(Correction("amend", self._number, throws={place: throw}))

        return FacesPrompt(self._step.names(roll.who), roll.roll, roll.as_typed(), answer)

    def _ask_what_came_before(self) -> Prompt:
        """Offer the commands by the keys that they have in play."""
        keymap, commands = self._mender.keymap, self.moment.commands
        active = self.moment.fight.turn.who
        ways = {}
        for command in sorted(commands.values(), key=_place_among_insertions):
            name = command.name
            if (key := keymap.key(name)) and command.slots:
                so_far = PartialCommand(
                    self.moment, self._submit("insert"), name, WhoPrompt, active
                )
                ways[key] = Way(name, command.about, so_far.ask)
        typed = Way("command", "Type any command", self._ask_for_a_command_before)
        return WayMenu(
            self._title("What came just before it?"),
            "Insert",
            ways | {keymap.key("command"): typed},
        )

    def _ask_for_a_command_before(self) -> Prompt:
        prompt = CommandLine(self.moment, self._submit("insert"), [])
        prompt.question = line(accent(f"Before step {self._number} :"))
        return prompt

    # Drawing.

    def _title(self, question: str) -> Line:
        return line(accent(f"{question} "), dim(f"Step {self._number}: "), self._step.headline)

    def asking(self, width: int) -> Line:
        details = [
            line(Span(key, "key"), dim(f" {way.name} "), strong(way.about))
            for key, way in self._ways.items()
            if key not in "oie"
        ]
        return joined(details, "  ") if details else line(dim("It has no details to change."))

    def context(self) -> list[Line]:
        question = {"o": "Omit which?", "i": "Insert before which?"}.get(self._on_enter)
        return [self._title(question or "Put which step right?")]

    def hints(self) -> list[tuple[str, str]]:
        return [
            ("↑↓", "step"),
            *((key, self._ways[key].name) for key in "oie"),
            ("enter", self._ways[self._on_enter].name if self._on_enter else "menu"),
            ("escape", "cancel"),
        ]


def _place_among_insertions(command: Command) -> int:
    """Return a command's rank in the menu of insertions. Those most often forgotten lead."""
    likeliest = ("condition", "clear", "hurt", "hit", "heal", "Orders", "Rolls", "Combatants")
    ranks = (likeliest.index(word) for word in (command.name, command.topic) if word in likeliest)
    return next(ranks, len(likeliest))
