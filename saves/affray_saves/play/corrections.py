"""The commands that put a past step right. Each takes the session, and returns a `Correction`."""

from affray_rules.amending.correction import Correction
from affray_rules.errors import Refusal, quoted
from affray_rules.language.command import command
from affray_rules.language.slots import Rest, Scope, Slot
from affray_rules.words import folded, split, whole_number
from affray_saves.play.commands import SESSION_COMMANDS
from affray_saves.play.open_fight import OpenFight


class StepNumber(Slot):
    """The number of a step. One below 0 counts back from the last."""

    def take(self, scope: Scope, spare: int) -> int:
        text = scope.words.pop(0).text
        number = whole_number(text)
        if number is None:
            raise Refusal(f"STEP is a step's number, or -1 for the last, not {quoted(text)}.")
        return number


STEP = StepNumber("step")


def step_meant(session: OpenFight, given: int) -> int:
    """Return the number of the step that is meant, or refuse if it cannot be put right."""
    last = session.history.position
    number = given if given >= 0 else last + 1 + given
    if number == 0:
        raise Refusal("Step 0 is the line-up. To change it, use set, add or remove before step 1.")
    if not 0 < number <= last:
        raise Refusal(f"There is no step {given:,}: the last is step {last:,}.")
    return number


def _a_step(text: str) -> str:
    """Return a command as it is, or refuse it if it is one that makes no step."""
    words = split(text)
    if words and folded(words[0].text) in NOT_STEPS:
        raise Refusal(f"{folded(words[0].text)} is not a step, so it has no place in the past.")
    return text


@command(
    "amend",
    STEP,
    Rest("command", optional=True, default="", example="hurt Orc 7"),
    topic="Play",
    about="Fix a mistake in a past step, such as a wrong target or die, and keep what came after",
)
def amend(session: OpenFight, step: int, text: str) -> Correction:
    held = {tag: len(throws) for tag, throws in session.held.items()}
    return Correction("amend", step_meant(session, step), _a_step(text), held=held)


@command("omit", STEP, topic="Play", about="Leave out a past step that never happened")
def omit(session: OpenFight, step: int) -> Correction:
    return Correction("omit", step_meant(session, step))


@command(
    "insert",
    STEP,
    Rest("command", example="condition Orc prone"),
    topic="Play",
    about="Put in something that was forgotten, just before a past step",
)
def insert(session: OpenFight, step: int, text: str) -> Correction:
    return Correction("insert", step_meant(session, step), _a_step(text))


CORRECTIONS = {known.name: known for known in (amend, omit, insert)}
NOT_STEPS = SESSION_COMMANDS | CORRECTIONS
"""The commands that every fight has, besides those of its game."""
