"""Who is next to whom. There is no map, so whom each is set on stands in for it."""

from typing import NamedTuple

from affray_rules.engine.census import census

from ..creature import Creature, FileFight


class Situation(NamedTuple):
    """What the traits of an attacker can ask about their target's place in the fight."""

    ally_near: str = ""  # The name of an ally who is set on the same target.
    yet_to_act: bool = False
    traits_used: frozenset[str] = frozenset()  # Those that they have had once in this turn.


NO_SITUATION = Situation()


def aim_of(one: Creature) -> str:
    """Return the tag of the foe whom they last attacked, or an empty string."""
    return one.standing_order.target if one.standing_order else ""


def is_next_to(one: Creature, other: Creature) -> bool:
    """Say whether the last attack of either was at the other, and not from afar."""
    closes_in = aim_of(one) == other.tag and not one.keeps_away
    return closes_in or (aim_of(other) == one.tag and not other.keeps_away)


def situation_of(fight: FileFight, one: Creature, target: Creature) -> Situation:
    """Return as much of an attacker's situation as their traits have a use for."""
    traits = one.bearing.traits
    if not (traits and any(trait.provided or trait.once_a_turn for trait in traits)):
        return NO_SITUATION
    allies = (
        ally.name
        for ally in census(fight).friends_of(one)
        if aim_of(ally) == target.tag and ally is not one and not ally.why_turn_is_lost
    )
    return Situation(
        ally_near=next(allies, ""),
        yet_to_act=fight.round == 1 and not target.began,
        traits_used=one.spent if fight.active is one else frozenset(),
    )
