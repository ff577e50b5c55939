"""Where one screen can send the user. A route names its screen, which is imported only then."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:  # The shell makes routes before it knows whether it will need any of these.
    from affray.keys import Keymap
    from affray.sheet_draft import SheetDraft
    from affray_rules.engine.fight import Fight
    from affray_rules.engine.game import Game
    from affray_rules.engine.model import Sheet
    from affray_saves.following import Follower
    from affray_saves.play.session import Session
    from affray_saves.replaying import Saved


class Route:
    SCREEN: ClassVar[str]


class Home(Route):
    SCREEN = "home:HomeScreen"


class Fights(Route):
    SCREEN = "fights:FightsScreen"


class Demo(Route):
    SCREEN = "new_fight:DemoDialog"


@dataclass
class NewFight(Route):
    """With `after`, the new fight follows that one and takes its place on the screen."""

    SCREEN = "new_fight:NewFightDialog"
    after: "Session | None" = None


@dataclass
class Live(Route):
    SCREEN = "live:LiveScreen"
    session: "Session"
    warnings: tuple[str, ...] = ()
    origin: str = ""  # Where a new fight's party came from.


@dataclass
class Review(Route):
    SCREEN = "review:ReviewScreen"
    saved: "Saved"
    step: int = 0


@dataclass
class Summary(Route):
    SCREEN = "summary:SummaryScreen"
    saved: "Saved"


@dataclass
class ForecastOf(Route):
    SCREEN = "forecast:ForecastScreen"
    fight: "Fight"


@dataclass
class Watch(Route):
    SCREEN = "watch:WatchScreen"
    follower: "Follower"


@dataclass
class Help(Route):
    """In a live fight it also lists the commands, and can change the settings."""

    SCREEN = "help:HelpScreen"
    keymap: "Keymap"
    game: "Game"
    session: "Session | None" = None
    begin_command: Callable[[str], None] = lambda text: None


@dataclass
class SheetForm(Route):
    """`save` takes the sheet and how many copies are wanted, and may refuse them."""

    SCREEN = "sheet_form:SheetFormScreen"
    title: str
    draft: "SheetDraft"
    fight: "Fight"
    save: Callable[["Sheet", int], None]
    abandon: Callable[["SheetForm"], None]  # It was left with changes that are not saved.
    asks_how_many: bool = False
