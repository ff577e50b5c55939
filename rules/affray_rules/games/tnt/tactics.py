"""What a sensible player would order, and when no order can move the fight on."""

from affray_rules.engine.fight import Cast, Fight, Order
from affray_rules.engine.orders import intended

from . import magic
from .attacks import attack_of
from .damage import absorbs, through
from .delver import Delver

TACTICS = (
    "Each answers an attacker or takes the least engaged foe, and stays on them.",
    "Casters use their most damaging spell while MAG pays, and never overdraw.",
    "Archers shoot, unless the weapon in hand does more.",
    "Nobody heals, reads a scroll, delays or flees by choice.",
)


def _worth(one: Delver, verb: str) -> float:
    attack = attack_of(one, verb)
    return attack.chance / 100 * (attack.damage.pool.mean_and_variance()[0] + attack.bonus)


def suggest(fight: Fight[Delver], one: Delver, foe: Delver) -> Order:
    shoots = one.sheet.bow() and _worth(one, "shoot") >= _worth(one, "attack")
    blow = Order(verb="shoot" if shoots else "attack", target=foe.tag)
    if not one.sheet.spells or magic.cannot_use(one, "cast"):
        return blow
    orders = [(_worth(one, blow.verb), blow)]
    for spell in one.sheet.spells:
        cast = Cast(spell=spell.name, targets=(foe.tag,))
        if spell.harms and magic.cost_of(fight, one, spell, cast) <= one.own("mag"):
            armor = 0 if spell.ignores_armor else absorbs(fight, foe)
            worth = magic.spell_damage(one, spell).mean() - armor
            orders.append((worth, Order(verb="cast", casts=(cast,))))
    return max(orders, key=lambda option: option[0])[1]


def makes_headway(fight: Fight[Delver], one: Delver) -> bool:
    if one.status != "fighting":
        return False
    order = intended(fight, one)
    if one.late or order.casts or not order.target:
        return one.late or bool(order.casts)
    attack = attack_of(one, order.verb)
    best = attack.damage.pool.dice * attack.damage.pool.sides + attack.bonus
    return bool(attack.chance and through(best, absorbs(fight, fight[order.target])))
