"""`affray games` lists the games, or prints the file of one."""

import click

from affray.shell import output
from affray_rules.errors import Refusal
from affray_rules.text import line
from affray_saves.files import places


@click.command()
@click.argument("name", required=False)
def games(name: str | None) -> None:
    """List the games. With a name, print that game's file, to start your own from."""
    from affray.draw.columns import columns
    from affray_rules.games import FROM_FILES, SHIPPED
    from affray_saves.fights import game_files

    if name is None:
        rows = [
            [line(key), line(listing.title), line(listing.about)]
            for key, listing in game_files.all_games().items()
        ]
        output.show(columns(rows, output.width(), space=2))
        output.say("", f"Your own go in {places.games()}")
        return
    game = game_files.game_named(name)
    text = game.source or SHIPPED[game.name].text
    if not text:
        raise Refusal(
            f"{game.title} is written in Python. These have a file: {', '.join(FROM_FILES)}."
        )
    output.say(*text.expandtabs(2).splitlines())
