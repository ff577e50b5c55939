"""`affray review` replays a saved fight on the screen."""

import click

from affray import routes
from affray.shell.common import fight_path, run_screens


@click.command()
@click.argument("fight")
def review(fight: str) -> None:
    """Replay a fight. Looking changes nothing."""
    from affray_saves.fights import loading

    path = fight_path(fight)
    saved = loading.load(path)
    run_screens(lambda _: routes.Review(saved, path))
