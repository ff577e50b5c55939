"""Printing for the subcommands. Users' text never reaches the terminal raw."""

import json
import shutil
import sys
from collections.abc import Iterable

import click

from affray.draw.cells import harmless
from affray_rules.text import Line, plain

PIPE_WIDTH = 400
"""The width of output to a pipe or a file, where little should be cut."""
PROGRESS_WIDTH = 76
ERASE_LINE = "\r\x1b[K"


def is_a_terminal() -> bool:
    """Say whether standard output is a terminal."""
    return sys.stdout.isatty()


def width() -> int:
    """Return how many cells wide the output may be."""
    return shutil.get_terminal_size().columns if is_a_terminal() else PIPE_WIDTH


def say(*texts: object) -> None:
    """Print each text on a line of its own."""
    if texts:
        click.echo("\n".join(harmless(str(text)).rstrip() for text in texts))


def show(lines: Iterable[Line]) -> None:
    """Print lines without their tones."""
    say(*map(plain, lines))


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def complain(*messages: str) -> None:
    """Print each message on standard error."""
    for message in messages:
        click.echo("\n".join(map(harmless, message.split("\n"))), err=True)


def progress(text: str) -> None:
    """Show one line on a terminal's standard error, over the last one. Empty text clears it."""
    if sys.stderr.isatty():
        click.echo(ERASE_LINE + harmless(text)[:PROGRESS_WIDTH], err=True, nl=False)
