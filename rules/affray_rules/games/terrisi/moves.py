"""What each move adds to the dice, and when a move is forbidden."""

from affray_rules.engine.fight import Order

from .fighter import Fighter, TerrisiFight
from .weapons import MELEE, STRONG_ENOUGH, holds_off, is_recovering, weapon_for

GUARDS = ("block", "dodge")
DODGE = Order(verb="dodge")
DODGE_CARRIES = 1


def attack_bonus(fight: TerrisiFight, verb: str, their_verb: str) -> tuple[str, int]:
    thrusts = fight.settings.thrust_bonus == "always" or their_verb == "block"
    return verb, int(verb == "watch" or (verb == "thrust" and thrusts))


def guard_bonus(one: Fighter, verb: str, their_verb: str) -> list[tuple[str, int]]:
    if verb not in GUARDS:
        return []
    bonus = 2 if verb == "dodge" or one.sheet.shield else 1 if one.sheet.in_hand() else 0
    cut = min(bonus, their_verb == "shoot" or (their_verb, verb) == ("thrust", "block"))
    return [
        (verb, bonus),
        ("against a shot" if their_verb == "shoot" else "against a thrust", -cut),
    ]


def carries(one: Fighter, verb: str, their_verb: str) -> int:
    """What winning with this block or dodge takes into the next round."""
    if verb == "dodge":
        return DODGE_CARRIES
    return sum(amount for _, amount in guard_bonus(one, verb, their_verb))


def holders_of(fight: TerrisiFight, one: Fighter) -> list[Fighter]:
    """Those in reach whose pole arms hold them off."""
    holders = (fight[tag] for tag in one.held_by if not one.out_of_reach)
    return [holder for holder in holders if holds_off(holder, one) and not holder.out_of_reach]


def attack_forbidden(fight: TerrisiFight, one: Fighter, order: Order, in_round: int) -> str:
    if order.verb == "close" and (holder := fight[order.target]) in holders_of(fight, one):
        return f"Moving in is no way past {holder.name}'s pole arm: {one.name} must win a dodge"
    if order.verb == "shoot" and not one.sheet.bow():
        return f"{one.name} has no ranged weapon"
    if order.verb not in MELEE:
        return ""
    target, weapon = fight[order.target], weapon_for(one, order.verb)
    if weapon.type == "ranged" and not weapon.melee:
        return f"{weapon.name} cannot be used hand to hand"
    if one.out_of_reach or target.out_of_reach:
        return f"{(one if one.out_of_reach else target).name} is out of reach until someone closes"
    if one.held_by and holds_off(target, one):
        return f"{target.name}'s pole arm holds {one.name} off until they win a dodge"
    if is_recovering(one, order.verb, in_round):
        return f"{weapon.name} is heavy: below STR {STRONG_ENOUGH} it attacks every other round"
    return ""
