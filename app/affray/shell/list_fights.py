"""`affray list` lists the saved fights."""

import click

from affray.shell import output
from affray_rules.text import line

LONGEST_TITLE = 40
GAP = "  "


@click.command(name="list")
@click.argument("words", nargs=-1)
def list_fights(words: tuple[str, ...]) -> None:
    """List saved fights, newest first: all, or those that match every word."""
    from affray.draw.cells import fit, width_of
    from affray.draw.columns import columns
    from affray_saves.fights import catalog

    fights = catalog.matching(catalog.saved_fights(), " ".join(words))
    if not fights:
        output.say("No saved fight matches." if words else "There are no saved fights yet.")
        return
    rows: list[tuple[str, ...]] = [(*catalog.HEADINGS[:-1], "file", catalog.HEADINGS[-1])]
    for fight in fights:
        title, *facts, who = fight.cells()
        if len(title) > LONGEST_TITLE:
            title = f"{title[: LONGEST_TITLE - 1]}…"
        rows.append((title, *facts, fight.name, who))
    # Only the last column is ever cut, since the file's name is needed whole.
    starts = columns(
        [[line(cell) for cell in row[:-1]] for row in rows], output.PIPE_WIDTH, space=len(GAP)
    )
    room = output.width() - width_of(starts[0]) - len(GAP)
    output.show(
        line(start, GAP, fit(line(row[-1]), room)) for start, row in zip(starts, rows, strict=True)
    )
