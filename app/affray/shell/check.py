"""`affray check` says whether a file that someone wrote is sound."""

from pathlib import Path

import click

from affray.shell import output
from affray.shell.options import encoding_option, roster_rules_option
from affray_saves.files import file_names, places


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
