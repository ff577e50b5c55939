"""`affray paths` says where things are kept."""

from contextlib import suppress

import click

from affray.shell import output
from affray.shell.common import read_config
from affray_saves.files import places


@click.command()
def paths() -> None:
    """Say where things are kept."""
    from affray.keys import chosen_keys

    config = read_config()
    already_printed = len(config.warnings)
    chosen_keys(config)  # This adds to the config's warnings, if any of its keys are bad.
    output.complain(*config.warnings[already_printed:])
    folders = {
        "fights": places.fights(),
        "encounters": places.encounters(),
        "parties": places.parties(),
        "library": places.library(),
        "games": places.games(),
    }
    with suppress(OSError):  # People ask because they have a file to put there.
        for folder in folders.values():
            folder.mkdir(parents=True, exist_ok=True)
    others = {"demos": places.demos(), "config": places.config(), "error log": places.error_log()}
    output.say(*(f"{what:<12}{path}" for what, path in (folders | others).items()))
