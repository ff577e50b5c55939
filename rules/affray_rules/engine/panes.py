"""The part of a game that puts a fight into words, for the screen and for printed sheets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.event import Event
from affray_rules.engine.fight import C, Condition, Fight, Names, S
from affray_rules.engine.news import News
from affray_rules.engine.step import LogLine, Step
from affray_rules.text import Gauge, Line

MOST_ROUNDS_COUNTED = 20  # A condition that has longer to run will outlast the fight.

Row = Sequence[Line | Gauge]
"""Cells, which the screen lines up in columns."""


class Preview(NamedTuple):
    """What the next beat will do, and its chances."""

    what: Line
    odds: Line = ()
    choices: Sequence[Row] = ()  # A heading, then one row for each move.
    odds_first: bool = False  # Where the choices do not fit, the odds matter more.


class Figure(NamedTuple):
    """One entry on a printed sheet."""

    label: str
    value: str = ""
    gauge: Gauge | None = None
    about: str = ""


class Panel(NamedTuple):
    """A titled part of a printed sheet."""

    title: str
    figures: Sequence[Figure]
    instead_of: tuple[str, ...] = ()  # The sheet's fields that it has put into better words.
    is_gear: bool = False  # It lists things from the library, such as armor or spells.
    gives_foes_away: bool = False  # The players do not see it until the fight has ended.


class Card(NamedTuple):
    """What a player needs at a glance, with every figure as it now stands."""

    health_label: str
    figures: Sequence[Figure]  # Such as AC. `about` gives the usual value, where that differs.
    supplies: Sequence[Figure] = ()  # What play uses up, each with a gauge of what is left.
    actions: Sequence[Figure] = ()  # Such as what their attack deals, or what a spell costs them.
    remarks: Sequence[str] = ()  # What else helps or hinders them just now.
    beside_health: Sequence[str] = ()  # Such as temporary HP, which the whole table is shown.
    turn_lost_to: str = ""  # The status or the condition that costs them their turn, if any.
    roll_due: str = ""  # What they roll instead of that turn, such as "death save".


def stat_on_a_card(label: str, now: int | str, usual: int | str) -> Figure:
    """Return a stat as it now stands, with its usual value if the two differ."""
    return Figure(label, str(now), about="" if now == usual else f"usually {usual}")


def supply_on_a_card(label: str, left: int, full: int) -> Figure:
    """Return what is left of something that play uses up."""
    return Figure(label, gauge=Gauge(left, full))


class Panes(ABC, Generic[C, S]):
    """What the screen says about a fight, in the game's own words."""

    has_all_five = False
    """Whether the panes for armor and for morale and fear keep their places, even when empty."""

    def figure(self, fight: Fight[C, S], one: C) -> Line:
        """Return a labelled figure that stands beside their health in Turn order, such as AC."""
        return ()

    def conditions(self, one: C) -> Sequence[Condition]:
        """Return their conditions with the gravest first, since a row may have room for one."""
        return one.conditions

    @abstractmethod
    def order(self, fight: Fight[C, S], one: C, names: Names) -> Line:
        """Return the last column of Turn order. Where room is short, `names` gives tags."""

    @abstractmethod
    def sheet(self, fight: Fight[C, S], one: C) -> list[list[Line]]:
        """Return the Sheet pane as paragraphs of short items. No item is split over lines."""

    @abstractmethod
    def armor(self, fight: Fight[C, S], one: C) -> list[Row]:
        """Return this combatant's rows in the Armor pane."""

    @abstractmethod
    def notes(self, fight: Fight[C, S], one: C) -> dict[str, Line]:
        """Return what Turn order does not say of their state, by topic, such as "morale".

        The topics make the title of the pane that lists them.
        """

    def brief_sheet(self, fight: Fight[C, S], one: C) -> list[list[Line]]:
        """Return the Sheet pane for when it is too short to show all that they can do."""
        return self.sheet(fight, one)

    def off_the_sheet(self, fight: Fight[C, S], one: C) -> list[Line]:
        """Return what in a fight only other panes say, for a library to show under the sheet."""
        return []

    def log(self, step: Step) -> list[LogLine]:
        """Return a step's lines as the screen and `affray do` show them."""
        return step.log_lines

    def news(self, fight: Fight[C, S], step: Step, event: Event, names: Names) -> News | None:
        """Return what the players may know of one of a step's events, given whom they know of."""
        return event.news(names)

    def card(self, fight: Fight[C, S], one: C) -> Card:
        """Return the figures that the page shows a player of their own character."""
        return Card("Health", [])

    @abstractmethod
    def preview(self, fight: Fight[C, S], mode: DiceMode = "app") -> Preview:
        """Say what the next press of Space will do, with its odds."""

    def before_the_start(self, fight: Fight[C, S]) -> Line:
        """Return anything that the GM should know before round 1, such as a rule that is unset."""
        return ()

    def casts_spells(self, one: C) -> bool:
        """Say whether the footer should offer `cast` on their turn, in a game of single turns."""
        return False

    def owed(self, fight: Fight[C, S]) -> dict[str, Line]:
        """Return what the party has coming, such as a level, by the command that gives it."""
        return {}

    def printed(self, fight: Fight[C, S], one: C) -> list[Panel]:
        """Return the parts of a printed sheet that only the rules can work out."""
        return []
