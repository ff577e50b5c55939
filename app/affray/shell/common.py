"""What the subcommands share: finding and reading files, and starting the screens."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from affray.routes import Route
from affray.shell.output import complain
from affray_rules.errors import Refusal
from affray_saves.files import file_names, places

if TYPE_CHECKING:
    from affray_saves.content.config import Config
    from affray_saves.fights.replaying import SavedFight


def fight_path(given: str) -> Path:
    """Return the path of the save that a FIGHT argument means, whether or not it exists."""
    from affray_saves.fights import catalog

    return catalog.locate(given)


def fight_or_encounter(given: str) -> Path:
    """Return the save that an argument means or, if only an encounter has that name, that."""
    saved = fight_path(given)
    prepared = file_names.locate(given, places.encounters())
    return prepared if not places.is_file(saved) and places.is_file(prepared) else saved


def on_a_terminal() -> bool:
    """Say whether standard input and standard output are both a terminal."""
    return bool(sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty())


def resume_collecting_garbage() -> None:
    """Turn garbage collection on again before long work, leaving out all that start-up made."""
    gc.freeze()
    gc.enable()


def read_config() -> "Config":
    """Load the user's config, and print its warnings, since there is no screen to show them."""
    from affray_saves.content import config

    loaded = config.load()
    complain(*loaded.warnings)
    return loaded


def read_save(path: Path) -> "SavedFight":
    """Load a save, and print its warnings."""
    from affray_saves.fights import loading

    saved = loading.load(path)
    complain(*saved.warnings)
    return saved


def read_fight_or_encounter(
    given: str, rules: str = "", encoding: str = "", party: str = ""
) -> "SavedFight":
    """Load a save, or the line-up of an encounter. Nothing is written."""
    from affray_saves.fights import loading
    from affray_saves.play import starting

    prepared = file_names.locate(given, places.encounters())
    path = prepared if party and places.is_file(prepared) else fight_or_encounter(given)
    if loading.is_save(path):
        if party:
            raise Refusal(
                f"{path} is a fight, which has its own people. --party is for encounters."
            )
        return read_save(path)
    setup = starting.FightSetup(rules, encounter=path, party=party, encoding=encoding)
    saved = starting.line_up_for_forecast(setup, read_config())
    complain(*setup.warnings)
    return saved


def run_screens(first: Callable[["Config"], Route]) -> None:
    """Run the screens, beginning with the route that `first` returns.

    `first` may open a fight, so it is called only once there is sure to be a terminal.
    """
    if not on_a_terminal():
        raise Refusal("This needs a terminal. With no screen, use: affray new, do and show.")
    from affray_saves.content import config

    loaded = config.load()
    route = first(loaded)
    from affray.terminal.app import run

    run(route, loaded)
