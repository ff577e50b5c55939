"""Printing. Users' text never reaches the terminal raw."""

import json
import shutil
import sys
from collections.abc import Iterable

import click

from affray.draw.cells import harmless
from affray_rules.text import Line, plain

PIPE_WIDTH = 400


def is_a_terminal() -> bool:
    return sys.stdout.isatty()


def width() -> int:
    return shutil.get_terminal_size().columns if is_a_terminal() else PIPE_WIDTH


def say(*texts: object) -> None:
    if texts:
        click.echo("\n".join(harmless(str(text)).rstrip() for text in texts))


def show(lines: Iterable[Line]) -> None:
    say(*map(plain, lines))


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def complain(*messages: str) -> None:
    for message in messages:
        click.echo("\n".join(map(harmless, message.split("\n"))), err=True)


def progress(text: str) -> None:
    """Show one line on a terminal's standard error, over the last one. Empty text clears it."""
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{harmless(text)[:76]}", err=True, nl=False)
