"""`open`, `new` and `demo`: a fight to play on the screen."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from affray import routes
from affray.shell.common import (
    encoding_option,
    fight_or_encounter,
    fight_path,
    on_a_terminal,
    on_screen,
    read_config,
    read_only,
    roster_rules_option,
)
from affray.shell.output import complain, say
from affray_saves.files import file_names, places

if TYPE_CHECKING:
    from affray_saves.play.starting import FightSetup


def could_be_a_file(word: str) -> bool:
    return any(sign in word for sign in "./\\") or places.is_file(fight_or_encounter(word))


def _new_on_screen(setup: "FightSetup", path: Path | None = None) -> None:
    from affray.screens.opening import to_start

    on_screen(lambda config: to_start(setup, config, path))


@click.command()
@click.argument("rules", default="terrisi")
def demo(rules: str) -> None:
    """Open a fight that is ready to play: terrisi, tnt, 5e, old-school or freeform."""
    from affray_saves.fights.game_files import game_named
    from affray_saves.play import starting

    game_named(rules)
    on_screen(lambda _: routes.Live(starting.demo(rules)))


@click.command(name="open")
@click.argument("file")
@roster_rules_option
@encoding_option
def open_file(file: str, rules: str, encoding: str) -> None:
    """Resume a save, or start a fight from an encounter file."""
    from affray_saves.fights import loading
    from affray_saves.play import starting
    from affray_saves.play.session import Session

    path = fight_or_encounter(file)
    if loading.is_save(path):
        first = partial(on_screen, lambda _: routes.Live(Session.open(path)))
    else:
        first = partial(_new_on_screen, starting.FightSetup(rules, path, encoding=encoding))
    if not on_a_terminal():
        read_only(file, rules, encoding)  # A bad file is the better thing to hear about.
    first()


@click.command()
@click.argument("fight")
@click.option("--rules", default="", help="A game's name, or its file. The default is terrisi.")
@click.option("--from", "encounter", help="An encounter file, or a CSV roster.")
@click.option("--after", help="Bring the player characters from this earlier fight.")
@click.option("--party", default="", help="Bring this named party, as it now stands.")
@click.option("--without", multiple=True, help="A party member who sits this one out.")
@click.option("--title", default="")
@click.option("--seed", type=click.IntRange(-(2**63), 2**63 - 1), help="For the app's dice.")
@encoding_option
def new(fight: str, encounter: str | None, after: str | None, **given: Any) -> None:
    """Create a fight, never over an existing file. On a terminal, open it."""
    from affray_saves.play import starting

    path = fight_path(fight)
    setup = starting.FightSetup(
        encounter=file_names.locate(encounter, places.encounters()) if encounter else None,
        after=fight_path(after) if after else None,
        **given,
    )
    if not setup.title and not encounter:
        setup.title = path.stem
    if on_a_terminal():
        _new_on_screen(setup, path)
        return
    with starting.new_fight(setup, read_config(), path) as session:
        complain(*setup.warnings, *session.new_warnings())
        say(f"Created {path}")
        if setup.origin:
            say(setup.origin)
