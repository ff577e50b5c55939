"""Whether someone's order can still move the fight on."""

from functools import lru_cache

from affray_rules import limits
from affray_rules.dice.pool import Pool
from affray_rules.engine.fight import Fight
from affray_rules.engine.orders import armed_for, intent_now

from .armor import wear_from
from .exchange import exchange
from .fear import fear_roll
from .fighter import Fighter
from .moves import holders_of
from .odds import margins_of
from .weapons import ATTACKS, is_recovering


@lru_cache(maxsize=1024)
def _chance_to_wound(ours: Pool, need: int | None, theirs: Pool | None, edge: int) -> float:
    if max(ours.dice, theirs.dice if theirs else 0) > limits.ODDS_DICE:
        return 1
    return float(margins_of(ours, need, theirs).chance(lambda margin: margin + edge > 0))


def headway(fight: Fight[Fighter], one: Fighter) -> float:
    if one.status == "frozen":
        return float(fear_roll(fight, one).chance())
    if one.helpless or one.late or one.song or is_recovering(one, "attack", fight.round):
        return 1
    order = one.order if one.declared and one.order else intent_now(fight, one).order
    if order.verb not in ATTACKS:
        getting_in = order.verb == "dodge" and bool(holders_of(fight, one))
        return getting_in or order.verb in ("cast", "close", "aid")
    target = fight[order.target]
    both = exchange(fight, armed_for(one, order), order, target.order or order.replace(verb="pass"))
    (_, _, roll, blow), defence = both.attacker, both.defender.roll
    if both.standoff or not roll or not blow:
        return 0
    # Armor that their blows wear will be gone in the end.
    worn = target.sheet.protection if wear_from(target, blow.magic, "") else 0
    return _chance_to_wound(roll.pool, roll.need, defence and defence.pool, blow.edge + worn)
