"""The parts that a game is made of. The engine calls their methods, and each game fills them in.

A method with an empty body is an optional hook. The remaining part, `Panes`, is in `panes.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple

from affray_rules.engine.columns import DEALT, TAKEN, Column
from affray_rules.engine.conditions import impose
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import SURPRISED, C, Condition, Fight, S, Status, Turn
from affray_rules.engine.harm import restore
from affray_rules.engine.model import Raw, Sheet
from affray_rules.text import Line


class Rounds(ABC, Generic[C, S]):
    """Who acts when, and what happens in each beat of a round."""

    announces_turns = False
    """Whether the log gets a line as each turn begins."""

    def turn_order(self, fight: Fight[C, S]) -> list[C]:
        """Return everyone in the fight, in the order in which they act."""
        return list(fight)

    def takes_turns(self, one: C) -> bool:
        """Say whether this combatant still gets turns."""
        return one.standing

    @abstractmethod
    def pending(self, fight: Fight[C, S]) -> list[Turn]:
        """Return the beats that come next, in order. The round is over when there are none."""

    def is_due(self, fight: Fight[C, S], turn: Turn) -> bool:
        """Say whether a beat that `pending` listed is still to come.

        Override this with a check of the one combatant, or a fight of hundreds will be slow.
        """
        return turn in self.pending(fight)

    @abstractmethod
    def play(self, draft: Draft[C, S], turn: Turn) -> None:
        """Play one beat, which is what one press of Space does."""

    def open_round(self, draft: Draft[C, S]) -> None:
        """Hook: do the game's start-of-round upkeep, before anyone has the turn."""

    def turn_began(self, draft: Draft[C, S], one: C) -> None:
        """Hook: note that a turn has begun. Roll nothing, since the turn may yet be taken back."""

    def after_change(self, draft: Draft[C, S]) -> None:
        """Hook: react to what a command or a beat did. It may run twice for the same change."""

    def close_round(self, draft: Draft[C, S]) -> None:
        """Hook: do the game's end-of-round upkeep, before timed conditions expire."""

    def foreseen(self, fight: Fight[C, S]) -> list[C]:
        """Return those who come after the active combatant, as far as the players can tell.

        It stops short of anything that hangs on a foe's orders, or on dice yet to be rolled.
        """
        return [
            fight[turn.who] for turn in self.pending(fight) if turn.who not in ("", fight.turn.who)
        ]

    def aimed_at(self, fight: Fight[C, S], one: C) -> str:
        """Return the tag of whoever this combatant would attack next, or an empty string."""
        return ""

    def surprise_of(self, fight: Fight[C, S], one: C) -> Condition:
        """Return the condition of being surprised, as it lasts for this combatant."""
        return Condition(name=SURPRISED, last_round=max(1, fight.round), costs_the_turn=True)

    def may_rise(self, fight: Fight[C, S]) -> list[C]:
        """Return those who are down, but will get up by themselves unless they are finished off."""
        return []

    def stalemate(self, fight: Fight[C, S]) -> str:
        """Say why the fight can never end as it stands, or return an empty string if it can."""
        return ""


class Health(ABC, Generic[C, S]):
    """What harm, healing and rest do to someone, when the GM deals them out."""

    @abstractmethod
    def hurt(self, draft: Draft[C, S], one: C, amount: int) -> None:
        """Take this much health, whatever their armor, and apply all that follows from it."""

    def hit(self, draft: Draft[C, S], one: C, amount: int) -> None:
        """Deal this much damage, which their armor and other defences reduce."""
        self.hurt(draft, one, amount)

    def hurt_odds(self, fight: Fight[C, S], one: C, amount: int, armor: bool) -> Line:
        """Give the chances of any roll, such as for morale, that this damage would call for."""
        return ()

    def heal(self, draft: Draft[C, S], one: C, amount: int) -> None:
        """Give back this much health, and apply all that follows from it."""
        restore(draft, one, amount)

    def give_conditions(self, draft: Draft[C, S], people: list[C], given: list[Condition]) -> None:
        """Give each of these people their condition, and apply all that follows from it."""
        for one, condition in zip(people, given, strict=True):
            impose(draft, one, condition)

    @abstractmethod
    def felled_status(self, fight: Fight[C, S], sheet: Any) -> Status | None:
        """Return the status of someone whom this sheet leaves unable to stand, or else None.

        It is for a sheet that no blow has led to, as when two fights' wounds are added together.
        """

    def rest(self, draft: Draft[C, S], one: C, turns: int) -> None:
        """Hook: give back whatever this many turns of rest restore."""

    @abstractmethod
    def sleep(self, draft: Draft[C, S], one: C, nights: int) -> None:
        """Give back whatever so many nights' sleep restores."""

    def after_sleep(self, draft: Draft[C, S], sleepers: list[C]) -> None:
        """Hook: say, once for all, what the GM might have expected of sleep that it did not do."""


