"""The games that Affray knows. Each is imported only when it is played."""

from importlib import import_module
from typing import Any

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, hint, quoted

_GAMES = (
    ("terrisi", "Terrisi", "pools of d6, armor that wears, fear and morale"),
    ("tnt", "Tunnels & Trolls", "New Rules #2: percentile attacks"),
    ("freeform", "Freeform", "initiative, HP and AC, for any other game"),
)
TITLES = {folder: title for folder, title, _ in _GAMES}
BLURBS = {folder: blurb for folder, _, blurb in _GAMES}


def game_named(name: str) -> Game[Any]:
    wanted = name.strip().casefold().replace("t&t", "tnt")
    for key, title in TITLES.items():
        if wanted in (key, title.casefold()):
            game: Game[Any] = import_module(f"affray_rules.{key}").GAME
            return game
    raise Refusal(f"There are no rules called {quoted(name)}. {hint(name, TITLES)}")
