"""Subcommands that start and play fights."""

import gc
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from affray import routes
from affray.shell.common import (
    encoding_option,
    fight_or_encounter,
    fight_path,
    on_a_terminal,
    on_screen,
    read_config,
    read_only,
    roster_rules_option,
)
from affray.shell.output import complain, say, show
from affray_rules.errors import Refusal
from affray_rules.text import counted, listed
from affray_saves import places

if TYPE_CHECKING:
    from affray_saves.config import Config
    from affray_saves.play.starting import FightSetup


def could_be_a_file(word: str) -> bool:
    return any(sign in word for sign in "./\\") or places.is_file(fight_or_encounter(word))


def _new_on_screen(setup: "FightSetup", path: Path | None = None) -> None:
    from affray_saves.play import starting

    def first(config: "Config") -> routes.Live:
        session = starting.new_fight(setup, config, path)
        return routes.Live(session, tuple(setup.warnings))

    on_screen(first)


@click.command()
@click.argument("rules", default="terrisi")
def demo(rules: str) -> None:
    """Open a fight that is ready to play: terrisi, tnt or freeform."""
    from affray_rules.games import game_named
    from affray_saves.play import starting

    game_named(rules)
    on_screen(lambda _: routes.Live(starting.demo(rules)))


@click.command(name="open")
@click.argument("file")
@roster_rules_option
@encoding_option
def open_file(file: str, rules: str, encoding: str) -> None:
    """Resume a save, or start a fight from an encounter file."""
    from affray_saves import loading
    from affray_saves.play import starting
    from affray_saves.play.session import Session

    path = fight_or_encounter(file)
    if loading.is_save(path):
        first = partial(on_screen, lambda _: routes.Live(Session.open(path)))
    else:
        first = partial(_new_on_screen, starting.FightSetup(rules, path, encoding=encoding))
    if not on_a_terminal():
        read_only(file, rules, encoding)  # A bad file is the better thing to hear about.
    first()


@click.command()
@click.argument("fight")
@click.option("--rules", default="", help="terrisi (the default), tnt or freeform.")
@click.option("--from", "encounter", help="An encounter file, or a CSV roster.")
@click.option("--after", help="Bring the player characters from this earlier fight.")
@click.option("--party", default="", help="Bring this named party, as it now stands.")
@click.option("--without", multiple=True, help="A party member who sits this one out.")
@click.option("--title", default="")
@click.option("--seed", type=click.IntRange(-(2**63), 2**63 - 1), help="For the app's dice.")
@encoding_option
def new(fight: str, encounter: str | None, after: str | None, **given: Any) -> None:
    """Create a fight, never over an existing file. On a terminal, open it."""
    from affray_saves.play import starting

    path = fight_path(fight)
    setup = starting.FightSetup(
        encounter=places.locate(encounter, places.encounters()) if encounter else None,
        after=fight_path(after) if after else None,
        **given,
    )
    if not setup.title and not encounter:
        setup.title = path.stem
    if on_a_terminal():
        _new_on_screen(setup, path)
        return
    with starting.new_fight(setup, read_config(), path):
        complain(*setup.warnings)
        say(f"Created {path}")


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


@click.command()
@click.argument("fight")
def recover(fight: str) -> None:
    """Copy a damaged save, up to its last whole step, into a new file."""
    from affray_saves.play import starting

    with starting.recover(fight_path(fight)) as session:
        complain(*session.saved.warnings)
        say(f"Recovered {counted(session.history.position, 'step')} into {session.file.path}")


COMMANDS = (demo, open_file, new, do, recover)
