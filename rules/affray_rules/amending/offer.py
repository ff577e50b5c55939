"""What can be changed about a past step, each thing as it was."""

from typing import NamedTuple

from affray_rules.amending import commands
from affray_rules.amending.beats import plays_beats, plays_one_beat
from affray_rules.engine.events.action import Rolled
from affray_rules.engine.fight import Fight
from affray_rules.engine.history import Step
from affray_rules.engine.playing_again import PastBeat
from affray_rules.errors import Refusal
from affray_rules.language.library import Library
from affray_rules.language.slots import Slot
from affray_rules.text import listed


class Detail(NamedTuple):
    """One slot of a step's command, and what it was filled with."""

    slot: Slot
    place: slice  # In the command's text.
    tags: list[str]  # Of those whom it names.
    words: str  # With those people by name.


class Offer(NamedTuple):
    """A step's command and its rolls. For a beat, the command is that which gives its action."""

    command: str
    details: list[Detail]
    rolls: dict[int, Rolled]  # By their places among the step's events.


def offer_for(step: Step, then: Fight, library: Library) -> Offer:
    """Return what can be changed about a step. `then` is the fight just before it."""
    events = enumerate(step.events)
    rolls = {place: event for place, event in events if isinstance(event, Rolled) and event.dice}
    text = "" if plays_beats(step) else step.command
    if plays_one_beat(step):
        past = PastBeat(then, step.events)
        missed = past.wholly_missed
        text = (
            missed.command
            if missed and missed.command
            else then.game.playing_again.command_for(past)
        )
    try:
        call = commands.read(text, then, library)
    except Refusal:  # It is no command, as a step from the sheet form is not.
        return Offer("", [], rolls)
    details = []
    for slot, place in zip(call.command.slots, call.scope.places, strict=False):
        tags = [tag for each in call.scope.mentions if each.slot is slot for tag in each.tags]
        if text[place]:
            details.append(Detail(slot, place, tags, listed(map(then.names, tags)) or text[place]))
    # Whose turn it was cannot be changed, so a beat does not offer its first slot.
    return Offer(text, details[1:] if plays_beats(step) else details, rolls)
