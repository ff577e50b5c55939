"""The part of a game that plays a past beat again, in a fight that an amendment has changed."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Generic, NamedTuple

from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event
from affray_rules.engine.events.action import Attacked, SpellCast
from affray_rules.engine.events.amending import TurnMissed
from affray_rules.engine.events.time import TurnEnded
from affray_rules.engine.fight import C, Combatant, Fight, S
from affray_rules.engine.model import Raw
from affray_rules.engine.turns import end_turn

IN_BRACKETS = re.compile(r" \(.*\)$")  # The end of a label such as `save (for 9)`.
DAMAGE = "damage"


class PastBeat(NamedTuple):
    """A beat as the table played it. One that the rules newly call for has no events."""

    before: Fight[Any, Any]  # The fight just before it, without the amendment.
    events: Sequence[Event]
    redirected: Collection[str] = ()  # Those whose orders the amendment itself has changed.
    yet_to_act: Collection[str] = ()  # Those for whom the table has still to play this round.
    is_replaced: bool = False  # The amendment has just given a command in place of its action.
    set_aside: Mapping[str, Raw] = {}  # The choices of this round that an amendment dropped.

    @property
    def ends_the_turn(self) -> bool:
        actor = self.before.turn.who
        return any(isinstance(event, TurnEnded) and event.who == actor for event in self.events)

    @property
    def turn_missed(self) -> TurnMissed | None:
        """The note by which an amendment left this turn, or a part of it, unplayed."""
        return next((event for event in self.events if isinstance(event, TurnMissed)), None)

    @property
    def wholly_missed(self) -> TurnMissed | None:
        """The note that this turn was missed, if no blow or spell was made in the beat at all."""
        if any(isinstance(e, Attacked | SpellCast) for e in self.events):
            return None
        missed = self.turn_missed
        is_only_an_extra = missed and missed.partly and not self.ends_the_turn  # A bonus action.
        return None if is_only_an_extra else missed


class Given(NamedTuple):
    """A command that the GM gives in place of a past beat, as it reads just before that beat."""

    name: str
    values: Sequence[Any]  # Those of its slots.
    run: Callable[[Draft], None]


def fate_of(one: Combatant) -> str:
    """Say why someone who has fallen is out of reach, as in "Orc was dead"."""
    if not one.present:
        return f"{one.name} was out of the fight"
    return f"{one.name} had fled" if one.status == "fled" else f"{one.name} was {one.status}"


def why_gone(fight: Fight, tag: str, before: Fight) -> str:
    """Say what has become of someone who was in the fight `before`, and who may not be now."""
    if tag in fight.everyone:
        return fate_of(fight[tag])
    return f"{before.names(tag)} had not joined"


class PlayingAgain(Generic[C, S]):
    """How a game plays a past beat again: what people chose stands, and its rules do the rest."""

    opening_phases: Sequence[str] = ()
    """The phases, in order, that open a round. Nobody acts in them, so none is ever missed."""
    purposes_of_a_round: Collection[str] = ("initiative",)
    """The rolls that belong to their round, and keep their faces in whichever step they fall."""

    def purpose_of(self, fight: Fight[C, S], who: str, label: str) -> str:
        """Return what a roll is for. Rolls with one purpose can share faces, whatever the label."""
        return DAMAGE if label.endswith(DAMAGE) else IN_BRACKETS.sub("", label)

    def most_attacks(self, events: Sequence[Event]) -> int | None:
        """Return how many attacks a past command may make, if the GM was left to give the rest."""
        return None

    def play(self, draft: Draft[C, S], past: PastBeat) -> None:
        """Play the beat whose turn it is, with the choices that were made in the past one."""
        draft.fight.game.rounds.play(draft, draft.fight.turn)

    def choice_instead(self, past: PastBeat, given: Given) -> Event | None:
        """Return the event that, put first in a past beat, has it do as a command says.

        With none, the command is a step of its own, and the beat then only passes the turn.
        """
        return None

    def choice_to_keep(self, past: PastBeat) -> Raw:
        """Return what was chosen in a beat that drops out, for `resume`. It may be nothing."""
        return {}

    def resume(self, draft: Draft[C, S], choice: Raw) -> bool:
        """Play the beat whose turn it is with a choice that was kept, and say if that could be."""
        return False

    def is_owed(self, fight: Fight[C, S], one: C, past: PastBeat) -> bool:
        """Say whether someone is to act, though the table played no beat for it."""
        return False

    def pass_over(self, draft: Draft[C, S], why: str = "") -> None:
        """End the turn of whoever has it, with nothing done."""
        one = draft.fight[draft.fight.turn.who]
        draft.emit(TurnMissed(who=one.tag, partly=one.committed, why=why))
        end_turn(draft, one)

    def why_not_played(self, fight: Fight[C, S], past: PastBeat) -> str:
        """Say why a past beat is no longer to come, though its owner still stands."""
        return f"{past.before.names(past.before.turn.who)} had no turn left"

    def command_for(self, past: PastBeat) -> str:
        """Return the command that gives what was done in a beat, or an empty string if none can."""
        return ""
