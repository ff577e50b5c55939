"""What a sensible player would order."""

from collections.abc import Iterator
from functools import partial

from affray_rules import limits
from affray_rules.dice.expression import parse_dice
from affray_rules.engine.census import CHOOSING_A_FOE, census
from affray_rules.engine.fight import Order
from affray_rules.engine.model import first_of_each_name
from affray_rules.engine.orders import PASS
from affray_rules.tactics.cache import cached, likeness_of
from affray_rules.tactics.weighing import (
    ANY_AMOUNT,
    Choice,
    aimed,
    badly_hurt_friends,
    best_against_a_foe,
    mean_up_to,
    roughly,
    suggested,
)

from .duel import CLOSE, Duel, casting, life_of, moves_against
from .fighter import Fighter, TerrisiFight
from .headway import chance_to_wound
from .magic import cannot_cast
from .moves import DODGE, holders_of
from .odds import dying_chance, resist_chance
from .sheet import Spell, TerrisiSheet
from .weapons import ATTACKS

TACTICS = (
    CHOOSING_A_FOE,
    "Each round they take the move, weapon or spells with the best odds, weighing the drain.",
    "They aid the dying, close on the distant, and heal the badly hurt if that does more good.",
    "Armed foes never punch or kick, and a spell has one target.",
    "Left out: blocks, retreats, skills, spells that only give conditions, and experience.",
)
ONCE_ARMOR_IS_GONE = 1e-6
"""Wearing armor down is better than nothing, but only than nothing."""
likeness = likeness_of(TerrisiSheet, "armor points skills grants items attributes")


def _state_of(fight: TerrisiFight, one: Fighter, other: Fighter) -> tuple[object, ...]:
    """All that bears on a duel, apart from health."""
    return (
        likeness(one),
        one.sheet.protection,
        (one.status, one.late, one.done, one.attacks_made, one.carried, one.momentum),
        (one.heavy_round == fight.round - 1, one.out_of_reach, other.tag in one.held_by),
    )


def _against(fight: TerrisiFight, one: Fighter, foe: Fighter) -> Choice:
    if one.sheet.ws + one.sheet.bs + foe.sheet.ws + foe.sheet.bs > limits.ODDS_DICE:
        way_in = DODGE if holders_of(fight, one) else CLOSE
        return Choice(next(moves_against(fight, one, foe), way_in), 0, 1)
    order = foe.order
    if foe.helpless or (order and (order.target != one.tag or order.verb not in ATTACKS)):
        facing = ""
    else:
        facing = order.verb if order else "attack"  # With no order yet, they will answer.
    key = facing, _state_of(fight, one, foe), _state_of(fight, foe, one)
    choice = cached(key, fight, Duel, fight, one, foe, facing).choose(foe.health)
    if not choice.share and foe.sheet.protection:
        in_the_end = chance_to_wound(fight, one, choice.order.replace(target=foe.tag))
        return choice._replace(share=in_the_end * ONCE_ARMOR_IS_GONE)
    return choice


def _worth_of_healing(one: Fighter, spell: Spell, friend: Fighter) -> float:
    healed = mean_up_to(roughly(parse_dice(str(spell.heal))), 0, friend.sheet.hurt)
    lands = float(1 - resist_chance(friend, spell.level))
    return lands * healed - float(dying_chance(one, spell)) * life_of(one)


def _help_for_friends(fight: TerrisiFight, one: Fighter, in_a_fight: bool) -> Iterator[Choice]:
    counted = census(fight)
    for friend in counted.dying():
        if friend.side == one.side and not counted.is_tended(friend, one):
            yield Choice(suggested("aid", friend.tag).replace(finish=True), ANY_AMOUNT)
    for spell in first_of_each_name(one.sheet.spells):
        if spell.heal and not spell.damage and in_a_fight and not cannot_cast(one):
            for friend in badly_hurt_friends(fight, one):
                key = spell.name, likeness(one), likeness(friend), friend.sheet.hurt
                worth = cached(key, fight, _worth_of_healing, one, spell, friend)
                if worth > 0:
                    yield Choice(aimed(casting(spell), friend.tag), worth)


def suggest(fight: TerrisiFight, one: Fighter) -> Order:
    order, worth = PASS, 0.0
    if found := best_against_a_foe(fight, one, partial(_against, fight, one)):
        (move, worth, _), foe = found
        order = suggested("dodge") if move.verb == "dodge" else aimed(move, foe.tag)
    if one.sheet.spells or census(fight).dying():
        for other in _help_for_friends(fight, one, bool(found)):
            if other.worth > worth:
                order, worth, _ = other
    return order
