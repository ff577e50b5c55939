"""`affray import` copies monsters into the library."""

import sys

import click

from affray.shell import output
from affray.shell.options import encoding_option
from affray.shell.streams import Input

MORE = "For every detail: affray import --details. To take it back: affray import --undo"


@click.command(name="import")
@click.argument("file", metavar="FILE|FOLDER|-", required=False)
@click.option("--rules", default="", help="The game. Needed unless the file is an encounter.")
@encoding_option
@click.option("--details", is_flag=True, help="Give the whole report. Alone, that of the last one.")
@click.option("--undo", is_flag=True, help="Take the last import back.")
def import_file(file: str | None, rules: str, encoding: str, details: bool, undo: bool) -> None:
    """Copy monsters from a file, a folder or standard input into your library.

    It reads stat blocks as text or Markdown, Obsidian notes, spreadsheets, encounters, and the JSON
    of 5etools, Open5e, 5e-bits and Improved Initiative.
    """
    from affray_saves.fights.game_files import game_named
    from affray_saves.importing import run
    from affray_saves.importing.formats.finder import MOST_BYTES

    if undo:
        if file is not None:
            raise click.UsageError("--undo takes back the last import, and needs no file.")
        output.say(run.undo_the_last())
        return
    if file is None:
        if not details:
            raise click.UsageError("Give a file, a folder, or - for standard input.")
        output.say(*run.details_of_the_last())
        return
    game = game_named(rules) if rules else None
    if file == "-":
        assert isinstance(sys.stdin, Input)
        game = run.game_or_refusal(game, "Standard input")
        if sys.stdin.isatty():
            output.complain("Paste the stat blocks, and then press Enter and ctrl+d.")
        haul = run.read_bytes(
            sys.stdin.read_bytes(MOST_BYTES + 1), game, encoding, "Standard input"
        )
    else:
        haul = run.read_path(run.locate_source(file), game, encoding)
    imported = run.keep(haul)
    output.complain(*imported.warnings)
    if details:
        output.say(*imported.in_full())
    else:
        output.say(*imported.report.for_one_screen(imported.opening, MORE))
