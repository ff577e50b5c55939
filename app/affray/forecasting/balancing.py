"""Finding how many copies of a foe make a fight as hard as the GM wants."""

import re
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

AIM = re.compile(r"(win|w|death|d)?\s*([0-9][0-9.]*)\s*%?")


class CountTried(NamedTuple):
    """How the players' side does against so many copies."""

    copies: int
    wins: float
    margin: float
    fights: int
    death: float = 0  # The chance that a player character dies.
    death_margin: float = 0


class Aim(NamedTuple):
    """How hard the GM wants a fight: the least chance to win, the most of a death, or both."""

    win: float | None = None
    death: float | None = None

    def _room(self, trial: CountTried) -> list[tuple[float, float]]:
        """Return by how much a trial meets each chance that is given, with its margin of error."""
        room = []
        if self.win is not None:
            room.append((trial.wins - self.win, trial.margin))
        if self.death is not None:
            room.append((self.death - trial.death, trial.death_margin))
        return room

    def is_met_by(self, trial: CountTried) -> bool:
        return all(room >= 0 for room, _ in self._room(trial))

    def is_clear_in(self, trial: CountTried) -> bool:
        """Say whether more fights could hardly change whether a trial meets it."""
        clearances = [room / margin for room, margin in self._room(trial)]
        return abs(min(clearances)) > CLEAR_MARGINS

    def __str__(self) -> str:
        """Say what too many foes would do."""
        faults = []
        if self.win is not None:
            faults.append(f"the party's chance below {self.win:.0%}")
        if self.death is not None:
            faults.append(f"the chance of a death above {100 * self.death:g}%")
        return ", or ".join(faults)


class _Trials:
    """Tries one count of copies after another, and keeps the fights already played for each."""

    def __init__(
        self, line_up: Callable[[int], Fight], wanted: Aim, seed: int, workers: Workers
    ) -> None:
        self._line_up = line_up
        self._wanted = wanted
        self._seed = seed
        self._workers = workers
        self._played: dict[int, Forecast] = {}

    def try_count(self, copies: int, in_full: bool = False) -> Generator[CountTried, None, bool]:
        """Yield a count's trial as it goes, and return whether it meets the aim.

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
                    death_margin=total.margin(total.with_a_death),
                )
                yield trial
            if not in_full and self._wanted.is_clear_in(trial):
                break
        return self._wanted.is_met_by(trial)


def balance(
    line_up: Callable[[int], Fight], most: int, wanted: Aim, seed: int
) -> Generator[CountTried]:
    """Search for the most copies that meet the `wanted` aim, yielding each trial.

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


def read_chance(text: str, least: int = 1) -> float:
    """Return a percentage from `least` to 100 as a fraction, or refuse it."""
    with suppress(ValueError):
        percentage = float(text.strip().removesuffix("%"))
        if percentage == least or 1 <= percentage <= 100:  # 0.1 may well be meant for 10%.
            return percentage / 100
    or_none = "" if least else ", or 0"
    raise Refusal(f"{quoted(text)} is not a chance. Give a percentage from 1 to 100{or_none}.")


def read_aim(text: str) -> Aim:
    """Read words such as `80`, `death 10` or `win 80 death 10`. A bare number is for winning."""
    chances = {}
    for word, figure in AIM.findall(text.casefold()):
        key = "death" if word.startswith("d") else "win"
        chances[key] = None if key in chances else read_chance(figure, least=int(key == "win"))
    if not chances or None in chances.values() or AIM.sub("", text.casefold()).strip(" ,"):
        raise Refusal("Give percentages from 1 to 100, as in: win 80, or: death 10, or both.")
    return Aim(**chances)


def describe_result(trial: CountTried, name: str, wanted: Aim, most: int) -> str:
    """Put the last trial of a balancing into a sentence."""
    chance = f"the party wins {trial.wins:.0%} ±{trial.margin:.0%}"
    death = f"a character dies in {percent(trial.death)} of {counted(trial.fights, 'fight')}"
    if trial.copies:
        limit = " A fight holds no more." if trial.copies == most else ""
        return f"{trial.copies} × {name}: {chance}, and {death}.{limit}"
    without = f" With none, {chance}, and {death}." if trial.fights else ""
    return f"Even one {name} brings {wanted}.{without}"
