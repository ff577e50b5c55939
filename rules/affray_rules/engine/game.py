"""The seam between the engine and a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Generic, NamedTuple

import tomli

from affray_rules.engine.columns import DEALT, TAKEN, Column
from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event
from affray_rules.engine.fight import C, Fight, Names, Turn
from affray_rules.engine.harm import restore
from affray_rules.engine.model import LibraryEntry, Model, Raw, Sheet
from affray_rules.text import Gauge, Line

if TYPE_CHECKING:
    from affray_rules.language.command import Command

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
    left: int | None = None  # Of a number that play uses up, health apart.


class Panel(NamedTuple):
    """A titled part of a printed sheet."""

    title: str
    figures: Sequence[Figure]
    instead_of: tuple[str, ...] = ()  # The sheet's fields that it has put into better words.
    is_gear: bool = False  # It lists things from the library, such as armor or spells.


class NamedCondition(NamedTuple):
    about: str
    modifiers: dict[str, int]


class Panes(ABC, Generic[C]):
    """What the screen says about a fight, in the game's own words."""

    @abstractmethod
    def order(self, fight: Fight[C], one: C, names: Names) -> Line:
        """The last column of Turn order. Where room is short, `names` gives tags."""

    @abstractmethod
    def sheet(self, fight: Fight[C], one: C) -> list[list[Line]]:
        """Paragraphs of short items, each of which is kept on one line."""

    @abstractmethod
    def armor(self, fight: Fight[C], one: C) -> list[Row]: ...

    @abstractmethod
    def nerve(self, fight: Fight[C], one: C) -> Line: ...

    @abstractmethod
    def preview(self, fight: Fight[C]) -> Preview: ...

    def printed(self, fight: Fight[C], one: C) -> list[Panel]:
        """What a printed sheet needs that only the rules can work out, such as progress."""
        return []


class Game(ABC, Generic[C]):
    sheet: type[Sheet]
    combatant: Callable[..., C]
    settings: type[Model] = Model
    panes: Panes[C]
    gear: Sequence[type[LibraryEntry]] = ()
    """What its library holds besides combatants."""
    events: Sequence[type[Event]] = ()
    commands: Sequence["Command"] = ()
    modifiers: Sequence[str] = ()
    """What a condition can add to."""
    improvised: Mapping[str, object] = {}
    """What someone made up on the spot has, beyond the sheet's defaults."""
    new_foe: Mapping[str, object] = {}
    """What the sheet form starts a new foe with."""
    tactics: Sequence[str] = ()
    """How the suggested orders play. A game with none cannot be forecast."""
    summary_columns: Sequence[Column] = (DEALT, TAKEN)
    announces_turns = False
    aids_the_dying = False
    """Whether its suggested orders do, so that a forecast should play on after a victory."""
    conditions: Mapping[str, "NamedCondition"] = {}
    """Those that it offers by name."""
    sustaining = ""
    """The condition, if any, that someone has while they keep up others."""
    source = ""
    """The text of a user's game file, of which each save keeps a copy."""

    # The round.

    def turn_order(self, fight: Fight[C]) -> list[C]:
        return list(fight)

    def takes_turns(self, one: C) -> bool:
        return one.standing

    @abstractmethod
    def pending(self, fight: Fight[C]) -> list[Turn]:
        """The beats that come next, in order. None are left when the round is over."""

    def is_due(self, fight: Fight[C], turn: Turn) -> bool:
        """Whether a beat that `pending` listed is still to come. Hordes need a quick answer."""
        return turn in self.pending(fight)

    @abstractmethod
    def play(self, draft: Draft[C], turn: Turn) -> None:
        """One beat."""

    def open_round(self, draft: Draft[C]) -> None:
        """After the round has begun."""

    def turn_began(self, draft: Draft[C], one: C) -> None:
        """It may yet be taken back, so nothing is rolled here."""

    def after_change(self, draft: Draft[C]) -> None:
        """After each command or beat, and perhaps more often."""

    def play_unasked(self, draft: Draft[C]) -> None:
        """Before each beat of a forecast: what at the table would wait for the GM's word."""

    def for_forecast(self, draft: Draft[C]) -> None:
        """Make ready one of a forecast's copies of a fight. It may be changed with no event."""

    def cannot_forecast(self, fight: Fight[C]) -> str:
        """Why a forecast of this fight would mean nothing, if so."""
        return ""

    def left_out(self, fight: Fight[C]) -> list[str]:
        """What a forecast of this very fight leaves out that could change its verdict."""
        return []

    def aimed_at(self, fight: Fight[C], one: C) -> str:
        """The tag of whoever they would attack next."""
        return ""

    def close_round(self, draft: Draft[C]) -> None:
        """Before the round's conditions end."""

    def stalemate(self, fight: Fight[C]) -> str:
        """Why the fight cannot move on as it stands, if so."""
        return ""

    # What the GM does to people.

    @abstractmethod
    def hurt(self, draft: Draft[C], one: C, amount: int) -> None: ...

    def hurt_odds(self, fight: Fight[C], one: C, amount: int, armor: bool) -> Line:
        """The chances of any roll that this loss would call for."""
        return ()

    def hit(self, draft: Draft[C], one: C, amount: int) -> None:
        self.hurt(draft, one, amount)

    def heal(self, draft: Draft[C], one: C, amount: int) -> None:
        restore(draft, one, amount)

    def on_arrival(self, draft: Draft[C], sheet: Sheet) -> Sheet:
        """The sheet with which one new copy joins."""
        return sheet

    def welcome(self, draft: Draft[C], one: C) -> None:
        """After someone has joined."""

    @abstractmethod
    def after_edit(self, draft: Draft[C], one: C, before: C) -> None:
        """Death follows an overruled sheet as usual."""

    def after_catching_up(self, draft: Draft[C], one: C, before: C) -> None:
        """After a member has been made as they stand in their party. No rule is judged again."""

    def rest(self, draft: Draft[C], one: C, turns: int) -> None:
        """Turns pass, out of combat."""

    @abstractmethod
    def sleep(self, draft: Draft[C], one: C) -> None: ...

    # Reports.

    @abstractmethod
    def facts(self, fight: Fight[C], one: C) -> Raw:
        """The game's part of `show --json`: `stats`, and any `armor` and `skills`."""

    def armor_left(self, one: C) -> int:
        """The hit points of all their armor, in a game where it wears."""
        return 0

    def lasting_stats(self, one: C) -> dict[str, int]:
        """Further figures that outlast the fight, for the report at its end."""
        return {}

    @cached_property
    def name(self) -> str:
        """The name of its folder, which is what saves and encounters call it."""
        return self._package.rpartition(".")[2]

    @cached_property
    def title(self) -> str:
        title: str = import_module(self._package).TITLE
        return title

    @property
    def _package(self) -> str:
        return type(self).__module__.rpartition(".")[0]

    def __reduce__(self) -> tuple[object, tuple[str, ...]]:
        # There is one of each game, also in the processes that a forecast starts.
        return resolve_name, (f"{type(self).__module__}:GAME",)

    def data(self, file: str) -> str:
        """A file that ships in the game's folder."""
        return (files(self._package) / file).read_text(encoding="utf-8")

    def built_in(self) -> list[Raw]:
        """The documents of its own library. Later ones lie over earlier ones."""
        return [tomli.loads(self.data("library.toml"))]

    def reference(self) -> str:
        """Its rules in short, as Markdown."""
        return self.data("reference.md")

    @cached_property
    def shelves(self) -> dict[str, type[LibraryEntry]]:
        return {model.SHELF: model for model in (*self.gear, self.sheet)}
