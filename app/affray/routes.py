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
    from affray_rules.engine.model import Sheet
    from affray_saves.fights.following import Follower
    from affray_saves.fights.replaying import SavedFight
    from affray_saves.party.records import Party
    from affray_saves.play.party_session import PartySession
    from affray_saves.play.session import Session


class Route(Fields):
    """The way to a screen. Its fields are what that screen needs in order to open."""

    SCREEN: ClassVar[str]  # As "module:Class", inside `affray.screens`.


Outcome: TypeAlias = "Question | Route | None"
"""What an answer leads to: another question, a screen in the dialog's place, or nothing more."""


class Answer(NamedTuple):
    """One of the answers that a `Question` lists."""

    name: str
    about: str
    take: Callable[[], Outcome]  # Called when it is chosen.
    preview: Callable[[], list[Line]] = list  # Called while it is highlighted.


class Question(NamedTuple):
    """What a dialog asks. It lists `answers`, which typing filters, or else it takes text."""

    words: str
    answers: Sequence[Answer] = ()
    offered: str = ""  # The text that is already typed.
    take_text: Callable[[str], Outcome] | None = None
    preview: Sequence[Line] = ()
    verb: str = "done"  # The footer's word for Enter, if it takes text.


class Home(Route):
    """Opens the home screen."""

    SCREEN = "home:HomeScreen"


class Fights(Route):
    """Opens the list of saved fights."""

    SCREEN = "fights:FightsScreen"


class Parties(Route):
    """Opens the list of parties."""

    SCREEN = "parties:PartiesScreen"


class OneParty(Route):
    """Opens a party's members, between fights."""

    SCREEN = "party:PartyScreen"
    session: "PartySession"


class Chronicle(Route):
    """Opens a party's past fights and its members' totals."""

    SCREEN = "chronicle:ChronicleScreen"
    party: "Party"


class Library(Route):
    """Opens the library of combatants, weapons, armor and spells."""

    SCREEN = "library:LibraryScreen"


class Encounters(Route):
    """Opens the list of prepared encounters."""

    SCREEN = "encounters:EncountersScreen"


class OneEncounter(Route):
    """Opens an encounter's file, to change who is in it."""

    SCREEN = "encounter:EncounterScreen"
    path: Path


class Settings(Route):
    """Opens the settings for all new fights."""

    SCREEN = "settings:SettingsScreen"


class Ask(Route):
    """Opens a dialog that begins with the question `first`."""

    SCREEN = "dialog:Dialog"
    title: str
    first: Question
    replacing: int = 1  # How many screens, the dialog among them, close if an answer opens one.


class Demo(Route):
    """Opens a dialog that starts one of the ready-made fights."""

    SCREEN = "new_fight:DemoDialog"


class NewFight(Route):
    """Opens the dialog that starts a fight.

    Given a fight to follow, or a party, the new fight takes the place of that one's screen.
    """

    SCREEN = "new_fight:NewFightDialog"
    after: "Session | None" = None
    party: "Party | None" = None


class Live(Route):
    """Opens a fight, to play it."""

    SCREEN = "live:LiveScreen"
    session: "Session"
    warnings: tuple[str, ...] = ()
    origin: str = ""  # Where a new fight's party came from.
    amending: int = 0  # The step to pick in the log at once, if any.


class Review(Route):
    """Opens the replay of a fight, at one of its steps."""

    SCREEN = "review:ReviewScreen"
    saved: "SavedFight"
    path: Path
    step: int = 0
    amend: Callable[[int], None] | None = None  # Picks a step on the live screen, if that is open.


class Summary(Route):
    """Opens a fight's totals, luck and health over time."""

    SCREEN = "summary:SummaryScreen"
    saved: "SavedFight"


class ForecastOf(Route):
    """Opens the forecast of the rest of a fight."""

    SCREEN = "forecast:ForecastScreen"
    fight: "Fight"


class Watch(Route):
    """Opens the players' view of a fight that is being played elsewhere."""

    SCREEN = "watch:WatchScreen"
    follower: "Follower"


class PlayersPage(Route):
    """Opens the QR code of the players' page, and starts the page's server."""

    SCREEN = "players_page:PlayersPageScreen"


class Help(Route):
    """Opens the help. Given a `session`, it also lists commands and can change the settings."""

    SCREEN = "help:HelpScreen"
    keymap: "Keymap"
    game: "Game"
    session: "Session | None" = None
    begin_command: Callable[[str], None] = lambda text: None  # Opens the command line.


class Report(Route):
    """Opens some lines of plain text, to be read."""

    SCREEN = "report:ReportScreen"
    title: str
    lines: Sequence[str]
    details: Sequence[str] = ()  # What `d` shows in their place, if there is more to say.


UseSheets = Callable[["Sequence[Sheet]", int], None]
"""Takes some pasted sheets once they are kept, and how many of each."""


class Pasted(Route):
    """Opens the sheets that were read from pasted text, to be kept or dropped."""

    SCREEN = "pasted:PastedScreen"
    text: str
    game: "Game"
    use: UseSheets
    verb: str = "keep"  # The footer's word for Enter.
    asks_how_many: bool = False
    use_this_round: UseSheets | None = None  # In a running fight, so that they do not wait.


class SheetForm(Route):
    """Opens the form in which a sheet, or any other entry of the library, is filled in."""

    SCREEN = "sheet_form:SheetFormScreen"
    title: str
    draft: "SheetDraft"
    fight: "Fight"
    save: Callable[[Any, int], None]  # Takes the sheet and a number of copies, and may refuse.
    abandon: Callable[["SheetForm"], None]  # Called if it is left with unsaved changes.
    asks_how_many: bool = False
