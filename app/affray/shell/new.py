"""`affray new` creates a fight."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from affray.shell.common import fight_path, on_a_terminal, read_config, run_screens
from affray.shell.options import encoding_option
from affray.shell.output import complain, say
from affray_saves.files import file_names, places

if TYPE_CHECKING:
    from affray_saves.play.starting import FightSetup


def run_screens_with_new_fight(setup: "FightSetup", path: Path | None = None) -> None:
    """Create a fight, and run the screens with it open."""
    from affray.screens.opening import start_fight

    run_screens(lambda config: start_fight(setup, config, path))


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
        # A bare name is kept as it was typed if the file's name has lost a dot or a sign of it.
        is_lossy = "." in fight or not file_names.is_same_name(fight, path.stem)
        setup.title = fight if is_lossy and not file_names.as_path(fight) else path.stem
    if on_a_terminal():
        run_screens_with_new_fight(setup, path)
        return
    with starting.new_fight(setup, read_config(), path) as session:
        complain(*setup.warnings, *session.new_warnings())
        say(f"Created {path}")
        if setup.origin:
            say(setup.origin)
