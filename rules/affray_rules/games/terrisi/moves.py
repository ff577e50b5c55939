"""What each move adds to the dice, and when a move is forbidden."""

from affray_rules.engine.fight import Order

from .fighter import Fighter, TerrisiFight
from .weapons import MELEE, STRONG_ENOUGH, holds_off, is_recovering, weapon_for

GUARDS = ("block", "dodge")
DODGE = Order(verb="dodge")
DODGE_CARRIES = 1  # The dice that a won dodge takes into the next round.


def attack_bonus(fight: TerrisiFight, verb: str, their_verb: str) -> tuple[str, int]:
    """Return the move, and the dice that it adds to an attack: one for a watch or a thrust.

    By a house rule, a thrust may have its die only against a block.
    """
    if verb == "watch":
        return verb, 1
    if verb == "thrust" and (fight.settings.thrust_bonus == "always" or their_verb == "block"):
        return verb, 1
    return verb, 0


def guard_bonus(one: Fighter, verb: str, their_verb: str) -> list[tuple[str, int]]:
    """Return the dice that a block or a dodge adds, and any that the attack takes off again."""
    if verb not in GUARDS:
        return []
    if verb == "dodge" or one.sheet.shield:
        dice = 2
    elif one.sheet.in_hand():
        dice = 1
    else:
        return []  # Bare hands add nothing to a block.
    if their_verb == "shoot":
        return [(verb, dice), ("against a shot", -1)]
    if their_verb == "thrust" and verb == "block":
        return [(verb, dice), ("against a thrust", -1)]
    return [(verb, dice)]


def dice_carried(one: Fighter, verb: str, their_verb: str) -> int:
    """Return the dice that winning with this block or dodge takes into the next round."""
    if verb == "dodge":
        return DODGE_CARRIES
    return sum(amount for _, amount in guard_bonus(one, verb, their_verb))


def holders_of(fight: TerrisiFight, one: Fighter) -> list[Fighter]:
    """Return those in reach whose pole arms hold this fighter off."""
    if one.out_of_reach:
        return []
    holders = (fight[tag] for tag in one.held_by)
    return [holder for holder in holders if holds_off(holder, one) and not holder.out_of_reach]


def attack_forbidden(fight: TerrisiFight, one: Fighter, order: Order, in_round: int) -> str:
    """Say which rule forbids this attack or move in that round, or return an empty string."""
    if order.verb == "close" and fight[order.target] in holders_of(fight, one):
        holder = fight[order.target]
        return f"Moving in is no way past {holder.name}'s pole arm: {one.name} must win a dodge"
    if order.verb == "shoot" and not one.sheet.bow():
        return f"{one.name} has no ranged weapon"
    if order.verb not in MELEE:
        return ""
    target = fight[order.target]
    weapon = weapon_for(one, order.verb)
    if weapon.type == "ranged" and not weapon.melee:
        return f"{weapon.name} cannot be used hand to hand"
    if one.out_of_reach or target.out_of_reach:
        distant = one if one.out_of_reach else target
        return f"{distant.name} is out of reach until someone closes"
    if one.held_by and holds_off(target, one):
        return f"{target.name}'s pole arm holds {one.name} off until they win a dodge"
    if is_recovering(one, order.verb, in_round):
        return f"{weapon.name} is heavy: below STR {STRONG_ENOUGH} it attacks every other round"
    return ""
