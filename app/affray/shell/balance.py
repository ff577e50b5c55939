"""`affray balance` finds how many copies of a monster a party can take on."""

import click

from affray.shell import output
from affray.shell.common import read_config, resume_collecting_garbage
from affray.shell.options import (
    encoding_option,
    hold_back_option,
    party_option,
    roster_rules_option,
    seed_option,
)
from affray_saves.files import file_names, places


@click.command()
@click.argument("encounter")
@party_option
@click.option("--vary", required=True, metavar="MONSTER", help="In the encounter or the library.")
@click.option("--win", metavar="PERCENT", help="The party's least chance to win, such as 80.")
@click.option("--death", metavar="PERCENT", help="The most chance of a death, such as 10.")
@hold_back_option
@seed_option
@click.option("--json", "as_json", is_flag=True)
@roster_rules_option
@encoding_option
def balance(
    encounter: str,
    party: str,
    vary: str,
    win: str | None,
    death: str | None,
    hold_back: bool,
    seed: int,
    as_json: bool,
    rules: str,
    encoding: str,
) -> None:
    """Find the most copies of a monster that keep to a chance of winning, of a death, or both."""
    from affray.forecasting import balancing
    from affray_rules.engine.fight import Fight
    from affray_rules.tactics.forecast import holding_back
    from affray_rules.tactics.left_out import cautions_for
    from affray_saves.content import encounters
    from affray_saves.fights.game_files import game_named
    from affray_saves.party import parties
    from affray_saves.play import starting

    if win is None and death is None:
        raise click.UsageError("Give --win, --death or both.")
    wanted = balancing.Aim(
        win=None if win is None else balancing.read_chance(win),
        death=None if death is None else balancing.read_chance(death, least=0),
    )
    path = file_names.locate(encounter, places.encounters())
    game = None
    if rules:
        game = game_named(rules)
    elif party:
        game = parties.rules_of(party)
    loaded = encounters.load(path, game, encoding)
    output.complain(*loaded.warnings)
    rows, place = encounters.with_a_row_for(loaded, vary)
    setup = starting.FightSetup(rules, encounter=path, party=party, encoding=encoding)
    with_copies, most = starting.vary_one_row(setup, read_config(), rows, place)

    def line_up(copies: int) -> Fight:
        return holding_back(with_copies(copies)) if hold_back else with_copies(copies)

    resume_collecting_garbage()
    for trial in balancing.balance(line_up, most, wanted, seed):
        output.progress(f"Trying {trial.copies}: {trial.wins:.0%}")
    output.progress("")
    if as_json:
        output.show_json(
            {
                "count": trial.copies,
                "wins": trial.wins,
                "margin": trial.margin,
                "death": trial.death,
                "fights": trial.fights,
                "seed": seed,
            }
        )
    else:
        monster = rows[place][0]
        output.say(balancing.describe_result(trial, monster.name, wanted, most))
        fight = line_up(max(1, trial.copies))
        output.say(*cautions_for(fight))
