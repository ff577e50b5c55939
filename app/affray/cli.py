"""The `affray` command. Each subcommand imports what it needs, so none pays for another."""

import gc
import os
import re
import sys

import click

from affray import routes
from affray.shell import streams
from affray.shell.balance import balance
from affray.shell.check import check
from affray.shell.common import run_screens
from affray.shell.demo import demo
from affray.shell.do import do
from affray.shell.export import export
from affray.shell.forecast import forecast
from affray.shell.games import games
from affray.shell.generate import generate
from affray.shell.import_file import import_file
from affray.shell.list_fights import list_fights
from affray.shell.new import new
from affray.shell.odds import odds
from affray.shell.open_file import could_be_a_file, open_file
from affray.shell.output import complain
from affray.shell.party import party
from affray.shell.paths import paths
from affray.shell.recover import recover
from affray.shell.review import review
from affray.shell.roll import roll
from affray.shell.serve import serve
from affray.shell.show import show
from affray.shell.watch import watch
from affray_rules.errors import Refusal, quoted

STRAY_BYTE = "[\ud800-\udfff]"
"""Matches a surrogate, which is what Python makes of an argument's byte that is not text."""


class Affray(click.Group):
    """The group of all the subcommands, which also takes a file in place of one."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Find the subcommand, taking `affray FILE` to mean `affray open FILE`."""
        if args[0] not in self.commands and could_be_a_file(args[0]):
            args = ["open", *args]
        return super().resolve_command(ctx, args)


@click.group(
    cls=Affray,
    invoke_without_command=True,
    commands=[
        demo,
        open_file,
        new,
        do,
        recover,
        show,
        list_fights,
        review,
        watch,
        serve,
        export,
        roll,
        odds,
        forecast,
        balance,
        generate,
        import_file,
        party,
        games,
        check,
        paths,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="affray", prog_name="affray")
@click.pass_context
def affray(context: click.Context) -> None:
    """A combat tracker for tabletop game masters.

    Alone, it opens the home screen. `affray FILE` resumes a save, or starts a fight from an
    encounter file. FIGHT is a path, or a bare name in your folder of fights.
    """
    if context.invoked_subcommand is None:
        run_screens(lambda _: routes.Home())


def _warn_of_stray_bytes(arguments: list[str]) -> None:
    """Warn of any argument that is not text, unless it names a file.

    Such arguments are not refused, because a file's name may hold any bytes.
    """
    for given in arguments:
        if re.search(STRAY_BYTE, given) and not os.path.lexists(given):
            complain(f"{quoted(given)} has bytes that are not text, and they will not be kept.")


def main() -> None:
    """Run the command line. Any failure ends in a message and exit status 1, never a trace."""
    # Start-up makes many objects and no garbage. The screen turns collection on again.
    gc.disable()
    # Or pydantic would read the metadata of every installed package, looking for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    streams.prepare()
    _warn_of_stray_bytes(sys.argv[1:])
    try:
        # On Windows, click would take the * and % in a command for files and variables.
        affray(prog_name="affray", windows_expand_args=False)
    except Exception as error:
        from affray import error_log

        complain(str(error) if isinstance(error, Refusal) else error_log.log_error(error))
        sys.exit(1)
    finally:
        gc.freeze()  # Or Python would look through everything for garbage, just before it exits.
