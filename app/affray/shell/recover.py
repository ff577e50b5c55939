"""`affray recover` copies what is whole of a damaged save."""

import click

from affray.shell.common import fight_path
from affray.shell.output import complain, say
from affray_rules.text import counted


@click.command()
@click.argument("fight")
def recover(fight: str) -> None:
    """Copy a damaged save, up to its last whole step, into a new file."""
    from affray_saves.play import starting

    with starting.recover(fight_path(fight)) as session:
        complain(*session.saved.warnings)
        say(f"Recovered {counted(session.history.position, 'step')} into {session.file.path}")
