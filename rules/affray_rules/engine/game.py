"""A game, as the engine sees it. Nothing outside a game's folder knows more of it than this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from importlib.resources import files
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Generic, NamedTuple

import tomli

from affray_rules.engine.event import Event
from affray_rules.engine.fight import C, S
from affray_rules.engine.model import LibraryEntry, Raw, Sheet
from affray_rules.engine.panes import Panes
from affray_rules.engine.parts import Forecasting, Health, Reports, Roster, Rounds
from affray_rules.engine.playing_again import PlayingAgain

if TYPE_CHECKING:
    from affray_rules.language.command import Command


class NamedCondition(NamedTuple):
    """A condition that a game has rules for: what it does in words, and what it adds."""

    about: str
    modifiers: dict[str, int]


class Rating(NamedTuple):
    """How a game rates a foe, and what type of creature it is."""

    challenge: str = ""
    value: Fraction | None = None  # The challenge as a number, to sort by.
    type: str = ""


UNRATED = Rating()


@dataclass
class UnparsedEntry:
    """A built-in entry as its line of TOML. Of hundreds of monsters, a fight needs only a few."""

    shelf: str
    name: str
    line: str

    @property
    def raw(self) -> Raw:
        table: Raw = tomli.loads(f"entry = {self.line}")["entry"]
        return table


class Game(Generic[C, S]):
    """One rulebook: the kinds of thing that it has, and the parts that play it."""

    sheet: type[Sheet]
    combatant: Callable[..., C]
    settings: type[S]

    rounds: Rounds[C, S]
    health: Health[C, S]
    roster: Roster[C, S]
    forecasting: Forecasting[C, S]
    reports: Reports[C, S]
    panes: Panes[C, S]
    playing_again: PlayingAgain[C, S] = PlayingAgain()

    gear: Sequence[type[LibraryEntry]] = ()
    """The kinds of entry that its library holds besides combatants."""
    events: Sequence[type[Event]] = ()
    """Its own events, besides those that every game has."""
    commands: Sequence["Command"] = ()
    """Its own commands, besides those that every game has."""
    modifiers: Sequence[str] = ()
    """The stats that a condition can add to."""
    rolled_modifiers: Sequence[str] = ()
    """Those of them that add to a roll, so that any dice given for them are rolled each time."""
    conditions: Mapping[str, NamedCondition] = {}
    """The conditions that it has rules for, by name."""
    sustaining = ""
    """The condition, such as concentrating, that someone has while they keep other ones up."""
    improvised: Mapping[str, object] = {}
    """The fields, beyond the sheet's defaults, of someone who is added by name alone."""
    new_foe: Mapping[str, object] = {}
    """The fields that the sheet form starts a new foe with."""
    has_ratings = False
    """Whether its foes have challenge ratings and types, for lists to show."""
    source = ""
    """The text of a user's game file, of which each save keeps a copy."""

    @cached_property
    def name(self) -> str:
        """The name of the game's folder, which is what saves and encounters call the game."""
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
        """Return the text of a file that ships in the game's folder."""
        return (files(self._package) / file).read_text(encoding="utf-8")

    def built_in(self) -> list[Raw]:
        """Return the documents of the game's own library. Later ones win over earlier ones."""
        return [tomli.loads(self.data("library.toml"))]

    def built_in_unparsed(self) -> Sequence[UnparsedEntry]:
        """Return any further entries of its own library. Those of `built_in` win over them."""
        return ()

    def rating_in(self, fields: Raw) -> Rating:
        """Return the rating in a combatant's fields, which are as written and may be faulty."""
        return UNRATED

    def reference(self) -> str:
        """Return the game's rules in short, as Markdown, for the help screen."""
        return self.data("reference.md")

    @cached_property
    def shelves(self) -> dict[str, type[LibraryEntry]]:
        """The model of each kind of library entry, by the name of its shelf."""
        return {model.SHELF: model for model in (*self.gear, self.sheet)}
