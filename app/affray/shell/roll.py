"""`affray roll` rolls dice."""

from typing import TYPE_CHECKING

import click

from affray.shell import output
from affray.shell.options import TAKES_A_MINUS
from affray_rules.text import plain

if TYPE_CHECKING:
    from affray_rules.dice.pool import Pool


@click.command(context_settings=TAKES_A_MINUS)
@click.argument("expression", nargs=-1, required=True)
def roll(expression: tuple[str, ...]) -> None:
    """Roll dice, such as 3d6+2, 4d6kh3 or "1d20+5 adv vs 15"."""
    from random import random

    from affray_rules.dice.expression import parse_dice
    from affray_rules.dice.sources import throw_at_random

    dice = parse_dice(" ".join(expression))
    faces = []

    def throw(pool: "Pool") -> int:
        thrown = throw_at_random(pool, random)
        faces.append(f"[{plain(pool.format_faces(thrown.faces))}]")
        return thrown.result

    if caveat := dice.caveat():
        output.complain(caveat)
    total = dice.total(throw)
    verdict = ""
    if dice.need is not None:
        verdict = ": passes" if total >= dice.need else ": fails"
    output.say(" ".join([f"{dice.format_with_labels()}:", *faces, f"= {total}{verdict}"]))
