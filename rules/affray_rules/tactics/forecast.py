"""Playing the rest of a fight many times over, through the real engine."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from math import sqrt
from typing import Any

from affray_rules.dice.pool import Roll
from affray_rules.dice.sources import RandomDice
from affray_rules.engine import turns
from affray_rules.engine.draft import Draft, P
from affray_rules.engine.event import Event
from affray_rules.engine.fight import Combatant, Fight, Order
from affray_rules.errors import Refusal
from affray_rules.tactics.weighing import suggested

FEW_FACES = 240
MOST_ROUNDS = 100
"""A fight that has run this much longer is cut off."""


@dataclass
class Forecast:
    """Counts that are whole and never negative, so that batches add up the same in any order."""

    fights: int = 0
    cut_off: int = 0
    stalemates: int = 0  # Among those that were cut off.
    with_a_death: int = 0  # Of a player character.
    wins: Counter[str] = field(default_factory=Counter)  # By side; "" when nobody is left.
    rounds: Counter[int] = field(default_factory=Counter)
    fates: Counter[tuple[str, str]] = field(default_factory=Counter)  # By tag and what befell.

    def __add__(self, other: "Forecast") -> "Forecast":
        return Forecast(
            *(
                mine + theirs
                for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)
            )
        )

    def share(self, count: int) -> float:
        return count / self.fights if self.fights else 0.0

    def margin(self, count: int) -> float:
        """Half the 95% interval, by Agresti and Coull, which is never 0 for a sample."""
        chance = (count + 2) / (self.fights + 4)
        return 1.96 * sqrt(chance * (1 - chance) / (self.fights + 4))

    @property
    def mean_rounds(self) -> float:
        """Of the fights that ended."""
        return sum(n * count for n, count in self.rounds.items()) / (self.rounds.total() or 1)


def players_side(fight: Fight) -> str:
    """With no player character in the fight, the side that is listed first."""
    return min(fight, key=lambda one: not one.sheet.player).side


def check_playable(fight: Fight) -> None:
    if not fight.game.forecasting.tactics:
        raise Refusal(
            f"The {fight.game.name} rules have no attacks to play, so nothing to forecast."
        )
    if fight.ended or fight.winner is not None:
        raise Refusal("This fight is already decided, so there is nothing to forecast.")
    if len({one.side for one in fight if one.standing}) < 2:
        raise Refusal("A forecast needs someone standing on each of two sides.")
    if reason := fight.game.forecasting.why_not(fight):
        raise Refusal(reason)


@lru_cache(maxsize=8192)
def _make_once(kind: Callable[..., Event], **fields: Any) -> Event:
    return kind(**fields)


class ForecastDraft(Draft):
    """It rolls from one random stream, and keeps no record of the dice."""

    STOPS_FOR_THE_GM = False

    def __init__(self, fight: Fight, seed: str) -> None:
        self._dice = RandomDice(seed)
        super().__init__(fight, self._dice)

    def emit_routine(self, kind: Callable[P, Event], *args: P.args, **fields: P.kwargs) -> None:
        self.emit(_make_once(kind, **fields))  # type: ignore[arg-type]

    def roll(self, roller: Combatant | None, roll: Roll) -> int:
        pool = roll.pool
        if 0 < pool.dice * pool.sides <= FEW_FACES:
            return self._dice.result_of(pool)
        return super().roll(roller, roll)


def goes_on(fight: Fight) -> bool:
    """A verdict with no winner is a stalemate."""
    return not fight.verdict or (
        fight.game.forecasting.aids_the_dying and turns.can_still_be_saved(fight)
    )


def _as_a_suggestion(order: Order | None) -> Order | None:
    """It is thought over again, but they keep to its target."""
    return suggested(order.verb, order.target) if order and order.target else None


def play_out(start: Fight, seed: str) -> Fight:
    """Orders declared for this round are kept. From there on, everyone does as suggested."""
    fight = start.copy()
    for one in fight:
        one.standing_order, one.next_order = _as_a_suggestion(one.standing_order), None
        one.order = one.order if one.declared else _as_a_suggestion(one.order)
    fight.verdict = ""  # A stalemate of the GM's orders need not be one of the suggested ones.
    draft = ForecastDraft(fight, seed)
    fight.game.forecasting.prepare(draft)
    if not fight.round:
        turns.open_round(draft)
    turns.settle(draft)
    while goes_on(fight) and fight.round <= start.round + MOST_ROUNDS:
        fight.game.forecasting.play_unasked(draft)
        if goes_on(fight):
            turns.play_beat(draft)
    return fight


def _fate(fight: Fight, one: Combatant) -> str:
    """Someone left dying on the losing side is as good as dead."""
    if one.status == "dying" and fight.winner not in (None, one.side):
        return "dead"
    return "down" if one.status in ("dying", "unconscious") else one.status


def play_batch(start: Fight, seed: int, numbers: range) -> Forecast:
    """Each fight has its own dice, so a seed gives one answer however the work is shared."""
    forecast = Forecast(fights=len(numbers))
    living_players = [one.tag for one in start if one.sheet.player and one.status != "dead"]
    for number in numbers:
        fight = play_out(start, f"{seed}/{number}")
        if fight.winner is None:
            forecast.cut_off += 1
            forecast.stalemates += bool(fight.verdict)
        else:
            forecast.wins[fight.winner] += 1
            forecast.rounds[fight.rounds_fought] += 1
        fates = {one.tag: _fate(fight, one) for one in fight}
        forecast.with_a_death += any(fates[tag] == "dead" for tag in living_players)
        for one in fight:
            left, full = max(0, one.health), one.sheet.health_max
            forecast.fates[one.tag, fates[one.tag]] += 1
            forecast.fates[one.tag, "health"] += left
            forecast.fates[one.tag, "hurt"] += full - left
            forecast.fates[one.tag, "armor"] += fight.game.reports.armor_left(one)
    return forecast
