"""What a sensible player would order, and whether an order can move the fight on."""

from collections.abc import Iterator
from functools import partial

from affray_rules.dice.distribution import Distribution
from affray_rules.engine.census import CHOOSING_A_FOE
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.model import first_of_each_name
from affray_rules.engine.orders import PASS, armed_for, intent_now
from affray_rules.games.shared.arms import others_to_try
from affray_rules.tactics.cache import cached, likeness_of
from affray_rules.tactics.weighing import (
    ANY_AMOUNT,
    Choice,
    Option,
    aimed,
    badly_hurt_friends,
    best,
    best_against_a_foe,
    mean_up_to,
    roughly,
    worth_of_harm,
)

from . import magic
from .attacks import attack_of, attacks_due
from .damage import absorbs
from .delver import Delver, TntFight
from .levels import EXPERIENCE
from .sheet import DelverSheet, Spell

TACTICS = (
    CHOOSING_A_FOE,
    "Each round they take the weapon, spell or rout with the best odds, and never overdraw.",
    "They read a scroll if it spares them much, and heal the badly hurt if that does more good.",
    "Left out: delays, flight, spells that only give conditions, and more than one target.",
)
A_POINT_OF_MAG = 0.1
A_SCROLL = 0.25
"""Of the reader's full health: a scroll is kept unless it spares them that much."""
likeness = likeness_of(DelverSheet, "xp raises rested")


def _dealt(fight: TntFight, one: Delver, verb: str, foe: Delver, most: int) -> float:
    """In a round, on average, with no blow counted for more than `most`."""
    attack = attack_of(one, verb)
    edge = attack.bonus - absorbs(fight, foe)
    each = mean_up_to(attack.damage.pool.distribution(), edge, most)
    return attacks_due(one) * attack.chance / 100 * each


def _blows(fight: TntFight, one: Delver, foe: Delver, health: int) -> list[Option]:
    sheet = one.sheet
    moves = [Order(verb="shoot")] * bool(sheet.bow()) + [Order(verb="attack")]
    moves += [Order(verb="attack", weapon=w) for w in others_to_try(sheet.weapons, sheet.wielding)]
    return [
        Option(move, min(1, _dealt(fight, armed_for(one, move), move.verb, foe, health) / health))
        for move in moves
    ]


def _uses(
    fight: TntFight, one: Delver, targets: tuple[str, ...], heals: bool
) -> Iterator[tuple[Order, Spell, float]]:
    """Each way that they can afford to cast or read a spell, with what it costs them."""
    for verb in (verb for verb in ("cast", "read") if not magic.cannot_use(one, verb)):
        known = first_of_each_name(magic.spells_for(one, verb))
        for spell in (spell for spell in known if spell.heals == heals):
            scales = spell.scales and verb == "cast" and not heals
            for power in (0, *range(spell.level + 1, len(EXPERIENCE) + 1 if scales else 0)):
                cast = Cast(spell=spell.name, targets=targets, power=power)
                cost = magic.cost_of(fight, one, spell, cast) if verb == "cast" else 0
                if cost > max(0, one.own("mag")):
                    break
                price = cost * A_POINT_OF_MAG if cost else A_SCROLL * one.sheet.health_max
                yield Order(verb=verb, casts=(cast,)), spell, price


def _share_taken(fight: TntFight, one: Delver, spell: Spell, cast: Cast, foe: Delver) -> float:
    if spell.routs and foe.sheet.mr and magic.rout_strength(one, spell) > foe.sheet.mr:
        return 1
    if not spell.harms:
        return 0
    times, health = magic.damage_times(spell, cast), max(1, foe.health)
    damage: Distribution = roughly(magic.spell_damage(one, spell)).mapped(times.__mul__)
    return mean_up_to(damage, 0 if spell.ignores_armor else -absorbs(fight, foe), health) / health


def _choose(fight: TntFight, one: Delver, foe: Delver, health: int) -> Choice:
    blows = _blows(fight, one, foe, max(1, health))
    spells = [
        Option(order, _share_taken(fight, one, spell, order.casts[0], foe), price)
        for order, spell, price in _uses(fight, one, (), heals=False)
    ]
    threat = _dealt(fight, foe, "shoot" if foe.sheet.bow() else "attack", one, ANY_AMOUNT)
    return best(blows + spells, worth_of_harm(threat, blows))


def _against(fight: TntFight, one: Delver, foe: Delver) -> Choice:
    has_magic = bool(one.sheet.scrolls or one.sheet.spells)
    # With only one thing to do, the foe's wounds make no difference.
    health = foe.health if has_magic or one.sheet.weapons[1:] else foe.sheet.health_max
    uses_con = has_magic and any(
        "con" in (spell.damage_from, *spell.routs)
        for verb in ("cast", "read")
        for spell in magic.spells_for(one, verb)
    )
    key = likeness(one), likeness(foe), health, uses_con and one.health
    return cached(key, fight, _choose, fight, one, foe, health)


def _healing(fight: TntFight, one: Delver) -> Iterator[Choice]:
    if any(spell.heals for verb in ("cast", "read") for spell in magic.spells_for(one, verb)):
        for friend in badly_hurt_friends(fight, one):
            for order, spell, price in _uses(fight, one, (friend.tag,), heals=True):
                healed = magic.power_of(fight, one, spell, order.casts[0], order.verb == "read")
                yield Choice(order.replace(suggested=True), healed - price)


def suggest(fight: TntFight, one: Delver) -> Order:
    if not (found := best_against_a_foe(fight, one, partial(_against, fight, one))):
        return PASS
    (move, worth, _), foe = found
    order = aimed(move, foe.tag)
    for healing in _healing(fight, one) if one.sheet.spells or one.sheet.scrolls else ():
        if healing.worth > max(0, worth):
            order, worth, _ = healing
    return order


def headway(fight: TntFight, one: Delver) -> float:
    if one.status != "fighting":
        return 0
    order = one.order if one.declared and one.order else intent_now(fight, one).order
    if order.casts or not order.target:
        return bool(order.casts)
    return _dealt(fight, armed_for(one, order), order.verb, fight[order.target], most=1)
