"""Spells cost MAG, and scrolls cost nothing."""

from typing import Literal

from affray_rules.dice.expression import Expression, parse_dice
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum
from affray_rules.engine.conditions import grant, has_acted
from affray_rules.engine.events.action import SpellCast
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.harm import become, restore
from affray_rules.engine.model import named
from affray_rules.text import listed

from .damage import lose_con, strike
from .delver import Delver, TntDraft, TntFight
from .events import Rested, ScrollUsed, Spent, StoodFirm
from .experience import earn
from .levels import EXPERIENCE
from .sheet import Spell, SpellCondition

MAG_A_TURN = {"mage": 2, "rogue": 1}
NIGHT = 48  # Eight hours of ten-minute turns.


def spells_for(one: Delver, verb: str) -> list[Spell]:
    if verb == "read":
        return [spell for scroll in one.sheet.scrolls for spell in scroll.spells]
    return list(one.sheet.spells)


def spell_in(one: Delver, order: Order) -> Spell | None:
    return named(spells_for(one, order.verb), order.casts[0].spell)


def cannot_use(one: Delver, verb: str) -> str:
    role = one.sheet.role
    if verb == "read" and role != "mage":
        return f"Only mages read scrolls, and {one.name} is a {role}"
    if role not in MAG_A_TURN:
        return f"{one.name} is a {role}, and {role}s cannot cast spells"
    return ""


def magic_forbidden(one: Delver, order: Order) -> str:
    cast, spell = order.casts[0], spell_in(one, order)
    if reason := cannot_use(one, order.verb):
        return reason
    if spell is None:
        return f"{one.name} no longer has {cast.spell}"
    if spell.one_target and len(cast.targets) > 1:
        return f"{spell.name} takes one target"
    if not cast.power or spell.heals:
        return ""
    if order.verb == "read" or not spell.scales:
        return f"{spell.name} works only at its listed level{' from a scroll' * spell.scales}"
    if not spell.level <= cast.power <= len(EXPERIENCE):
        return f"{spell.name} is cast at level {spell.level} to {len(EXPERIENCE)}"
    return ""


def power_of(fight: TntFight, one: Delver, spell: Spell, cast: Cast, free: bool) -> int:
    """The CON to heal, or the level to cast at. Healing with no figure avoids overdrawing."""
    if cast.power or not spell.heals:
        return cast.power or spell.level
    missing = fight[cast.targets[0]].sheet.hurt
    affordable = (one.own("mag") + _discount(one, spell.level)) // max(1, spell.cost)
    return max(1, missing if free else min(missing, affordable))


def _discount(one: Delver, spell_level: int) -> int:
    if one.sheet.role != "mage":
        return 0
    return max(0, one.sheet.level - spell_level) + one.sheet.level * one.sheet.staff


def _times(spell: Spell, power: int) -> int:
    """How many times over the cost and the effect are."""
    return power if spell.heals else spell.times_at(power)


def cost_of(fight: TntFight, one: Delver, spell: Spell, cast: Cast) -> int:
    power = power_of(fight, one, spell, cast, free=False)
    level = spell.level if spell.heals else power
    return max(1, spell.cost * _times(spell, power) - _discount(one, level))


