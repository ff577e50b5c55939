"""`affray show` prints the state of a fight."""

import click

from affray.shell import output
from affray.shell.common import fight_path, read_save
from affray_rules.errors import Refusal
from affray_rules.text import joined, line


@click.command()
@click.argument("fight")
@click.option("--json", "as_json", is_flag=True)
@click.option("--step", type=int, help="The state after this step; the line-up is 0.")
def show(fight: str, as_json: bool, step: int | None) -> None:
    """Print the state of a fight."""
    from affray_rules.readers.state import state_of

    saved = read_save(fight_path(fight))
    history = saved.history
    if step is None:
        step = history.position
    elif not 0 <= step <= history.position:
        raise Refusal(f"There is no step {step}: this fight has steps 0 to {history.position}.")
    state = history.at(step)
    if as_json:
        output.show_json(state_of(state, step))
        return
    from affray.panes.order import order_rows, stage_label
    from affray.panes.view import FightView

    view = FightView(state, history.steps, step, with_sheet=False)
    title = joined(
        [saved.header.title, state.game.name, stage_label(view), f"step {step}", state.verdict]
    )
    sides = joined((line(sign, f" {side}") for side, sign in view.sides.items()), "  ")
    output.show([title, *order_rows(view, view.order, output.width()), sides])
