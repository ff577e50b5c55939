"""`export`: a report of a fight."""

import os
import sys
from pathlib import Path

import click

from affray.shell import output
from affray.shell.common import (
    fight_path,
    read_save,
)


@click.command()
@click.argument("fight")
@click.option(
    "--format",
    "form",
    type=click.Choice(["md", "html", "csv"], False),
    help="By default, what the file's name ends in, or else md.",
)
@click.option("--players", is_flag=True, help="Only what the players' view shows.")
@click.option("-o", "--output", "file", metavar="FILE", default="-", help="Write to this file.")
def export(fight: str, form: str | None, players: bool, file: str) -> None:
    """Write a report to standard output, or to a file."""
    from affray.export import csv, destination, html, markdown
    from affray.export.report import for_the_gm, for_the_players

    report = (for_the_players if players else for_the_gm)(read_save(fight_path(fight)))
    path = Path(os.path.expanduser(file))  # noqa: PTH111 (an unknown ~user stays as it is)
    writers = {"md": markdown, "html": html, "htm": html, "csv": csv}
    writer = writers.get(form or path.suffix[1:].lower(), markdown)
    text = writer.written(report)
    if file == "-":
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
        return
    # Without a BOM, Excel takes a CSV to be in the local code page.
    destination.write(path, text.encode("utf-8-sig" if writer is csv else "utf-8"))
    output.say(f"Wrote {path}")
