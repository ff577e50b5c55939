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
"""In balancing, a count is played this often, and then more while it is too close to call."""

COMBATANTS_A_COUNT = 30_000
"""But hordes are played less often, so that all their fights hold about this many."""


class CountTried(NamedTuple):
    """How the players' side does against so many copies."""

    copies: int
    wins: float
    margin: float
    fights: int
    death: float = 0  # The chance that a player character dies.


def balance(
    line_up: Callable[[int], Fight], most: int, wanted: float, seed: int
) -> Generator[CountTried]:
    """Each trial as it goes. The last is of the most copies that leave that chance, or of 0."""
    played: dict[int, Forecast] = {}

    def is_fair(copies: int, in_full: bool = False) -> Generator[CountTried, None, bool]:
        fight = line_up(copies)
        side = players_side(fight)
        if not copies and all(one.side == side for one in fight):
            yield CountTried(0, 1, 0, 0)
            return True
        check_playable(fight)
        for fights in FIGHTS_A_COUNT:
            fights = min(fights, COMBATANTS_A_COUNT // len(fight.lineup))
            before = played.get(copies, Forecast())
            for total in chain([before], running_totals(pool, fight, seed, fights, before)):
                wins, played[copies] = total.wins[side], total
                death = total.share(total.with_a_death)
                trial = CountTried(
                    copies, total.share(wins), total.margin(wins), total.fights, death
                )
                yield trial
            if not in_full and abs(trial.wins - wanted) > 1.5 * trial.margin:
                break
        return trial.wins >= wanted

    with Workers() as pool:
        fair, too_many = 0, most + 1
        while too_many - fair > 1:
            doubled = min(most, 2 * fair or 1)
            copies = doubled if too_many > most else (fair + too_many) // 2
            fair, too_many = (copies, too_many) if (yield from is_fair(copies)) else (fair, copies)
        while not (yield from is_fair(fair, in_full=True)) and fair:
            fair -= 1


def read_chance(text: str) -> float:
    with suppress(ValueError):
        if 1 <= (percent := float(text.strip().removesuffix("%"))) <= 100:
            return percent / 100
    raise Refusal(f"{quoted(text)} is not a chance. Give a percentage from 1 to 100, such as 80.")


def describe_result(trial: CountTried, name: str, wanted: float, most: int) -> str:
    """The last trial of a balancing, in a sentence."""
    chance = f"the party wins {trial.wins:.0%} ±{trial.margin:.0%}"
    if trial.copies:
        limit = " A fight holds no more." * (trial.copies == most)
        death = f"a character dies in {percent(trial.death)} of {counted(trial.fights, 'fight')}"
        return f"{trial.copies} × {name}: {chance}, and {death}.{limit}"
    without = f" With none, {chance}." * bool(trial.fights)
    return f"Even one {name} brings the party's chance below {wanted:.0%}.{without}"
