"""Choosing among the things that someone could do, by what each is worth to their side.

Worth is in points of health. Ending a foe a round sooner saves what that foe deals in a round, so
a fighter's usual blow is worth just that, and a spell that does three times as much is worth three
times that. Healing is worth what it heals, and wounds taken count against.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from affray_rules.dice.distribution import Distribution
from affray_rules.dice.expression import Expression
from affray_rules.engine.census import census
from affray_rules.engine.fight import C, Cast, Fight, Order
from affray_rules.engine.naming import kind_of
from affray_rules.errors import Refusal

LEAST_SHARE, LEAST_THREAT = 0.005, 1.0
"""A hopeless blow and a harmless foe count as this much, so that the rest can be compared."""
COPIES_TRIED = 3
ANY_AMOUNT = 10**9


class Candidate(NamedTuple):
    order: Order
    share: float  # Of the foe's remaining health, expected.
    cost: float = 0


class Weighed(NamedTuple):
    order: Order
    worth: float
    share: float = 0


def worth_of_harm(threat: float, usual: Iterable[Candidate]) -> float:
    """What taking all of a foe's remaining health is worth, given the usual ways to take it."""
    return max(threat, LEAST_THREAT) / max([LEAST_SHARE, *(option.share for option in usual)])


def best(options: list[Candidate], worth_of_all: float) -> Weighed:
    """Of equals, the first. A blow that can harm beats any that cannot, but a spell must pay."""
    choices = [Weighed(order, share * worth_of_all - cost, share) for order, share, cost in options]
    useful = [each for each in choices if each.share and (each.worth > 0 or not each.order.casts)]
    return max(useful or choices[:1], key=lambda choice: choice.worth)


def best_against_a_foe(
    fight: Fight[C], one: C, choose: Callable[[C], Weighed]
) -> tuple[Weighed, C] | None:
    """They pass over foes against whom it is hopeless, if they can. None if no foe is standing."""
    hopeless: dict[str, tuple[Weighed, C]] = {}
    tried: dict[str, int] = {}
    for foe in census(fight).foes_of(one):
        if hopeless and (foe.tag in hopeless or tried.get(kind_of(foe.name)) == COPIES_TRIED):
            continue
        if (choice := choose(foe)).share >= LEAST_SHARE:
            return choice, foe
        hopeless[foe.tag] = choice, foe
        tried[kind_of(foe.name)] = tried.get(kind_of(foe.name), 0) + 1
    return max(hopeless.values(), key=lambda each: each[0].share, default=None)


def badly_hurt_friends(fight: Fight[C], one: C) -> Iterator[C]:
    """Those whom nobody else is seeing to."""
    counted = census(fight)
    return (c for c in counted.friends_of(one) if c.at_half and not counted.is_tended(c, one))


@lru_cache(maxsize=4096)
def suggested(verb: str, target: str = "", weapon: str = "") -> Order:
    return Order(verb=verb, target=target, weapon=weapon, suggested=True)


@lru_cache(maxsize=4096)
def _cast_on(tag: str, verb: str, *spells: tuple[str, int]) -> Order:
    casts = tuple(Cast(spell=name, targets=(tag,), power=power) for name, power in spells)
    return Order(verb=verb, casts=casts, suggested=True)


def aimed(order: Order, tag: str) -> Order:
    """An option's order as a suggestion, with all of it aimed at this combatant."""
    if order.casts:
        return _cast_on(tag, order.verb, *[(cast.spell, cast.power) for cast in order.casts])
    return suggested(order.verb, tag, order.weapon)


@lru_cache(maxsize=4096)
def mean_up_to(amounts: Distribution, edge: int, most: int) -> float:
    """The mean of these plus `edge`, each kept between 0 and `most`."""
    return float(amounts.mean(lambda amount: min(max(0, amount + edge), most)))


def roughly(dice: Expression) -> Distribution:
    """Dice too many to have odds are taken at their mean."""
    try:
        return dice.distribution()
    except Refusal:
        return Distribution.of([round(dice.mean())])