class Roster(ABC, Generic[C, S]):
    """What the rules do when someone joins a fight, or has their sheet changed."""

    def on_arrival(self, draft: Draft[C, S], sheet: Sheet) -> Sheet:
        """Return the sheet that one new copy joins with, after rolling anything such as its HP."""
        return sheet

    def welcome(self, draft: Draft[C, S], one: C) -> None:
        """Hook: fit someone who has just joined into the round, as by rolling their initiative."""

    @abstractmethod
    def after_edit(self, draft: Draft[C, S], one: C, before: C) -> None:
        """Apply what follows from the GM's edit of a sheet, such as death at 0 health."""

    def after_merging(self, sheet: Any, before: Any) -> Sheet:
        """Return a sheet put right by the rules, after a fight's change was added to `before`."""
        merged: Sheet = sheet
        return merged

    def after_party_update(self, draft: Draft[C, S], one: C, before: C) -> None:
        """Hook: react to a member's sheet being replaced by their party's. Judge no rule again."""


class Power(NamedTuple):
    """An ability that could change a fight, and that a forecast does not play."""

    name: str
    is_main_threat: bool = False  # It is what makes its owner dangerous.


class Forecasting(Generic[C, S]):
    """What a forecast needs to know about a game, beyond its rules."""

    tactics: Sequence[str] = ()
    """Sentences that say how the suggested orders play. A game with none cannot be forecast."""
    aids_the_dying = False
    """Whether suggested orders aid the dying, so that a forecast should play on after a victory."""
    holding_back = ""
    """The setting, if it has one, with which the party saves its strength for later fights."""

    def why_not(self, fight: Fight[C, S]) -> str:
        """Say why a forecast of this fight would mean nothing, or return an empty string."""
        return ""

    def powers_left_out(self, one: C) -> list[Power]:
        """Return what a forecast does not play of someone's sheet, that could change a fight."""
        return []

    def cautions(self, fight: Fight[C, S]) -> list[str]:
        """Return a sentence for anything else that a verdict on this fight should come with."""
        return []

    def xp_of(self, fight: Fight[C, S]) -> int | None:
        """Return what all the foes are worth, in a game that has a figure for that."""
        return None

    def by_the_book(self, fight: Fight[C, S]) -> Line:
        """Say how hard the game's own book would call this fight, if it has a way to."""
        return ()

    def prepare(self, draft: Draft[C, S]) -> None:
        """Hook: adjust one of a forecast's copies of the fight. It needs no event to do so."""

    def play_unasked(self, draft: Draft[C, S]) -> None:
        """Hook: before each beat, play whatever would wait for the GM's word at the table."""


class Reports(ABC, Generic[C, S]):
    """The game's own figures, for the JSON, the summary and the forecast's table."""

    summary_columns: Sequence[Column] = (DEALT, TAKEN)

    @abstractmethod
    def facts(self, fight: Fight[C, S], one: C) -> Raw:
        """Return the game's part of `show --json`: `stats`, and any `armor` and `skills`."""

    def armor_left(self, one: C) -> int:
        """Return the hit points left in all their armor, in a game where armor wears out."""
        return 0
