"""Running a forecast on every core, and finding how many foes make a fight as hard as is wanted."""

from collections.abc import Generator, Iterator
from functools import partial

from affray.forecasting.workers import Workers
from affray_rules.engine.fight import Fight
from affray_rules.tactics.forecast import Forecast, check_playable, play_batch

COMBATANTS_A_BATCH = 50


def running_totals(
    workers: Workers, fight: Fight, seed: int, fights: int, so_far: Forecast
) -> Iterator[Forecast]:
    size = max(1, COMBATANTS_A_BATCH // len(fight.lineup))
    batches = [range(n, min(n + size, fights)) for n in range(so_far.fights, fights, size)]
    for results in workers.share_out(partial(play_batch, fight.copy(), seed), batches):
        yield (so_far := sum(results, so_far))


def run(
    fight: Fight, fights: int, seed: int, workers: Workers | None = None
) -> Generator[Forecast]:
    """The running total, several times a second. Closing it stops the workers."""
    check_playable(fight)
    with workers or Workers() as pool:
        yield from running_totals(pool, fight, seed, fights, Forecast())
