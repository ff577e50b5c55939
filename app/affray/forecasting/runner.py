"""Running a forecast on every core, in batches."""

from collections.abc import Generator, Iterator
from functools import partial
from time import monotonic

from affray.forecasting.workers import Workers
from affray_rules.engine.fight import Fight
from affray_rules.tactics.forecast import Forecast, check_playable, play_batch

COMBATANTS_A_BATCH = 50
"""A batch has as many fights as hold about this many combatants in all, and at least one."""


def _batch_size(fight: Fight) -> int:
    return COMBATANTS_A_BATCH // len(fight.lineup)


def running_totals(
    workers: Workers, fight: Fight, seed: int, fights: int, so_far: Forecast
) -> Iterator[Forecast]:
    """Play on from `so_far` until there are so many `fights`, yielding the total as it grows."""
    size = max(1, _batch_size(fight))
    batches = [range(n, min(n + size, fights)) for n in range(so_far.fights, fights, size)]
    for results in workers.share_out(partial(play_batch, fight.copy(), seed), batches):
        so_far = sum(results, so_far)
        yield so_far


def run(
    fight: Fight,
    fights: int,
    seed: int,
    workers: Workers | None = None,
    *,
    in_a_hurry: bool = False,
) -> Generator[Forecast]:
    """Forecast a fight, yielding the total several times a second.

    `in_a_hurry`, this process plays the first fights itself: one batch, and then more until the
    workers are ready.
    Closing the generator stops the workers.
    """
    check_playable(fight)
    with workers or Workers() as pool:
        total = Forecast()
        while in_a_hurry and total.fights < fights:
            if total.fights >= _batch_size(fight) and monotonic() >= pool.ready_at:
                break
            total += play_batch(fight, seed, range(total.fights, total.fights + 1))
            yield total
        yield from running_totals(pool, fight, seed, fights, total)
