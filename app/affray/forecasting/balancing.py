"""Finding how many copies of a foe make a fight as hard as the GM wants."""

from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from affray.forecasting.runner import running_totals
from affray.forecasting.workers import Workers
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal, quoted
from affray_rules.tactics.forecast import Forecast, check_playable, players_side
from affray_rules.text import counted, percent

FIGHTS_A_COUNT = (100, 300, 1_000)
"""A count is played the first number of times, and then up to the next while it is too close."""

COMBATANTS_A_COUNT = 30_000
"""Hordes are played less often, so that all the fights of a count hold about this many."""

CLEAR_MARGINS = 1.5
"""A chance that is this many margins of error from the wanted one is not too close to call."""


class CountTried(NamedTuple):
    """How the players' side does against so many copies."""

    copies: int
    wins: float
    margin: float
    fights: int
    death: float = 0  # The chance that a player character dies.


class _Trials:
    """Tries one count of copies after another, and keeps the fights already played for each."""

    def __init__(
        self, line_up: Callable[[int], Fight], wanted: float, seed: int, workers: Workers
    ) -> None:
        self._line_up = line_up
        self._wanted = wanted
        self._seed = seed
        self._workers = workers
        self._played: dict[int, Forecast] = {}

    def try_count(self, copies: int, in_full: bool = False) -> Generator[CountTried, None, bool]:
        """Yield a count's trial as it goes, and return whether it leaves the wanted chance.

        Unless `in_full`, it stops early once the answer is clear.
        """
        fight = self._line_up(copies)
        side = players_side(fight)
        if not copies and all(one.side == side for one in fight):
            yield CountTried(copies=0, wins=1, margin=0, fights=0)
            return True
        check_playable(fight)
        for most_fights in FIGHTS_A_COUNT:
            fights = min(most_fights, COMBATANTS_A_COUNT // len(fight.lineup))
            before = self._played.get(copies, Forecast())
            totals = running_totals(self._workers, fight, self._seed, fights, before)
            for total in chain([before], totals):
                self._played[copies] = total
                trial = CountTried(
                    copies,
                    wins=total.share(total.wins[side]),
                    margin=total.margin(total.wins[side]),
                    fights=total.fights,
                    death=total.share(total.with_a_death),
                )
                yield trial
            if not in_full and abs(trial.wins - self._wanted) > CLEAR_MARGINS * trial.margin:
                break
        return trial.wins >= self._wanted


def balance(
    line_up: Callable[[int], Fight], most: int, wanted: float, seed: int
) -> Generator[CountTried]:
    """Search for the most copies that leave the party the `wanted` chance, yielding each trial.

    `line_up` makes the fight with so many copies. The last trial is the answer, which may be 0.
    """
    with Workers() as workers:
        trials = _Trials(line_up, wanted, seed, workers)
        fair = 0
        too_many = most + 1
        # Double the count until it is too many, and then halve the gap.
        while too_many - fair > 1:
            doubled = min(most, max(1, 2 * fair))
            copies = doubled if too_many > most else (fair + too_many) // 2
            is_fair = yield from trials.try_count(copies)
            if is_fair:
                fair = copies
            else:
                too_many = copies
        # A count that passed a short trial can still fail the full one.
        while True:
            is_fair = yield from trials.try_count(fair, in_full=True)
            if is_fair or fair == 0:
                return
            fair -= 1


def read_chance(text: str) -> float:
    """Return a percentage from 1 to 100 as a fraction, or refuse it."""
    with suppress(ValueError):
        percentage = float(text.strip().removesuffix("%"))
        if 1 <= percentage <= 100:
            return percentage / 100
    raise Refusal(f"{quoted(text)} is not a chance. Give a percentage from 1 to 100, such as 80.")


def describe_result(trial: CountTried, name: str, wanted: float, most: int) -> str:
    """Put the last trial of a balancing into a sentence."""
    chance = f"the party wins {trial.wins:.0%} ±{trial.margin:.0%}"
    if trial.copies:
        limit = " A fight holds no more." if trial.copies == most else ""
        death = f"a character dies in {percent(trial.death)} of {counted(trial.fights, 'fight')}"
        return f"{trial.copies} × {name}: {chance}, and {death}.{limit}"
    without = f" With none, {chance}." if trial.fights else ""
    return f"Even one {name} brings the party's chance below {wanted:.0%}.{without}"
