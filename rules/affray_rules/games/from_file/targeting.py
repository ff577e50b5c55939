"""The order in which someone takes on their foes, when the choice is left to Space."""

from collections.abc import Iterator
from itertools import chain

from affray_rules.engine.census import census
from affray_rules.words import folded

from .abilities.nearness import aim_of
from .binding import binding_of
from .creature import Creature, FileFight
from .schema.influence import ALL


def foes_to_attack(fight: FileFight, one: Creature) -> Iterator[Creature]:
    """Yield the foes whom they can attack, in the order that they take them on."""
    rules = one.rules.condition
    charmers = [
        binding_of(condition).giver
        for condition in one.conditions
        if (rule := rules.get(folded(condition.name))) and rule.spares_giver
    ]
    left_for_last = []
    for foe in chain(_foes_to_gang_up_on(fight, one), census(fight).foes_of(one)):
        if foe.bearing.loses_turn_to and _is_best_left_alone(foe):
            left_for_last.append(foe)
        elif not (foe.tag in charmers or foe.bearing.first_with("out_of_reach")):
            yield foe
    yield from left_for_last


def _foes_to_gang_up_on(fight: FileFight, one: Creature) -> list[Creature]:
    """Return the foes that a character's friends are on, if their traits need an ally near."""
    provisos = (trait.provided or "" for trait in one.sheet.list_of_traits)
    if not (one.sheet.player and any("ally near" in proviso for proviso in provisos)):
        return []
    aims = (aim_of(friend) for friend in census(fight).friends_of(one) if friend is not one)
    foes = (fight[tag] for tag in aims if tag)
    standing = [foe for foe in foes if foe.standing and foe.side != one.side]
    return sorted(standing, key=lambda foe: (foe.tag != aim_of(one), foe.health))


def _is_best_left_alone(helpless: Creature) -> bool:
    """Say whether a blow would wake them, or would hardly hurt them, as if they were stone."""
    would_wake = any("damage" in binding_of(each).broken_by for each in helpless.conditions)
    bearing = helpless.bearing
    return would_wake or bool(
        bearing.first_with("resist", ALL) or bearing.first_with("immune", ALL)
    )
