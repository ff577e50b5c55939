"""`games` and `check`: game files, and whether any file that people write is sound."""

from pathlib import Path

import click

from affray.shell import output
from affray.shell.common import encoding_option, roster_rules_option
from affray_rules.errors import Refusal
from affray_rules.text import line
from affray_saves.files import file_names, places


@click.command()
@click.argument("name", required=False)
def games(name: str | None) -> None:
    """List the games. With a name, print that game's file, to start your own from."""
    from affray.draw.columns import columns
    from affray_rules.games import FROM_FILES, SHIPPED
    from affray_saves.fights import game_files

    if name is None:
        rows = [[*map(line, (key, *each[:2]))] for key, each in game_files.everything().items()]
        output.show(columns(rows, output.width(), space=2))
        output.say("", f"Your own go in {places.games()}")
        return
    game = game_files.game_named(name)
    if not (text := game.source or SHIPPED[game.name].text):
        raise Refusal(
            f"{game.title} is written in Python. These have a file: {', '.join(FROM_FILES)}."
        )
    output.say(*text.expandtabs(2).splitlines())


@click.command()
@click.argument("file")
@roster_rules_option
@encoding_option
def check(file: str, rules: str, encoding: str) -> None:
    """Say whether a game, encounter, library or party file is sound, or list every problem."""
    from affray_saves.content import checking
    from affray_saves.fights import game_files

    folders = (places.games(), places.encounters(), places.parties(), places.library())
    path: Path = next(
        filter(places.is_file, (file_names.locate(file, each) for each in folders)), Path(file)
    )
    verdict, warnings = checking.check(
        path, game_files.game_named(rules) if rules else None, encoding
    )
    output.complain(*warnings)
    output.say(f"{path}: {verdict}")
