"""`affray import` copies monsters into the library."""

import click

from affray.shell import output
from affray.shell.options import encoding_option


@click.command(name="import")
@click.argument("file", metavar="FILE|FOLDER")
@click.option("--rules", default="", help="The game. Needed unless the file is an encounter.")
@encoding_option
def import_file(file: str, rules: str, encoding: str) -> None:
    """Copy monsters from a file or a folder into your library.

    It reads encounters, spreadsheets, Improved Initiative exports, 5e-bits and Open5e JSON, and
    Obsidian notes with Fantasy Statblocks.
    """
    from affray_saves.fights.game_files import game_named
    from affray_saves.importing.run import import_combatants, locate_source

    source = locate_source(file)
    game = game_named(rules) if rules else None
    imported = import_combatants(source, game, encoding)
    output.complain(*imported.warnings)
    output.say(*imported.lines)
