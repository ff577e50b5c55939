"""The `affray` command. Each subcommand imports what it needs, so none pays for another."""

import gc
import io
import os
import sys
from contextlib import suppress

import click

from affray.shell import looking, playing, tools


class Affray(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`affray FILE` is `affray open FILE`."""
        if args[0] not in self.commands and playing.could_be_a_file(args[0]):
            args = ["open", *args]
        return super().resolve_command(ctx, args)


@click.group(
    cls=Affray,
    invoke_without_command=True,
    commands=[*playing.COMMANDS, *looking.COMMANDS, *tools.COMMANDS],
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
        playing.home()


def main() -> None:
    # Start-up makes many objects and no garbage. The screen turns collection on again.
    gc.disable()
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        affray(prog_name="affray")
    except BrokenPipeError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        from affray import mishaps
        from affray.shell.output import complain
        from affray_rules.errors import Refusal

        complain(str(error) if isinstance(error, Refusal) else mishaps.report(error))
        sys.exit(1)
