"""`affray import` copies monsters into the library."""

import shutil
import sys
from collections.abc import Callable, Iterator
from textwrap import TextWrapper
from typing import TypeVar

import click

from affray.shell import output
from affray.shell.options import encoding_option
from affray.shell.streams import Input

Task = TypeVar("Task")
Result = TypeVar("Result")

MORE = "For every detail: affray import --details. To take it back: affray import --undo"
STANDARD_INPUT = "Standard input"


def _read_input(most_bytes: int) -> bytes:
    assert isinstance(sys.stdin, Input)
    if sys.stdin.isatty():
        output.complain("Paste the stat blocks, and then press Enter and ctrl+d.")
    return sys.stdin.read_bytes(most_bytes)


def _say_wrapped(lines: list[str]) -> None:
    """Print a report. On a terminal, its lines are broken between words."""
    if sys.stdout.isatty():
        wrapper = TextWrapper(
            shutil.get_terminal_size().columns,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines = [row for line in lines for row in wrapper.wrap(line)]
    output.say(*lines)


def _share_out(work: Callable[[Task], Result], tasks: list[Task]) -> Iterator[list[Result]]:
    """Have a process on each core do some work, and yield the results as they come."""
    from affray.forecasting.workers import Workers  # Only a large import needs them.

    with Workers() as workers:
        yield from workers.share_out(work, tasks)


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
        output.say(*run.undo_the_last())
        return
    if file is None:
        if not details:
            raise click.UsageError("Give a file, a folder, or - for standard input.")
        _say_wrapped(run.details_of_the_last())
        return
    game = game_named(rules) if rules else None
    if file == "-":
        game = run.game_or_refusal(game, STANDARD_INPUT)
        data = _read_input(MOST_BYTES + 1)
        haul = run.read_bytes(data, game, encoding, STANDARD_INPUT, _share_out)
    else:
        haul = run.read_path(run.locate_source(file), game, encoding, _share_out)
    imported = run.keep(haul)
    output.complain(*imported.warnings)
    if details:
        _say_wrapped(imported.in_full())
    else:
        _say_wrapped(imported.report.for_one_screen(imported.opening, MORE))
