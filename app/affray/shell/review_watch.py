"""`review` and `watch`: screens that only read a fight."""

import click

from affray import routes
from affray.shell.common import fight_path, on_screen


@click.command()
@click.argument("fight")
def review(fight: str) -> None:
    """Replay a fight, read-only."""
    from affray_saves.fights import loading

    saved = loading.load(fight_path(fight))
    on_screen(lambda _: routes.Review(saved))


@click.command()
@click.argument("fight", required=False)
def watch(fight: str | None) -> None:
    """The players' view of a fight: by default, whichever is being played."""
    from affray_saves.fights.following import Follower

    follower = Follower(fight_path(fight)) if fight else Follower.of_the_gm()
    on_screen(lambda _: routes.Watch(follower))
