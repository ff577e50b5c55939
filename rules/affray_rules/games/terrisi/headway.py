"""Whether someone's order can still move the fight on."""

from functools import lru_cache
from itertools import islice

from affray_rules import limits
from affray_rules.dice.pool import Pool
from affray_rules.engine.census import census
from affray_rules.engine.fight import Order
from affray_rules.engine.orders import Intent, armed_for, intent_now

from .armor import wear_from
from .exchange import exchange
from .fear import fear_roll
from .fighter import Fighter, TerrisiFight
from .moves import holders_of
from .odds import margins_of
from .weapons import ATTACKS, is_recovering


@lru_cache(maxsize=1024)
def _chance(ours: Pool, need: int | None, theirs: Pool | None, edge: int) -> float:
    if max(ours.dice, theirs.dice if theirs else 0) > limits.ODDS_DICE:
        return 1
    return float(margins_of(ours, need, theirs).chance(lambda margin: margin + edge > 0))


def headway(fight: TerrisiFight, one: Fighter) -> float:
    if one.status == "frozen":
        return float(fear_roll(fight, one).chance())
    if one.song or one.helpless:
        return bool(one.song)
    order, _, why = Intent(one.order) if one.declared and one.order else intent_now(fight, one)
    if order.verb in ("cast", "close", "aid"):
        return 1
    # Someone held off, or recovering from a heavy swing, is judged by the blow that is to come.
    if is_recovering(one, "attack", fight.round) or (
        order.verb == "dodge" and holders_of(fight, one)
    ):
        foes = holders_of(fight, one) or list(islice(census(fight).foes_of(one), 1))
        later = (chance_to_wound(fight, one, Order(verb="thrust", target=foe.tag)) for foe in foes)
        return max([*later, 0 if why else chance_to_wound(fight, one, order)])
    return chance_to_wound(fight, one, order)


def chance_to_wound(fight: TerrisiFight, one: Fighter, order: Order) -> float:
    """With one blow, now or once any armor that it wears has gone."""
    if order.verb not in ATTACKS:
        return 0
    target = fight[order.target]
    both = exchange(fight, armed_for(one, order), order, target.order or order.replace(verb="pass"))
    (_, _, roll, blow), defence = both.attacker, both.defender.roll
    if both.standoff or not roll or not blow:
        return 0
    # Armor that their blows wear will be gone in the end.
    worn = target.sheet.protection if wear_from(target, blow.magic, "") else 0
    return _chance(roll.pool, roll.need, defence and defence.pool, blow.edge + worn)
