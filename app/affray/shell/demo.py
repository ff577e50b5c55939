"""`affray demo` opens a fight that is ready to play."""

import click

from affray import routes
from affray.shell.common import run_screens


@click.command()
@click.argument("rules", default="terrisi")
def demo(rules: str) -> None:
    """Open a fight that is ready to play: terrisi, tnt, 5e, old-school or freeform."""
    from affray_saves.fights.game_files import game_named
    from affray_saves.play import starting

    game_named(rules)  # Refuse an unknown game, even where there is no terminal.
    run_screens(lambda _: routes.Live(starting.demo(rules)))
