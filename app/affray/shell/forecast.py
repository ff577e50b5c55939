"""`forecast` and `balance`: a fight, played many times."""

import gc
import sys
from random import randrange

import click

from affray.shell import output
from affray.shell.common import encoding_option, read_config, read_only, roster_rules_option
from affray_rules.text import counted, line, plain
from affray_saves.files import file_names, places

party_option = click.option("--party", default="", help="In place of any that the encounter names.")
seed_option = click.option(
    "--seed",
    type=int,
    default=lambda: randrange(10**9),
    help="The same seed gives the same answer.",
)


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        output.progress(text)


@click.command()
@click.argument("file")
@party_option
@click.option("--fights", type=click.IntRange(1, 1_000_000), default=2_000, show_default=True)
@seed_option
@click.option("--json", "as_json", is_flag=True)
@roster_rules_option
@encoding_option
def forecast(
    file: str, party: str, fights: int, seed: int, as_json: bool, rules: str, encoding: str
) -> None:
    """Play an encounter, or the rest of a fight, many times."""
    from affray.draw.columns import columns
    from affray.forecasting import runner
    from affray.panes import forecast as shown

    fight = read_only(file, rules, encoding, party).history.now
    gc.freeze()
    gc.enable()
    for total in runner.run(fight, fights, seed):
        _progress(f"{total.fights:,} of {fights:,} · {plain(shown.headline(fight, total))}")
    _progress("")
    if as_json:
        output.show_json(shown.as_json(fight, total, seed))
        return
    width = min(80, output.width())
    fates = [[*map(line, shown.FATES)], *(row for row, _ in shown.fates(fight, total))]
    sections = {
        f"Chance to win, in {counted(fights, 'fight')} (seed {seed})": shown.chances(
            fight, total, width
        ),
        f"Rounds, mean {total.mean_rounds:.1f}": shown.lengths(total, 50, 15),
        "Each combatant, on average": columns(
            fates, width, numbers=range(1, len(shown.FATES)), space=3
        ),
        "Tactics assumed": [line(f"- {tactic}") for tactic in fight.game.tactics],
    }
    output.show([shown.headline(fight, total), *shown.cautions(fight)])
    output.show([row for title, rows in sections.items() for row in ((), line(title), *rows)])


@click.command()
@click.argument("encounter")
@party_option
@click.option("--vary", required=True, metavar="MONSTER", help="In the encounter or the library.")
@click.option("--win", required=True, metavar="PERCENT", help="The party's chance, such as 80.")
@seed_option
@click.option("--json", "as_json", is_flag=True)
@roster_rules_option
@encoding_option
def balance(
    encounter: str,
    party: str,
    vary: str,
    win: str,
    seed: int,
    as_json: bool,
    rules: str,
    encoding: str,
) -> None:
    """Find the most copies of a monster that leave the party at least that chance to win."""
    from affray.forecasting import balancing
    from affray_saves.content import encounters
    from affray_saves.fights.game_files import game_named
    from affray_saves.party import parties
    from affray_saves.play import starting

    wanted, path = balancing.read_chance(win), file_names.locate(encounter, places.encounters())
    game = game_named(rules) if rules else parties.rules_of(party) if party else None
    loaded = encounters.load(path, game, encoding)
    output.complain(*loaded.warnings)
    rows, place = encounters.with_a_row_for(loaded, vary)
    setup = starting.FightSetup(rules, encounter=path, party=party, encoding=encoding)
    line_up, most = starting.varying(setup, read_config(), rows, place)
    gc.freeze()
    gc.enable()
    for trial in balancing.balance(line_up, most, wanted, seed):
        _progress(f"Trying {trial.copies}: {trial.wins:.0%}")
    _progress("")
    if as_json:
        found = {"count": trial.copies, "wins": trial.wins, "margin": trial.margin}
        output.show_json(found | {"death": trial.death, "fights": trial.fights, "seed": seed})
    else:
        output.say(balancing.answer(trial, rows[place][0].name, wanted, most))
        fight = line_up(max(1, trial.copies))
        output.say(*fight.game.left_out(fight))
