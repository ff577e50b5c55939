"""Options that several subcommands take."""

from random import randrange

import click

party_option = click.option("--party", default="", help="In place of any that the encounter names.")

seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: randrange(10**9),
    help="The same seed gives the same answer.",
)


def _check_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    """Return the name of an encoding, or refuse it if it is unknown."""
    if name:
        from affray_saves.files import decoding

        decoding.check_encoding_name(name)
    return name


encoding_option = click.option(
    "--encoding",
    default="",
    metavar="NAME",
    callback=_check_encoding,
    help="Of a CSV that is not UTF-8, such as windows-1251.",
)

roster_rules_option = click.option("--rules", default="", help="Needed for a CSV roster.")


TAKES_A_MINUS = {"ignore_unknown_options": True}
"""The settings for a command whose arguments can begin with a minus, as in `3d6 -2`."""
hold_back_option = click.option(
    "--hold-back", is_flag=True, help="The party keeps half of its slots and uses for later fights."
)
