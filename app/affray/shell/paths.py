"""`paths`: where things are kept."""

import click

from affray.shell import output
from affray.shell.common import (
    read_config,
)
from affray_saves import places


@click.command()
def paths() -> None:
    """Say where things are kept."""
    from affray.keys import chosen_keys

    config = read_config()
    said = len(config.warnings)
    chosen_keys(config)
    output.complain(*config.warnings[said:])
    kept = {
        "fights": places.fights(),
        "encounters": places.encounters(),
        "parties": places.parties(),
        "library": places.library(),
        "games": places.games(),
        "demos": places.demos(),
        "config": places.config(),
        "error log": places.error_log(),
    }
    output.say(*(f"{what:<12}{path}" for what, path in kept.items()))
