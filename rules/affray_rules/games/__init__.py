"""The games that ship with Affray: each is a folder here, with Python or with a `game.toml`.

`from_file` plays any game that a file describes. The modules beside the folders hold what several
games share. A game's rules are imported when it is played.
"""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

import tomli

from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, hint, quoted

FIRST, LAST = ("terrisi", "tnt"), ("freeform",)


class Shipped(NamedTuple):
    title: str
    about: str
    also_called: tuple[str, ...] = ()
    text: str = ""  # Of its file, if it has one.


def _shipped() -> dict[str, Shipped]:
    found = {}
    for folder in files(__name__).iterdir():
        if (file := folder / "game.toml").is_file():
            text = file.read_text(encoding="utf-8")
            top = tomli.loads(text.partition("\n[")[0])
            found[folder.name] = Shipped(top["title"], top["about"], text=text)
        elif (folder / "demo.toml").is_file():
            package = import_module(f"{__name__}.{folder.name}")
            found[folder.name] = Shipped(
                package.TITLE, package.BLURB, getattr(package, "ALSO_CALLED", ())
            )
    order = sorted(found, key=lambda name: (name not in FIRST, name in LAST, name))
    return {name: found[name] for name in order}


SHIPPED = _shipped()
TITLES = {name: each.title for name, each in SHIPPED.items()}
FROM_FILES = [name for name, each in SHIPPED.items() if each.text]


def shipped_name(word: str) -> str:
    """By its folder's name, its title, or another name that it answers to. Empty if none does."""
    known = {
        other.casefold(): name
        for name, each in SHIPPED.items()
        for other in (each.title, *each.also_called, name)
    }
    return known.get(word.strip().casefold(), "")


def game_named(word: str) -> Game:
    """One of the games that ship with Affray."""
    if not (name := shipped_name(word)):
        raise Refusal(f"There are no rules called {quoted(word)}. {hint(word, TITLES)}")
    return _game(name)


@cache
def _game(name: str) -> Game:
    if SHIPPED[name].text:
        return _read(name, tomli.loads(SHIPPED[name].text), "")
    game: Game = import_module(f"{__name__}.{name}.game").GAME
    return game


@cache
def game_from_text(name: str, text: str) -> Game:
    """A user's game, from text that `judge` has passed, now or when a save was made with it."""
    return _read(name, tomli.loads(text), text)


@cache
def judge(name: str, text: str) -> None:
    """Raise all the problems of a user's game together. The text has to be TOML."""
    from affray_rules.games.from_file.reading import judge_game

    judge_game(name, tomli.loads(text), text, FROM_FILES)


def _read(name: str, document: Raw, source: str) -> Game:
    from affray_rules.games.from_file.reading import read_game

    return read_game(name, document, source)
