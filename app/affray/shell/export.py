"""`affray export` writes a fight's report, or a party's chronicle or sheets."""

import sys
from typing import TYPE_CHECKING

import click

from affray.shell import output
from affray.shell.common import fight_path, read_save

if TYPE_CHECKING:
    from affray.export.documents import Form


FORM_OF_SUFFIX: dict[str, "Form"] = {".html": "html", ".htm": "html", ".csv": "csv"}


@click.command()
@click.argument("fight", required=False)
@click.option("--party", metavar="NAME", help="Write this party's chronicle instead.")
@click.option("--sheets", is_flag=True, help="With --party: its character sheets.")
@click.option("--evening", is_flag=True, help="With --party: only its last evening's fights.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["md", "html", "csv"], case_sensitive=False),
    help="By default, what the file's name ends in, or else md.",
)
@click.option("--players", is_flag=True, help="Only what the players' view shows.")
@click.option("-o", "--output", "file", metavar="FILE", default="-", help="Write to this file.")
def export(
    fight: str | None,
    party: str | None,
    sheets: bool,
    evening: bool,
    form: "Form | None",
    players: bool,
    file: str,
) -> None:
    """Write a fight's report, or a party's chronicle or sheets, to standard output or a file."""
    from affray.export import destination, documents
    from affray_saves.party import records

    if (fight is None) == (party is None):
        raise click.UsageError("Give either a FIGHT or --party NAME.")
    if (sheets and evening) or (party is None and (sheets or evening)):
        raise click.UsageError("--sheets and --evening go with --party, and not with each other.")
    path = destination.expand_path(file)
    if form is None:
        form = FORM_OF_SUFFIX.get(path.suffix.lower(), "md")
    if fight is not None:
        text = documents.format_report(read_save(fight_path(fight)), form, players)
    else:
        found = records.read(party or "")
        output.complain(*found.warnings, *found.disputes())
        if sheets:
            text = documents.format_sheets(found, form, players)
        else:
            text = documents.format_chronicle(found, form, players, evening)
    if file == "-":
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()
        return
    destination.write(path, documents.encode(text, form))
    output.say(f"Wrote {path}")
