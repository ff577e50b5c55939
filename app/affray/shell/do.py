"""`do`: playing with no screen."""

import gc
import sys
from typing import Any

import click

from affray.shell.common import fight_path
from affray.shell.output import complain, show
from affray_rules.errors import Refusal
from affray_rules.text import listed


@click.command()
@click.argument("fight")
@click.option(
    "--dice",
    type=click.Choice(["app", "players", "table"], case_sensitive=False),
    help="Who rolls, for these commands only.",
)
@click.argument("commands", nargs=-1)
def do(fight: str, dice: Any, commands: tuple[str, ...]) -> None:
    """Run commands with no screen: one an argument, or one a line of standard input."""
    from affray_saves.disk import FileProblem
    from affray_saves.play.session import Session

    with Session.open(fight_path(fight)) as session:
        complain(*session.saved.warnings)
        gc.freeze()
        gc.enable()
        session.mode = dice or session.mode
        try:
            for text in commands or sys.stdin:
                if command := text.strip("\ufeff \t\r\n"):
                    lines = session.run(command)
                    if session.file.unsaved:
                        raise FileProblem(
                            session.file.path, f"{session.file.problem} Not done: {command}"
                        )
                    show(lines)
        finally:
            complain(*session.library.warnings)
        held = [f"{session.fight.names(t)} {f}" for t, faces in session.held.items() for f in faces]
        if held:
            raise Refusal(f"No roll used the faces held for {listed(held)}.")
