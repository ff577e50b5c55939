"""`affray list` lists the saved fights."""

import click

from affray.shell import output
from affray_rules.text import line


@click.command(name="list")
@click.argument("words", nargs=-1)
def list_fights(words: tuple[str, ...]) -> None:
    """List saved fights, newest first: all, or those that match every word."""
    from affray.draw.cells import fit, width_of
    from affray.draw.columns import columns
    from affray_saves.fights import catalog

    if not (fights := catalog.matching(catalog.saved_fights(), " ".join(words))):
        output.say("No saved fight matches." if words else "There are no saved fights yet.")
        return
    rows: list[tuple[str, ...]] = [(*catalog.HEADINGS[:-1], "file", catalog.HEADINGS[-1])]
    for fight in fights:
        title, *facts, who = fight.cells()
        rows.append((title if len(title) <= 40 else f"{title[:39]}…", *facts, fight.name, who))
    # Only the last column is ever cut, since the file's name is needed whole.
    starts = columns(
        [[line(cell) for cell in row[:-1]] for row in rows], output.PIPE_WIDTH, space=2
    )
    room = output.width() - width_of(starts[0]) - 2
    output.show(
        line(start, "  ", fit(line(row[-1]), room)) for start, row in zip(starts, rows, strict=True)
    )
