"""Whether someone's order can still move the fight on, which is how a stalemate is noticed."""

from functools import lru_cache
from itertools import islice

from affray_rules import limits
from affray_rules.dice.pool import Pool
from affray_rules.engine.census import census
from affray_rules.engine.fight import Order
from affray_rules.engine.orders import PASS, Intent, armed_for, intent_now

from .armor import wear_from
from .exchange import exchange
from .fear import fear_roll
from .fighter import Fighter, TerrisiFight
from .moves import holders_of
from .odds import margins_won
from .weapons import ATTACKS, is_recovering


@lru_cache(maxsize=1024)
def _chance_of_any_wound(attack: Pool, need: int | None, defence: Pool | None, edge: int) -> float:
    """Return the chance that an attack wins by enough to wound, or 1 if it has too many dice."""
    defence_dice = defence.dice if defence else 0
    if max(attack.dice, defence_dice) > limits.ODDS_DICE:
        return 1
    return float(margins_won(attack, need, defence).chance(lambda margin: margin + edge > 0))


def headway(fight: TerrisiFight, one: Fighter) -> float:
    """Return the chance that what they do next brings the end of the fight any nearer."""
    if one.status == "frozen":
        return float(fear_roll(fight, one).chance())
    if one.song:
        return 1
    if one.helpless:
        return 0
    intent = Intent(one.order) if one.declared and one.order else intent_now(fight, one)
    order = intent.order
    if order.verb in ("cast", "close", "aid"):
        return 1
    is_held_off = order.verb == "dodge" and bool(holders_of(fight, one))
    if not is_held_off and not is_recovering(one, "attack", fight.round):
        return chance_to_wound(fight, one, order)

    # Someone held off, or recovering from a heavy swing, is judged by the blow that is to come.
    foes = holders_of(fight, one)
    if not foes:
        foes = list(islice(census(fight).foes_of(one), 1))
    chances = [chance_to_wound(fight, one, Order(verb="thrust", target=foe.tag)) for foe in foes]
    if not intent.why:  # No rule forbids their order, so it counts too.
        chances.append(chance_to_wound(fight, one, order))
    return max(chances, default=0)


def chance_to_wound(fight: TerrisiFight, one: Fighter, order: Order) -> float:
    """Return the chance that one blow wounds, once any armor that such blows wear has gone."""
    if order.verb not in ATTACKS:
        return 0
    target = fight[order.target]
    answer = target.order if target.order else PASS
    both = exchange(fight, armed_for(one, order), order, answer)
    attack, blow, defence = both.attacker.roll, both.attacker.blow, both.defender.roll
    if both.standoff or not attack or not blow:
        return 0
    edge = blow.edge
    if wear_from(target, blow.magic, area=""):
        edge += target.sheet.protection
    return _chance_of_any_wound(attack.pool, attack.need, defence.pool if defence else None, edge)
