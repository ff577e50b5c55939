"""`affray watch` shows the players' view in a terminal."""

import click

from affray import routes
from affray.shell.common import fight_path, run_screens


@click.command()
@click.argument("fight", required=False)
def watch(fight: str | None) -> None:
    """The players' view of a fight: by default, whichever is being played."""
    from affray_saves.fights.following import Follower

    follower = Follower(fight_path(fight)) if fight else Follower.of_the_gm()
    run_screens(lambda _: routes.Watch(follower))
