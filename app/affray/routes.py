"""Where one screen can send the user. A route names its screen, which is imported only then."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from affray_rules.fields import Fields
from affray_rules.text import Line

if TYPE_CHECKING:  # The shell makes routes before it knows whether it will need any of these.
    from affray.keys import Keymap
    from affray.sheet_draft import SheetDraft
    from affray_rules.engine.fight import Fight
    from affray_rules.engine.game import Game
    from affray_saves.fights.following import Follower
    from affray_saves.fights.replaying import Saved
    from affray_saves.party.records import Party
    from affray_saves.play.party_session import PartySession
    from affray_saves.play.session import Session


class Route(Fields):
    SCREEN: ClassVar[str]


Outcome: TypeAlias = "Question | Route | None"
"""What an answer leads to: another question, a screen in the dialog's place, or nothing more."""


class Answer(NamedTuple):
    name: str
    about: str
    take: Callable[[], Outcome]
    preview: Callable[[], list[Line]] = list


class Question(NamedTuple):
    """It has answers to pick from, filtered by typing; or else it takes the text itself."""

    words: str
    answers: Sequence[Answer] = ()
    offered: str = ""
    take_text: Callable[[str], Outcome] | None = None
    preview: Sequence[Line] = ()
    verb: str = "done"  # For Enter, where it takes the text.


class Home(Route):
    SCREEN = "home:HomeScreen"


class Fights(Route):
    SCREEN = "fights:FightsScreen"


class Parties(Route):
    SCREEN = "parties:PartiesScreen"


class OneParty(Route):
    SCREEN = "party:PartyScreen"
    session: "PartySession"


class Chronicle(Route):
    SCREEN = "chronicle:ChronicleScreen"
    party: "Party"


class Library(Route):
    SCREEN = "library:LibraryScreen"


class Encounters(Route):
    SCREEN = "encounters:EncountersScreen"


class OneEncounter(Route):
    SCREEN = "encounter:EncounterScreen"
    path: Path


class Settings(Route):
    SCREEN = "settings:SettingsScreen"


class Ask(Route):
    """A screen that an answer leads to takes the place of so many, the dialog among them."""

    SCREEN = "dialog:Dialog"
    title: str
    first: Question
    replacing: int = 1


class Demo(Route):
    SCREEN = "new_fight:DemoDialog"


class NewFight(Route):
    """It takes the place on the screen of the fight that it follows, or of its party."""

    SCREEN = "new_fight:NewFightDialog"
    after: "Session | None" = None
    party: "Party | None" = None


class Live(Route):
    SCREEN = "live:LiveScreen"
    session: "Session"
    warnings: tuple[str, ...] = ()
    origin: str = ""  # Where a new fight's party came from.


class Review(Route):
    SCREEN = "review:ReviewScreen"
    saved: "Saved"
    step: int = 0


class Summary(Route):
    SCREEN = "summary:SummaryScreen"
    saved: "Saved"


class ForecastOf(Route):
    SCREEN = "forecast:ForecastScreen"
    fight: "Fight"


class Watch(Route):
    SCREEN = "watch:WatchScreen"
    follower: "Follower"


class PlayersPage(Route):
    SCREEN = "players_page:PlayersPageScreen"


class Help(Route):
    """In a live fight it also lists the commands, and can change the settings."""

    SCREEN = "help:HelpScreen"
    keymap: "Keymap"
    game: "Game"
    session: "Session | None" = None
    begin_command: Callable[[str], None] = lambda text: None


class Report(Route):
    """Some lines of plain text to read."""

    SCREEN = "report:ReportScreen"
    title: str
    lines: Sequence[str]


class SheetForm(Route):
    """`save` takes the sheet and how many copies are wanted, and may refuse them."""

    SCREEN = "sheet_form:SheetFormScreen"
    title: str
    draft: "SheetDraft"
    fight: "Fight"
    save: Callable[[Any, int], None]
    abandon: Callable[["SheetForm"], None]  # It was left with changes that are not saved.
    asks_how_many: bool = False
