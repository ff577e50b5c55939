"""`affray open` resumes a save, or starts a fight from an encounter."""

from functools import partial

import click

from affray import routes
from affray.shell.common import (
    fight_or_encounter,
    on_a_terminal,
    read_fight_or_encounter,
    run_screens,
)
from affray.shell.new import run_screens_with_new_fight
from affray.shell.options import encoding_option, roster_rules_option
from affray_saves.files import places


def could_be_a_file(word: str) -> bool:
    """Say whether a word looks like a path, or is the name of a save or an encounter."""
    return any(sign in word for sign in "./\\") or places.is_file(fight_or_encounter(word))


@click.command(name="open")
@click.argument("file")
@roster_rules_option
@encoding_option
def open_file(file: str, rules: str, encoding: str) -> None:
    """Resume a save, or start a fight from an encounter file."""
    from affray_saves.fights import loading
    from affray_saves.play import starting
    from affray_saves.play.session import Session

    path = fight_or_encounter(file)
    if loading.is_save(path):
        start = partial(run_screens, lambda _: routes.Live(Session.open(path)))
    else:
        start = partial(
            run_screens_with_new_fight, starting.FightSetup(rules, path, encoding=encoding)
        )
    if not on_a_terminal():
        read_fight_or_encounter(
            file, rules, encoding
        )  # A bad file is the better thing to hear about.
    start()
