"""`affray odds` gives the exact chances of dice, or of what comes next in a fight."""

from typing import TYPE_CHECKING

import click

from affray.shell import output
from affray.shell.common import fight_or_encounter, read_fight_or_encounter
from affray.shell.options import TAKES_A_MINUS, encoding_option, roster_rules_option
from affray_rules.errors import Refusal
from affray_rules.text import Line, line
from affray_saves.files import places

if TYPE_CHECKING:
    from affray_rules.dice.distribution import Distribution


TAIL_RATIO = 20_000
"""A result this many times rarer than the likeliest is left out, to spare pages of 0.00%."""


def _histogram(distribution: "Distribution") -> list[Line]:
    """Draw a table with each result's chance, the chance of at least that, and a bar."""
    from affray.draw.charts import blocks
    from affray.draw.columns import columns

    rows: list[tuple[str, ...]] = [("result", "chance", "at least", "")]
    ways_at_least = distribution.total
    tallest = max(distribution.ways)
    for result, ways in distribution:
        if ways * TAIL_RATIO >= tallest:
            chances = (f"{share / distribution.total:.2%}" for share in (ways, ways_at_least))
            rows.append((str(result), *chances, blocks(ways / tallest, full=1, width=40)))
        ways_at_least -= ways
    return columns([[line(cell) for cell in row] for row in rows], 80, numbers={0, 1, 2}, space=2)


@click.command(context_settings=TAKES_A_MINUS)
@click.argument("question", nargs=-1, required=True)
@click.option(
    "--json", "as_json", is_flag=True, help="For dice: the mean, and each total's chance."
)
@roster_rules_option
@encoding_option
def odds(question: tuple[str, ...], as_json: bool, rules: str, encoding: str) -> None:
    """Exact odds: of dice, of a fight's next beat, or of a command in it.

    \b
    affray odds 3d6+2
    affray odds FILE
    affray odds FILE attack Aria Orc
    """
    from affray.shell.fight_odds import odds_in_fight
    from affray_rules.dice.expression import parse_dice

    if question[0].endswith(places.SUFFIX) or places.is_file(fight_or_encounter(question[0])):
        if as_json:
            raise Refusal("--json gives the odds of dice, and not of a fight.")
        output.show(
            odds_in_fight(read_fight_or_encounter(question[0], rules, encoding), question[1:])
        )
        return
    dice = parse_dice(" ".join(question))
    if caveat := dice.caveat():
        output.complain(caveat)
    spread = dice.distribution()
    if as_json:
        chances = {str(total): ways / spread.total for total, ways in spread}
        passes = {} if dice.need is None else {"passes": float(dice.chance())}
        output.show_json({"mean": dice.mean(), "chances": chances} | passes)
    else:
        chance_to_pass = "" if dice.need is None else f", passes {float(dice.chance()):.2%}"
        output.show([line(f"{dice}: mean {dice.mean():g}{chance_to_pass}"), *_histogram(spread)])
