"""What a whole action comes to: every attack in it, and every attack that answers it.

Armor wears, a pole arm holds, and the wounded drop or flee between one exchange and the next, so
each state that the two can be in is followed with its chance.
"""

from collections import defaultdict
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from affray_rules.engine.fight import Order

from .armor import piece_struck, wear_from
from .damage import Blow, wounds_from
from .exchange import Exchange, can_strike, exchange
from .fighter import Fighter, TerrisiFight
from .morale import losses_calling_for_morale, morale_roll
from .odds import Harm, exchange_odds, winning_margins
from .weapons import MELEE, weapon_for

MOST_WORK = 100_000
"""Outcomes followed. Beyond this the odds are given for the first exchange alone, and say so."""


class ActionOdds(NamedTuple):
    win: Fraction  # This, a tie and a loss are the first exchange's.
    tie: Fraction
    lose: Fraction
    dealt: Harm
    taken: Harm
    exchanges: int = 1  # At most.
    whole: bool = True


class _Stage(NamedTuple):
    """What decides the next exchange, for the attacker and then the target."""

    attacks_made: tuple[int, int]
    hits: tuple[int, int]  # Taken.


# For the attacker and then the target: wounds lost, and morale rolls made.
_Tolls = tuple[tuple[int, int], tuple[int, int]]


def action_odds(fight: TerrisiFight, first: Exchange, answer: Order) -> ActionOdds:
    """`answer` is the target's order, which `first` does not keep if it meets no roll."""
    action = _Action(fight, first, answer)
    attacks_made = (action.pair[0].attacks_made, action.pair[1].attacks_made)
    next_stage = _Stage(_swung(attacks_made, first, 0), (0, 0))
    single = exchange_odds(first)
    if first.attacker.blow is None or action.exchange_at(next_stage) is None:
        return ActionOdds(*single)
    if exchanges := action.follow(_Stage(attacks_made, (0, 0))):
        taken, dealt = (Harm(*harm) for harm in action.harm)
        return ActionOdds(single.win, single.tie, single.lose, dealt, taken, exchanges)
    return ActionOdds(*single, whole=False)


def _swung(attacks_made: tuple[int, int], both: Exchange, attacker: int) -> tuple[int, int]:
    answered = both.defender.blow is not None
    return attacks_made[0] + (not attacker or answered), attacks_made[1] + (
        bool(attacker) or answered
    )


class _Action:
    def __init__(self, fight: TerrisiFight, first: Exchange, answer: Order) -> None:
        self.fight, self.first = fight, first
        self.pair = first.attacker.fighter, first.defender.fighter
        self.orders = first.attacker.order, answer
        self.blows = first.attacker.blow, first.defender.blow
        self.harm = [[0.0, 0.0, 0.0], [0.0, 0.0, 0.0]]
        self.work = 0
        self._shaking = [losses_calling_for_morale(one) for one in self.pair]
        self._holds: dict[tuple[int, int], float] = {}

    def _fighter_at(self, stage: _Stage, side: int) -> Fighter:
        one, other, blow = self.pair[side].copy(), self.pair[1 - side], self.blows[1 - side]
        one.attacks_made = stage.attacks_made[side]
        for _ in range(stage.hits[side] if blow else 0):
            assert blow is not None
            _wear(one, blow)
            if weapon_for(other, self.orders[1 - side].verb).type == "polearm":
                one.held_by = (*one.held_by, other.tag)
        return one

    def exchange_at(self, stage: _Stage) -> tuple[int, Exchange] | None:
        """The next exchange, and which of the two attacks in it."""
        pair = [self._fighter_at(stage, side) for side in (0, 1)]
        fight = self.fight.with_changed(*pair)
        order, answer = self.orders
        if can_strike(fight, pair[0], order):
            return 0, exchange(fight, pair[0], order, answer)
        if self.blows[1] and answer.verb in MELEE and can_strike(fight, pair[1], answer):
            return 1, exchange(fight, pair[1], answer, order)
        return None

    def follow(self, start: _Stage) -> int:
        """Add up the harm. Gives the most exchanges there can be, or 0 if it is too much work."""
        states: dict[_Stage, dict[_Tolls, float]] = {start: {((0, 0), (0, 0)): 1.0}}
        exchanges = 0
        while states:
            following: dict[_Stage, dict[_Tolls, float]] = defaultdict(lambda: defaultdict(float))
            found = {s: (0, self.first) if s == start else self.exchange_at(s) for s in states}
            for stage, coming in found.items():
                if coming:
                    self._play(stage, *coming, states[stage], following)
                if self.work > MOST_WORK:
                    return 0
            exchanges += any(found.values())
            states = following
        return exchanges

    def _play(
        self,
        stage: _Stage,
        attacker: int,
        both: Exchange,
        tolls: dict[_Tolls, float],
        following: dict[_Stage, dict[_Tolls, float]],
    ) -> None:
        attacks_made, nothing = _swung(stage.attacks_made, both, attacker), 1.0
        victims = (1 - attacker, attacker)
        for side, margins, victim in zip(both, winning_margins(both), victims, strict=True):
            if side.blow is None:
                continue
            hits = (stage.hits[0] + (victim == 0), stage.hits[1] + (victim == 1))
            losses = margins.mapped(partial(wounds_from, edge=side.blow.edge))
            for loss, ways in losses:
                chance = ways / losses.total
                nothing -= chance
                self.work += len(tolls) + 1
                for toll, before in tolls.items():
                    after, still_there = self._wounded(toll, victim, loss, before * chance)
                    if still_there:
                        following[_Stage(attacks_made, hits)][after] += still_there
        self.work += 200
        for toll, before in tolls.items():
            following[_Stage(attacks_made, stage.hits)][toll] += before * nothing

    def _wounded(self, toll: _Tolls, side: int, loss: int, chance: float) -> tuple[_Tolls, float]:
        """Count a loss. Gives the state after it, and the chance of fighting on from there."""
        one, (lost, rolls), harm = self.pair[side], toll[side], self.harm[side]
        harm[0] += chance * loss
        lost += loss
        if loss and lost >= one.health:
            harm[1] += chance
            chance = 0.0
        elif loss and lost in self._shaking[side]:
            harm[2] += 0 if rolls else chance
            chance *= self._holds_morale(side, rolls)
            rolls += 1
        return ((toll[0], (lost, rolls)) if side else ((lost, rolls), toll[1])), chance

    def _holds_morale(self, side: int, earlier_rolls: int) -> float:
        if (side, earlier_rolls) not in self._holds:
            one = self.pair[side].copy()
            one.morale_rolls += earlier_rolls
            self._holds[side, earlier_rolls] = float(morale_roll(self.fight, one).chance())
        return self._holds[side, earlier_rolls]


def _wear(one: Fighter, blow: Blow) -> None:
    if (place := piece_struck(one, blow.area)) is not None:
        one.sheet = one.sheet.worn(place, wear_from(one, blow.magic, blow.area))
