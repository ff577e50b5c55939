"""The games that Affray knows: each folder here is one. Its rules are imported when it is played.

The modules beside the folders hold what several games share.
"""

from importlib import import_module
from pkgutil import iter_modules

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, hint, quoted

_FOUND = {
    module.name: import_module(f"{__name__}.{module.name}")
    for module in iter_modules(__path__)
    if module.ispkg
}
_IN_ORDER = sorted(_FOUND, key=lambda name: _FOUND[name].PLACE)
TITLES: dict[str, str] = {name: _FOUND[name].TITLE for name in _IN_ORDER}
BLURBS: dict[str, str] = {name: _FOUND[name].BLURB for name in _IN_ORDER}


def game_named(name: str) -> Game:
    """Find a game by its folder's name, its title, or another name that it answers to."""
    known = {
        word.casefold(): key
        for key, package in _FOUND.items()
        for word in (package.TITLE, *getattr(package, "ALSO_CALLED", ()))
    } | {key: key for key in _FOUND}
    if (key := known.get(name.strip().casefold())) is None:
        raise Refusal(f"There are no rules called {quoted(name)}. {hint(name, TITLES)}")
    game: Game = import_module(f"{__name__}.{key}.game").GAME
    return game
