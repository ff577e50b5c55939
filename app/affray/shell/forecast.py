"""`affray forecast` plays a fight many times, and reports how it went."""

import click

from affray.shell import output
from affray.shell.common import read_fight_or_encounter, resume_collecting_garbage
from affray.shell.options import (
    encoding_option,
    hold_back_option,
    party_option,
    roster_rules_option,
    seed_option,
)
from affray_rules.text import counted, line, plain


@click.command()
@click.argument("file")
@party_option
@click.option("--fights", type=click.IntRange(1, 1_000_000), default=2_000, show_default=True)
@hold_back_option
@seed_option
@click.option("--json", "as_json", is_flag=True)
@roster_rules_option
@encoding_option
def forecast(
    file: str,
    party: str,
    fights: int,
    hold_back: bool,
    seed: int,
    as_json: bool,
    rules: str,
    encoding: str,
) -> None:
    """Play an encounter, or the rest of a fight, many times."""
    from affray.draw.columns import columns
    from affray.forecasting import runner
    from affray.panes import forecast as forecast_pane
    from affray_rules.tactics.forecast import holding_back

    fight = read_fight_or_encounter(file, rules, encoding, party).history.now
    if hold_back:
        fight = holding_back(fight)
    resume_collecting_garbage()
    for total in runner.run(fight, fights, seed):
        output.progress(
            f"{total.fights:,} of {fights:,} · {plain(forecast_pane.headline(fight, total))}"
        )
    output.progress("")
    if as_json:
        output.show_json(forecast_pane.as_json(fight, total, seed))
        return
    width = min(80, output.width())
    headings = [line(heading) for heading in forecast_pane.FATE_HEADINGS]
    fates = [headings, *(row for row, _ in forecast_pane.fate_rows(fight, total))]
    wins_title = f"Chance to win, in {counted(fights, 'fight')} (seed {seed})"
    sections = {
        wins_title: forecast_pane.win_chances(fight, total, width),
        f"Rounds, mean {total.mean_rounds:.1f}": forecast_pane.round_bars(
            total, width=50, most_rows=15
        ),
        "Each combatant, on average": columns(
            fates, width, numbers=range(1, len(headings)), space=3
        ),
        "Tactics assumed": [line(f"- {tactic}") for tactic in fight.game.forecasting.tactics],
    }
    output.show(forecast_pane.heading(fight, total))
    for title, rows in sections.items():
        output.show([(), line(title), *rows])
