"""Playing the rest of a fight many times over, through the real engine."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt

from affray_rules.dice.sources import RandomDice
from affray_rules.engine import turns
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Fight
from affray_rules.errors import Refusal

MOST_ROUNDS = 100
"""A fight that has run this much longer is cut off."""


@dataclass
class Forecast:
    """Whole-number counts, so that batches add up the same in any order."""

    fights: int = 0
    cut_off: int = 0
    with_a_death: int = 0  # Of a player character. One left dying on the losing side counts.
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


def check_playable(fight: Fight) -> None:
    if not fight.game.tactics:
        raise Refusal(
            f"The {fight.game.name} rules have no attacks to play, so nothing to forecast."
        )
    if fight.ended or fight.winner is not None:
        raise Refusal("This fight is already decided, so there is nothing to forecast.")
    if len({one.side for one in fight if one.standing}) < 2:
        raise Refusal("A forecast needs someone standing on each of two sides.")
    if reason := fight.game.cannot_forecast(fight):
        raise Refusal(reason)


def play_out(start: Fight, seed: str) -> Fight:
    """Orders declared for this round are kept. From there on, everyone does as suggested."""
    fight = start.copy()
    for one in fight:
        one.standing_order = one.next_order = None
        one.order = one.order if one.declared else None
    draft = Draft(fight, RandomDice(seed))
    if not fight.round:
        turns.open_round(draft)
    turns.settle(draft)
    while fight.winner is None and fight.round <= start.round + MOST_ROUNDS:
        fight.game.play_unasked(draft)
        if fight.winner is None:
            turns.play_beat(draft)
        draft.events.clear()
    return fight


def play_batch(start: Fight, seed: int, numbers: range) -> Forecast:
    """Each fight has its own dice, so a seed gives one answer however the work is shared."""
    forecast = Forecast(fights=len(numbers))
    for number in numbers:
        fight = play_out(start, f"{seed}/{number}")
        if fight.winner is None:
            forecast.cut_off += 1
        else:
            forecast.wins[fight.winner] += 1
            forecast.rounds[fight.rounds_fought] += 1
        forecast.with_a_death += any(
            one.status == "dead" or (one.status == "dying" and one.side != fight.winner)
            for one in fight
            if one.sheet.player and start[one.tag].status != "dead"
        )
        for one in fight:
            armor = fight.game.facts(fight, one).get("armor", ())
            forecast.fates[one.tag, one.status] += 1
            forecast.fates[one.tag, "health"] += max(0, one.health)
            forecast.fates[one.tag, "armor"] += sum(piece["hp"] or 0 for piece in armor)
    return forecast
