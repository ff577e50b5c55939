"""`affray serve` serves the players' page, with no screen."""

import click

from affray.shell import output
from affray.shell.common import fight_path

# In the 256-colour palette, which a terminal's theme leaves alone.
WHITE = 231
BLACK = 16


@click.command()
@click.argument("fight", required=False)
@click.option("--port", type=click.IntRange(0, 65535), help="Usually 8737. With 0, any free one.")
@click.option("--lan", is_flag=True, help="Open it to the local network, not this machine alone.")
@click.option("--renew", is_flag=True, help="Make a new secret. The old address stops working.")
def serve(fight: str | None, port: int | None, lan: bool, renew: bool) -> None:
    """The players' page, for browsers: by default, of whichever fight is being played."""
    import gc

    from affray.page import address
    from affray.page.feed import Feed
    from affray.page.qr import qr_rows
    from affray.page.server import PageServer

    gc.enable()
    server = PageServer(Feed(fight_path(fight) if fight else None))
    listener, listening = address.listen(port, lan)
    if renew:
        address.renew_secret()
    first, *others = listening.addresses()
    output.say(first)
    if lan and output.is_a_terminal():
        click.echo("\n".join(click.style(row, fg=WHITE, bg=BLACK) for row in qr_rows(first)))
    reach = (
        "Anyone on the local network who has this address can watch."
        if lan
        else "Only this machine can open it. For phones and TVs, add --lan."
    )
    also = (f"It is also at {other}" for other in others)
    output.complain(*also, *listening.notes, f"{reach} Ctrl+C stops it.")
    server.serve_on(listener)
