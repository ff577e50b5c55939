"""`affray odds` gives the exact chances of dice, or of what comes next in a fight."""

from typing import TYPE_CHECKING

import click

from affray.shell import output
from affray.shell.common import fight_or_encounter, read_only
from affray.shell.options import TAKES_A_MINUS, encoding_option, roster_rules_option
from affray_rules.errors import Refusal
from affray_rules.text import Line, line
from affray_saves.files import places

if TYPE_CHECKING:
    from affray_rules.dice.distribution import Distribution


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
    from affray.shell.fight_odds import about_a_fight
    from affray_rules.dice.expression import parse_dice

    if question[0].endswith(places.SUFFIX) or places.is_file(fight_or_encounter(question[0])):
        if as_json:
            raise Refusal("--json gives the odds of dice, and not of a fight.")
        output.show(about_a_fight(read_only(question[0], rules, encoding), question[1:]))
        return
    dice = parse_dice(" ".join(question))
    output.complain(*filter(None, [dice.caveat()]))
    spread = dice.distribution()
    if as_json:
        chances = {str(total): ways / spread.total for total, ways in spread}
        passes = {} if dice.need is None else {"passes": float(dice.chance())}
        output.show_json({"mean": dice.mean(), "chances": chances} | passes)
    else:
        passes_too = "" if dice.need is None else f", passes {float(dice.chance()):.2%}"
        output.show([line(f"{dice}: mean {dice.mean():g}{passes_too}"), *_histogram(spread)])
