"""`affray review` replays a saved fight on the screen."""

import click

from affray import routes
from affray.shell.common import fight_path, run_screens


@click.command()
@click.argument("fight")
def review(fight: str) -> None:
    """Replay a fight, read-only."""
    from affray_saves.fights import loading

    saved = loading.load(fight_path(fight))
    run_screens(lambda _: routes.Review(saved))
