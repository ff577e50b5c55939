"""What a sensible player would order, and when no order can move the fight on."""

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.fight import Cast, Fight, Order
from affray_rules.engine.orders import intended

from .armor import wear_from
from .damage import wounds_from
from .exchange import SHOT_NEEDS, exchange
from .fear import fear_roll
from .fighter import Fighter
from .magic import CAST_DIE, cannot_cast, drain_of, spell_blow
from .moves import holders_of
from .weapons import ATTACKS, holds_off, is_recovering, wields

TACTICS = (
    "Each answers an attacker or takes the least engaged foe, and stays on them.",
    "Casters use their most damaging spell, while no die can drain them to 0.",
    "Archers shoot unless WS beats BS. Those held off by a pole arm dodge in.",
    "Nobody blocks, thrusts, watches, heals, gives aid or retreats by choice.",
)


def _best_spell(one: Fighter, foe: Fighter) -> str | None:
    worth = {
        spell.name: parse_dice(str(spell.damage)).mean() + spell_blow(one, spell, foe).edge
        for spell in one.sheet.spells
        if spell.damage and drain_of(spell, CAST_DIE.pool.sides) < one.own("str")
    }
    best = max(worth, key=worth.__getitem__, default=None)
    return best if best and worth[best] > 0 and not cannot_cast(one) else None


def _would_shoot(one: Fighter, foe: Fighter) -> bool:
    if not one.sheet.bow() or 2 * one.score("bs") < SHOT_NEEDS:
        return False
    no_other = one.sheet.in_hand() is None or wields(one, "ranged")
    kept_away = one.out_of_reach or foe.out_of_reach or holds_off(foe, one)
    return no_other or kept_away or one.score("bs") >= one.score("ws")


def suggest(one: Fighter, foe: Fighter) -> Order:
    if one.sheet.spells and (spell := _best_spell(one, foe)):
        return Order(verb="cast", casts=(Cast(spell=spell, targets=(foe.tag,)),))
    if _would_shoot(one, foe):
        return Order(verb="shoot", target=foe.tag)
    if one.out_of_reach or foe.out_of_reach:
        return Order(verb="close", target=foe.tag)
    return Order(verb="punch" if wields(one, "ranged") else "attack", target=foe.tag)


def makes_headway(fight: Fight[Fighter], one: Fighter) -> bool:
    if one.status == "frozen":
        roll_needed = fear_roll(fight, one)
        return roll_needed.passes(roll_needed.pool.dice)
    if one.helpless or one.late or one.song or is_recovering(one, "attack", fight.round):
        return True
    order = intended(fight, one)
    if order.verb not in ATTACKS:
        getting_in = order.verb == "dodge" and bool(holders_of(fight, one))
        return getting_in or order.verb in ("cast", "close", "aid")
    both = exchange(fight, one, order)
    (_, _, roll, blow), defence = both.attacker, both.defender.roll
    if both.standoff or not roll or not blow or not roll.passes(2 * roll.pool.dice):
        return False
    best = 2 * roll.pool.dice + (defence.pool.dice if defence else 0)
    return best > 0 and bool(wounds_from(best, blow.edge) or wear_from(blow.target, blow.magic, ""))
