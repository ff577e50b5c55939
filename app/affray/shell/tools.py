"""Subcommands for dice, odds and the library."""

import gc
import sys
from secrets import randbelow
from typing import TYPE_CHECKING, Any

import click

from affray.shell import output
from affray.shell.common import (
    encoding_option,
    fight_or_encounter,
    read_config,
    read_only,
    roster_rules_option,
)
from affray_rules.errors import Refusal
from affray_rules.text import Line, counted, line, plain
from affray_saves import places

if TYPE_CHECKING:
    from affray_rules.dice.distribution import Distribution

TAKES_A_MINUS = {"ignore_unknown_options": True}


@click.command(context_settings=TAKES_A_MINUS)
@click.argument("expression", nargs=-1, required=True)
def roll(expression: tuple[str, ...]) -> None:
    """Roll dice, such as 3d6+2 or "2d6+1d4 fire"."""
    from random import random

    from affray_rules.dice.expression import parse_dice
    from affray_rules.dice.sources import throw_at_random

    dice, faces = parse_dice(" ".join(expression)), []

    def throw(pool: Any) -> int:
        thrown = throw_at_random(pool, random)
        faces.append(f"[{plain(pool.shown(thrown.faces))}]")
        return thrown.result

    output.complain(*filter(None, [dice.caveat()]))
    total = dice.total(throw)
    output.say(" ".join(filter(None, [f"{dice.in_full()}:", *faces, f"= {total}"])))


def _histogram(distribution: "Distribution") -> list[Line]:
    from affray.draw.charts import blocks
    from affray.draw.columns import columns

    rows: list[tuple[str, ...]] = [("result", "chance", "at least", "")]
    left, tallest = distribution.total, max(distribution.ways)
    for result, ways in distribution:
        if ways * 20_000 >= tallest:  # The far tails would be pages of 0.00%.
            chances = (f"{share / distribution.total:.2%}" for share in (ways, left))
            rows.append((str(result), *chances, blocks(ways / tallest, 1, 40)))
        left -= ways
    return columns([[line(cell) for cell in row] for row in rows], 80, numbers={0, 1, 2}, space=2)


@click.command(context_settings=TAKES_A_MINUS)
@click.argument("question", nargs=-1, required=True)
@roster_rules_option
@encoding_option
def odds(question: tuple[str, ...], rules: str, encoding: str) -> None:
    """Exact odds: of dice, of a fight's next beat, or of a command in it.

    \b
    affray odds 3d6+2
    affray odds FILE
    affray odds FILE attack Aria Orc
    """
    from affray.shell.questions import about_a_fight
    from affray_rules.dice.expression import parse_dice

    if question[0].endswith(places.SUFFIX) or places.is_file(fight_or_encounter(question[0])):
        output.show(about_a_fight(read_only(question[0], rules, encoding), question[1:]))
        return
    dice = parse_dice(" ".join(question))
    output.complain(*filter(None, [dice.caveat()]))
    output.show([line(f"{dice}: mean {dice.mean():g}"), *_histogram(dice.distribution())])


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
        "Tactics assumed": [line(f"- {tactic}") for tactic in fight.game.tactics],
    }
    output.show([row for title, rows in sections.items() for row in ((), line(title), *rows)][1:])


@click.command()
@click.argument("name", default="Delver")
@click.option("--class", "calling", default="warrior", help="warrior, rogue or mage.")
@click.option("--kindred", default="human", help="human, dwarf, elf, fairy, hobbit or leprechaun.")
@click.option("--seed", type=int)
def generate(name: str, calling: str, kindred: str, seed: int | None) -> None:
    """Roll up a Tunnels & Trolls character, as TOML for an encounter or a party."""
    from affray_rules.decide import decide, decision_of
    from affray_rules.dice.sources import RandomDice
    from affray_rules.engine.draft import Draft
    from affray_rules.engine.fight import Fight
    from affray_rules.games import game_named
    from affray_rules.language.library import Library
    from affray_rules.words import quote
    from affray_saves.documents import storable
    from affray_saves.writing import hand_style

    game = game_named("tnt")
    draft = Draft(Fight(game, game.settings()), RandomDice(seed))
    words = " ".join(quote(storable(word)) for word in (name, calling, kindred))
    decide(draft, decision_of(f"generate {words}", Library(game)))
    (one,) = draft.fight
    rolls = [
        plain(event.tell(draft.fight.names)).removeprefix("GM ") for event in draft.events[:-1]
    ]
    sheet = {
        k: v for k, v in one.sheet.written().items() if k in one.sheet.model_fields_set | {"class"}
    }
    text = hand_style({"rules": game.name}, [("combatant", sheet)])
    output.say(*(f"# {roll}" for roll in rolls), *text.split("\n")[:-1])


@click.command(name="import")
@click.argument("file")
@roster_rules_option
@encoding_option
def import_file(file: str, rules: str, encoding: str) -> None:
    """Copy the combatants of a roster or an encounter into your library."""
    from affray_rules.games import game_named
    from affray_saves import encounters, libraries

    path = places.locate(file, places.encounters())
    encounter = encounters.load(path, game_named(rules) if rules else None, encoding)
    output.complain(*encounter.warnings)
    if not (sheets := [sheet for sheet, _ in encounter.combatants]):
        raise Refusal(f"{path}: has no combatants.")
    kept = libraries.shelve(encounter.game, sheets, path.stem)
    output.say(
        f"{counted(len(sheets), 'combatant')} now in your library: {kept.path}", *kept.replaced
    )


@click.command()
def paths() -> None:
    """Say where things are kept."""
    from affray.keys import chosen_keys

    config = read_config()
    said = len(config.warnings)
    chosen_keys(config)
    output.complain(*config.warnings[said:])
    kept = {
        "fights": places.fights(),
        "encounters": places.encounters(),
        "parties": places.parties(),
        "library": places.library(),
        "demos": places.demos(),
        "config": places.config(),
        "error log": places.error_log(),
    }
    output.say(*(f"{what:<12}{path}" for what, path in kept.items()))


COMMANDS = (roll, odds, forecast, generate, import_file, paths)
