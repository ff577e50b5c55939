"""`affray demo` opens a fight that is ready to play."""

import click

from affray import routes
from affray.shell.common import on_screen


@click.command()
@click.argument("rules", default="terrisi")
def demo(rules: str) -> None:
    """Open a fight that is ready to play: terrisi, tnt, 5e, old-school or freeform."""
    from affray_saves.fights.game_files import game_named
    from affray_saves.play import starting

    game_named(rules)
    on_screen(lambda _: routes.Live(starting.demo(rules)))