def overdraft(fight: TntFight, one: Delver, cost: int) -> tuple[int, int]:
    """What comes off ST, and what off CON."""
    unpaid = max(0, cost - max(0, one.own("mag")))
    return (unpaid, unpaid) if fight.settings.overdraw == "each" else (-(-unpaid // 2), unpaid // 2)


def spell_damage(one: Delver, spell: Spell) -> Expression:
    dice = parse_dice(str(spell.damage or 0))
    bonus = (one.score(spell.damage_from) if spell.damage_from else 0) + one.adds * spell.blast
    return dice.plus(Sum(((1, Pool(one.sheet.level)),) if spell.blast else (), bonus))


def damage_times(spell: Spell, cast: Cast) -> int:
    return 1 if spell.heals else _times(spell, cast.power or spell.level)


def rout_strength(one: Delver, spell: Spell) -> int:
    return sum(one.score(attribute) for attribute in spell.routs)


def use_magic(draft: TntDraft, one: Delver, order: Order) -> None:
    fight, cast, spell = draft.fight, order.casts[0], spell_in(one, order)
    assert spell is not None
    reads = order.verb == "read"
    level = f" at level {cast.power}" if cast.power and not spell.heals else ""
    on = listed(map(fight.names, cast.targets))
    how = f"{'reads' if reads else 'casts'} {spell.name}{level} on {on}"
    power, cost = power_of(fight, one, spell, cast, reads), cost_of(fight, one, spell, cast)
    strength, con = overdraft(fight, one, cost)
    draft.emit(SpellCast(who=one.tag, spell=spell.name, how=how, targets=cast.targets))
    if reads:
        scroll = next(n for n, s in enumerate(one.sheet.scrolls) if spell in s.spells)
        place = one.sheet.scrolls[scroll].spells.index(spell)
        draft.emit(ScrollUsed(who=one.tag, scroll=scroll, spell=place))
        _work(draft, one, spell, cast, power)
        return
    _spend(draft, one, "mag", cost)
    _work(draft, one, spell, cast, power)
    _spend(draft, one, "st", strength)
    lose_con(draft, one, con)
    earn(draft, one, cost, spell.name)
    if strength and one.own("st") <= 0:
        become(draft, one, "dead", "the spell took the last of their ST")


def _spend(draft: TntDraft, one: Delver, attribute: Literal["mag", "st"], amount: int) -> None:
    if paid := min(amount, max(0, one.own(attribute))):
        left = one.own(attribute) - paid
        draft.emit(Spent(who=one.tag, attribute=attribute, amount=paid, left=left))


def _work(draft: TntDraft, one: Delver, spell: Spell, cast: Cast, power: int) -> None:
    damage = draft.amount(one, "damage", spell_damage(one, spell).in_full()) * damage_times(
        spell, cast
    )
    for target in (draft.fight[tag] for tag in cast.targets if draft.fight.is_at_hand(tag)):
        if spell.harms:
            terms = [(spell.name, damage)]
            strike(draft, target, terms, one, spell=True, ignores_armor=spell.ignores_armor)
        if spell.heals:
            restore(draft, target, power)
        if spell.routs and target.standing:
            _rout(draft, target, rout_strength(one, spell))
        if effect := spell.condition:
            grant(draft, target, effect, _too_late_for(draft.fight, one, target, effect))
        if spell.note:
            draft.remark(target, f"{target.name}: {spell.note}", depth=1)


def _too_late_for(fight: TntFight, caster: Delver, target: Delver, effect: SpellCondition) -> bool:
    """Whoever cannot use a spell in this round has their first round of it in the next."""
    needs_a_blow = target is caster or "vorpal" in effect.modifiers
    strikes = bool(target.order and target.order.target)
    return has_acted(fight, target) or (fight.running and needs_a_blow and not strikes)


def _rout(draft: TntDraft, target: Delver, strength: int) -> None:
    rating = target.sheet.mr
    if rating and strength > rating:
        become(draft, target, "fled", f"{strength} beats MR {rating}")
    else:
        draft.emit(StoodFirm(who=target.tag, strength=strength, rating=rating or 0))


def turns_to_regenerate(one: Delver) -> int:
    """0 for those who do not."""
    natural = one.sheet.natural_con
    return 2 if natural >= 18 else 3 if natural == 17 else 0


def rest(draft: TntDraft, one: Delver, turns: int) -> None:
    sheet = one.sheet
    _spend(draft, one, "mag", -min(sheet.mag_spent, turns * MAG_A_TURN.get(sheet.role, 0)))
    if every := turns_to_regenerate(one):
        healed, left_over = divmod(sheet.rested + turns, every)
        if healed and sheet.hurt:
            restore(draft, one, healed)
        if left_over != sheet.rested:
            draft.emit(Rested(who=one.tag, left_over=left_over))
