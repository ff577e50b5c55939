"""`affray check` says whether a file that someone wrote is sound."""

from pathlib import Path

import click

from affray.shell import output
from affray.shell.options import encoding_option, roster_rules_option
from affray_saves.files import file_names, places


def _locate(file: str) -> Path:
    """Return the file that is meant, looking for a bare name in each of the user's folders."""
    for folder in (places.games(), places.encounters(), places.parties(), places.library()):
        path = file_names.locate(file, folder)
        if places.is_file(path):
            return path
    return Path(file)


@click.command()
@click.argument("file")
@roster_rules_option
@encoding_option
def check(file: str, rules: str, encoding: str) -> None:
    """Say whether a game, encounter, library or party file is sound, or list every problem."""
    from affray_saves.content import checking
    from affray_saves.fights import game_files

    path = _locate(file)
    game = game_files.game_named(rules) if rules else None
    verdict, warnings = checking.check(path, game, encoding)
    output.complain(*warnings)
    output.say(f"{path}: {verdict}")
