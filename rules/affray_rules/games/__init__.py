"""The games that ship with Affray: each is a folder here, with Python or with a `game.toml`.

`from_file` plays any game that a file describes, and `shared` holds what several games have in
common. A game's rules are imported only when it is played.
"""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

import tomli

from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, hint, quoted

LISTED_FIRST = ("terrisi", "tnt")
LISTED_LAST = ("freeform",)


class GameListing(NamedTuple):
    """What a list of games says about one of them, which is known without loading its rules."""

    title: str
    about: str
    also_called: tuple[str, ...] = ()
    text: str = ""  # The text of its game file. It is empty for a game written in Python.


def _find_shipped_games() -> dict[str, GameListing]:
    """Return the games in the folders here, by folder name, in the order that lists show."""
    found = {}
    for folder in files(__name__).iterdir():
        file = folder / "game.toml"
        if file.is_file():
            text = file.read_text(encoding="utf-8")
            # Only the keys above the first table are parsed, to keep start-up quick.
            top = tomli.loads(text.partition("\n[")[0])
            found[folder.name] = GameListing(top["title"], top["about"], text=text)
        elif (folder / "demo.toml").is_file():
            package = import_module(f"{__name__}.{folder.name}")
            also_called = getattr(package, "ALSO_CALLED", ())
            found[folder.name] = GameListing(package.TITLE, package.BLURB, also_called)
    order = sorted(found, key=lambda name: (name not in LISTED_FIRST, name in LISTED_LAST, name))
    return {name: found[name] for name in order}


SHIPPED = _find_shipped_games()
TITLES = {name: game.title for name, game in SHIPPED.items()}
FROM_FILES = [name for name, game in SHIPPED.items() if game.text]


def shipped_name(word: str) -> str:
    """Return the folder name of the shipped game that a word means, or an empty string.

    The word can be that name, the game's title, or another name that it answers to.
    """
    known = {
        alias.casefold(): name
        for name, game in SHIPPED.items()
        for alias in (game.title, *game.also_called, name)
    }
    return known.get(word.strip().casefold(), "")


def game_named(word: str) -> Game:
    """Return the game that ships with Affray under this name, or refuse."""
    if not (name := shipped_name(word)):
        raise Refusal(f"There are no rules called {quoted(word)}. {hint(word, TITLES)}")
    return _load_shipped(name)


@cache
def _load_shipped(name: str) -> Game:
    if SHIPPED[name].text:
        return _build(name, tomli.loads(SHIPPED[name].text), source="")
    game: Game = import_module(f"{__name__}.{name}.game").GAME
    return game


@cache
def game_from_text(name: str, text: str) -> Game:
    """Return a user's game, from text that `check_game_text` has passed at some time."""
    return _build(name, tomli.loads(text), source=text)


@cache
def check_game_text(name: str, text: str, is_strict: bool = False) -> None:
    """Raise all the problems of a user's game together. The text has to be TOML."""
    from affray_rules.games.from_file.building import check_game

    check_game(name, tomli.loads(text), text, FROM_FILES, is_strict)


def _build(name: str, document: Raw, source: str) -> Game:
    """Make a game of a parsed game file. The import is late, to keep start-up quick."""
    from affray_rules.games.from_file.building import build_game

    return build_game(name, document, source)
