"""Replaying the entries of a save, to rebuild the history of its fight."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from affray_rules import limits
from affray_rules.dice.sources import DiceMode
from affray_rules.engine.event import Event, evolve
from affray_rules.engine.events import COMMON
from affray_rules.engine.fight import GM
from affray_rules.engine.game import Game
from affray_rules.engine.history import History
from affray_rules.engine.stored import M
from affray_rules.errors import Refusal
from affray_rules.language.reading import first_problem
from affray_saves.fights.game_files import saved_game
from affray_saves.fights.save_format import Header, HistoryEntry


@dataclass
class SavedFight:
    """A fight as loaded from a save, or as it is about to be saved.

    `mode` and `party` start as the header gives them, and later entries can change them.
    """

    header: Header
    history: History
    mode: DiceMode
    party: str
    warnings: list[str] = field(default_factory=list)
    notes: set[str] = field(default_factory=set)  # Those of all its entries, even undone ones.


class BadEntry(Exception):
    """An entry that cannot be replayed. `number` is its place in the save, from 0."""

    def __init__(self, number: int, reason: str) -> None:
        self.number, self.reason = number, reason


class Doubt(NamedTuple):
    """An entry that can be replayed, but does not follow from those before it."""

    number: int
    command: str
    reason: str


class _Step(NamedTuple):
    """A step that has been read, and is still to be replayed."""

    number: int  # Of its entry.
    command: str
    events: list[Event]


def reason_for(error: Exception) -> str:
    """Return in a sentence why an entry could not be read or replayed."""
    if not isinstance(error, ValidationError):
        return f"a step does not fit the fight ({type(error).__name__}: {error})."
    return first_problem(error)


def read_events(game: Game, tables: list[Any]) -> list[Event]:
    """Return the events that these tables hold, or refuse the first that is faulty."""
    events = []
    for raw in tables:
        try:
            events.append(_validator_of_kind(game, raw["kind"])(raw))
        except (KeyError, TypeError):
            raise Refusal("an event is of no known kind.") from None
        except ValidationError as error:
            raise Refusal(f"in an event of the kind {raw['kind']}, {reason_for(error)}") from None
    return events


@cache
def _validator_of_kind(game: Game, kind: str) -> Callable[[object], Event]:
    """Return the function that reads an event of this kind.

    Each is built only once its kind is met, since most saves have few of the kinds.
    """
    kinds = {model.model_fields["kind"].default: model for model in (*COMMON, *game.events)}
    return _validator_of(kinds[kind])


def _validator_of(model: type[M]) -> Callable[[object], M]:
    """Return pydantic's own validator for a model, which is quicker than `model_validate`."""
    model.model_rebuild()
    return model.__pydantic_validator__.validate_python


def replay(
    header: Header,
    entries: list[object],
    doubts: list[Doubt] | None = None,
    game: Game | None = None,
) -> SavedFight:
    """Return the fight that a save's entries add up to. The list of entries is used up.

    Given a list for `doubts`, check each entry as well, and add those that do not follow to it.
    """
    history = History(game or saved_game(header.rules, header.game))
    saved = SavedFight(header, history, header.dice, header.party)
    steps, position = _surviving_steps(saved, entries, [] if doubts is None else doubts)
    for step in steps:
        try:
            if doubts is None:
                history.replay(step.command, step.events)
            else:
                doubts += _replay_checking(history, step)
        except (LookupError, ValueError, TypeError) as error:
            raise BadEntry(step.number, reason_for(error)) from None
    if position != history.position:
        history.go_to(position)
    return saved


def _surviving_steps(
    saved: SavedFight, entries: list[object], doubts: list[Doubt]
) -> tuple[list[_Step], int]:
    """Return the steps that no later step has replaced, and the place of the last in effect.

    Undo and redo are worked out here first, so that each surviving step is replayed only once. The
    entries' dice mode, party and notes are put in `saved` on the way.
    """
    read_entry = _validator_of(HistoryEntry)
    game = saved.history.game
    steps: list[_Step] = []
    position = -1
    for number, raw in enumerate(entries):
        try:
            entry = read_entry(raw)
            events = None if entry.events is None else read_events(game, entry.events)
        except ValidationError as error:
            raise BadEntry(number, reason_for(error)) from None
        except Refusal as refusal:
            raise BadEntry(number, str(refusal)) from None
        entries[number] = None  # This frees the raw tables, which are larger than the events.
        if entry.to is not None:
            if entry.to >= len(steps):
                raise BadEntry(number, f"there is no step {entry.to} to go to.")
            expected = position + 1 if entry.command == "redo" else position - 1
            # In a full save, one entry with `dice` stands for any number of undos and redos.
            if entry.dice is None and entry.to != expected:
                why = f"it goes from step {position} to step {entry.to}"
                doubts.append(Doubt(number, entry.command, why))
            position = entry.to
        if events is not None:
            position += 1
            steps[position:] = [_Step(number, entry.command, events)]
        elif entry.to is None and entry.party is None and not (entry.dice or entry.from_format):
            raise BadEntry(number, "a step has no events.")
        if entry.dice:
            saved.mode = entry.dice
        if entry.party:
            saved.party = entry.party
        saved.notes.update(entry.notes)
    if not steps:
        raise BadEntry(0, "the line-up is missing.")
    return steps, position


def apply_entry(saved: SavedFight, raw: object) -> HistoryEntry:
    """Apply one more entry of a sound save, and return it. `replay` is quicker for a whole file."""
    entry = HistoryEntry.model_validate(raw)
    history = saved.history
    if entry.to is not None:
        history.go_to(entry.to)
    if entry.events is not None:
        history.replay(entry.command, read_events(history.game, entry.events))
    if entry.dice:
        saved.mode = entry.dice
    if entry.party:
        saved.party = entry.party
    return entry


def _replay_checking(history: History, step: _Step) -> Iterator[Doubt]:
    """Replay a step, and yield a doubt for each event that contradicts the fight."""
    fight = history.now
    for event in step.events:
        evolve(fight, event)
        if unknown := set(event.concerns()) - {GM} - fight.everyone.keys():
            raise LookupError(f"nobody has the tag {min(unknown)}")
        if reason := event.contradiction(fight):
            yield Doubt(step.number, step.command, reason)
    if len(set(fight.lineup)) != len(fight.lineup) or len(fight.lineup) > limits.COMBATANTS:
        raise ValueError(f"the list has someone twice, or more than {limits.COMBATANTS}")
    history.add(step.command, step.events, fight)
