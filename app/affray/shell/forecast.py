"""`forecast`: a fight, played many times."""

import gc
import sys
from secrets import randbelow

import click

from affray.shell import output
from affray.shell.common import (
    encoding_option,
    read_only,
    roster_rules_option,
)
from affray_rules.text import counted, line


@click.command()
@click.argument("file")
@click.option("--fights", type=click.IntRange(1, 1_000_000), default=2_000, show_default=True)
@click.option("--seed", type=int, help="The same seed gives the same answer.")
@click.option("--json", "as_json", is_flag=True)
@roster_rules_option
@encoding_option
def forecast(
    file: str, fights: int, seed: int | None, as_json: bool, rules: str, encoding: str
) -> None:
    """Play an encounter, or the rest of a fight, many times."""
    from affray import forecasting
    from affray.draw.columns import columns
    from affray_rules.readers.forecast import check_playable

    fight = read_only(file, rules, encoding).history.now
    check_playable(fight)
    seed = randbelow(10**9) if seed is None else seed
    gc.freeze()
    gc.enable()
    for total in forecasting.run(fight, fights, seed):
        if sys.stderr.isatty():
            so_far = ", ".join(
                f"{s} {total.share(n):.0%}" for s, n in sorted(total.wins.items()) if s
            )
            output.progress(f"{total.fights:,} of {fights:,} · {so_far}" * (total.fights < fights))
    if as_json:
        output.show_json(forecasting.as_json(fight, total, seed))
        return
    width = min(80, output.width())
    fates = [[*map(line, forecasting.FATES)], *(row for row, _ in forecasting.fates(fight, total))]
    sections = {
        f"Chance to win, in {counted(fights, 'fight')} (seed {seed})": forecasting.chances(
            fight, total, width
        ),
        f"Rounds, mean {total.mean_rounds:.1f}": forecasting.lengths(total, 50, 15),
        "Each combatant, on average": columns(fates, width, numbers=range(1, 6), space=4),
        "Tactics assumed": [line(f"- {tactic}") for tactic in forecasting.assumed(fight)],
    }
    output.show([row for title, rows in sections.items() for row in ((), line(title), *rows)][1:])
