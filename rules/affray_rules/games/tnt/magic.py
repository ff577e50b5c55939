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

MAG_A_TURN = {"mage": 2, "rogue": 1}  # What rest gives back, to each class that can cast.
TURNS_A_NIGHT = 48  # Eight hours of ten-minute turns.


def spells_for(one: Delver, verb: str) -> list[Spell]:
    """Return the spells that this verb can use: those on their scrolls, or those that they know."""
    if verb == "read":
        return [spell for scroll in one.sheet.scrolls for spell in scroll.spells]
    return list(one.sheet.spells)


def spell_in(one: Delver, order: Order) -> Spell | None:
    """Return the spell that an order names, or None if they do not have it."""
    return named(spells_for(one, order.verb), order.casts[0].spell)


def cannot_use_magic(one: Delver, verb: str) -> str:
    """Say why their class cannot cast, or read scrolls, or return an empty string if it can."""
    role = one.sheet.role
    if verb == "read" and role != "mage":
        return f"Only mages read scrolls, and {one.name} is a {role}"
    if role not in MAG_A_TURN:
        return f"{one.name} is a {role}, and {role}s cannot cast spells"
    return ""


def magic_forbidden(one: Delver, order: Order) -> str:
    """Say which rule forbids this order's spell, or return an empty string."""
    cast = order.casts[0]
    spell = spell_in(one, order)
    if reason := cannot_use_magic(one, order.verb):
        return reason
    if spell is None:
        return f"{one.name} no longer has {cast.spell}"
    if spell.one_target and len(cast.targets) > 1:
        return f"{spell.name} takes one target"
    if not cast.power or spell.heals:
        return ""
    if order.verb == "read" or not spell.scales:
        when = " from a scroll" if spell.scales else ""
        return f"{spell.name} works only at its listed level{when}"
    if not spell.level <= cast.power <= len(EXPERIENCE):
        return f"{spell.name} is cast at level {spell.level} to {len(EXPERIENCE)}"
    return ""


def power_of(fight: TntFight, one: Delver, spell: Spell, cast: Cast, *, free: bool) -> int:
    """Return the level to cast a spell at, or for a healing spell the CON to heal.

    With no figure given, they heal all that the target has lost, as far as they can without
    overdrawing. That is no limit when the spell is `free`, as it is from a scroll.
    """
    if cast.power:
        return cast.power
    if not spell.heals:
        return spell.level
    missing = fight[cast.targets[0]].sheet.hurt
    if free:
        return max(1, missing)
    affordable = (one.own_score("mag") + discount(one, spell.level)) // max(1, spell.cost)
    return max(1, min(missing, affordable))


def discount(one: Delver, spell_level: int) -> int:
    """Return the MAG that a mage saves: 1 a level above the spell's, and 1 a level for a staff."""
    sheet = one.sheet
    if sheet.role != "mage":
        return 0
    discount = max(0, sheet.level - spell_level)
    if sheet.staff:
        discount += sheet.level
    return discount


def _multiplier(spell: Spell, power: int) -> int:
    """Return how many times over a spell's cost and effect count, at this power."""
    return power if spell.heals else spell.times_at(power)


def cost_of(fight: TntFight, one: Delver, spell: Spell, cast: Cast) -> int:
    """Return the MAG that this casting costs them, which is at least 1."""
    power = power_of(fight, one, spell, cast, free=False)
    level = spell.level if spell.heals else power
    return max(1, spell.cost * _multiplier(spell, power) - discount(one, level))


def overdraft(fight: TntFight, one: Delver, cost: int) -> tuple[int, int]:
    """Return the ST and the CON that they lose for the part of a cost that their MAG cannot pay.

    By the house rules it comes off each in full, or is split, with any odd point coming off ST.
    """
    unpaid = max(0, cost - max(0, one.own_score("mag")))
    if fight.settings.overdraw == "each":
        return unpaid, unpaid
    off_con = unpaid // 2
    return unpaid - off_con, off_con


def spell_damage(one: Delver, spell: Spell) -> Expression:
    """Return the dice of a spell's damage as this caster works it, before `damage_multiplier`."""
    dice = parse_dice(str(spell.damage or 0))
    bonus = one.score(spell.damage_from) if spell.damage_from else 0
    if spell.blast:
        a_die_a_level = (1, Pool(one.sheet.level))  # The 1 is the term's sign.
        return dice.plus(Sum((a_die_a_level,), bonus + one.adds))
    return dice.plus(Sum((), bonus))


def damage_multiplier(spell: Spell, cast: Cast) -> int:
    """Return what a spell's damage is multiplied by, for the level at which it is cast."""
    return 1 if spell.heals else _multiplier(spell, cast.power or spell.level)


def rout_strength(one: Delver, spell: Spell) -> int:
    """Return the total of the caster's attributes that must beat a monster's rating to rout it."""
    return sum(one.score(attribute) for attribute in spell.routs)


def use_magic(draft: TntDraft, one: Delver, order: Order) -> None:
    """Carry out an order's spell, by reading it off a scroll or by casting it."""
    cast = order.casts[0]
    spell = spell_in(one, order)
    assert spell is not None
    verb = "reads" if order.verb == "read" else "casts"
    level = f" at level {cast.power}" if cast.power and not spell.heals else ""
    how = f"{verb} {spell.name}{level} on {listed(map(draft.fight.names, cast.targets))}"
    draft.emit(SpellCast(who=one.tag, spell=spell.name, how=how, targets=cast.targets))
    if order.verb == "read":
        _read_scroll(draft, one, spell, cast)
    else:
        _cast_spell(draft, one, spell, cast)


def _read_scroll(draft: TntDraft, one: Delver, spell: Spell, cast: Cast) -> None:
    """Work a spell at no cost, and strike it from the first scroll that has it."""
    power = power_of(draft.fight, one, spell, cast, free=True)
    for place, scroll in enumerate(one.sheet.scrolls):
        if spell in scroll.spells:
            draft.emit(ScrollUsed(who=one.tag, scroll=place, spell=scroll.spells.index(spell)))
            break
    _apply_spell(draft, one, spell, cast, power)


def _cast_spell(draft: TntDraft, one: Delver, spell: Spell, cast: Cast) -> None:
    """Pay for a spell and work it, then take any overdraft. Its cost is earned as experience."""
    fight = draft.fight
    power = power_of(fight, one, spell, cast, free=False)
    cost = cost_of(fight, one, spell, cast)
    st_lost, con_lost = overdraft(fight, one, cost)
    _spend(draft, one, "mag", cost)
    _apply_spell(draft, one, spell, cast, power)
    _spend(draft, one, "st", st_lost)
    lose_con(draft, one, con_lost)
    earn(draft, one, cost, spell.name)
    if st_lost and one.own_score("st") <= 0:
        become(draft, one, "dead", "the spell took the last of their ST")


def _spend(draft: TntDraft, one: Delver, attribute: Literal["mag", "st"], amount: int) -> None:
    """Take this much MAG or ST, or as much as they have. A negative amount gives some back."""
    score = one.own_score(attribute)
    if paid := min(amount, max(0, score)):
        draft.emit(Spent(who=one.tag, attribute=attribute, amount=paid, left=score - paid))


def _apply_spell(draft: TntDraft, one: Delver, spell: Spell, cast: Cast, power: int) -> None:
    """Work a spell on each target who is still there. Its damage is rolled once for all."""
    rolled = draft.amount(one, "damage", spell_damage(one, spell).format_with_labels())
    damage = rolled * damage_multiplier(spell, cast)
    for tag in cast.targets:
        if not draft.fight.is_at_hand(tag):
            continue
        target = draft.fight[tag]
        if spell.harms:
            terms = [(spell.name, damage)]
            strike(draft, target, terms, one, spell=True, ignores_armor=spell.ignores_armor)
        if spell.heals:
            restore(draft, target, power)
        if spell.routs and target.standing:
            _rout(draft, target, rout_strength(one, spell))
        if effect := spell.condition:
            grant(draft, target, effect, _starts_next_round(draft.fight, one, target, effect))
        if spell.note:
            draft.remark(target, f"{target.name}: {spell.note}", depth=1)


def _starts_next_round(
    fight: TntFight, caster: Delver, target: Delver, effect: SpellCondition
) -> bool:
    """Say whether a condition's rounds are counted from the next, as it is no use in this one.

    That is so if the target has acted, or if it needs an attack and they have none ordered.
    """
    needs_an_attack = target is caster or "vorpal" in effect.modifiers
    will_attack = bool(target.order and target.order.target)
    return has_acted(fight, target) or (fight.running and needs_an_attack and not will_attack)


def _rout(draft: TntDraft, target: Delver, strength: int) -> None:
    """Make a monster flee, if the spell's strength beats its book rating."""
    rating = target.sheet.mr
    if rating and strength > rating:
        become(draft, target, "fled", f"{strength} beats MR {rating}")
    else:
        draft.emit(StoodFirm(who=target.tag, strength=strength, rating=rating or 0))


def turns_to_regenerate(one: Delver) -> int:
    """Return the turns of rest in which they regain 1 CON, or 0 if they do not regenerate."""
    if one.sheet.natural_con >= 18:
        return 2
    if one.sheet.natural_con == 17:
        return 3
    return 0


def rest(draft: TntDraft, one: Delver, turns: int) -> None:
    """Give back what these turns of rest restore: MAG to casters, and CON to any who regenerate."""
    sheet = one.sheet
    mag_regained = min(sheet.mag_spent, turns * MAG_A_TURN.get(sheet.role, 0))
    _spend(draft, one, "mag", -mag_regained)
    if turns_a_point := turns_to_regenerate(one):
        healed, left_over = divmod(sheet.rested + turns, turns_a_point)
        if healed and sheet.hurt:
            restore(draft, one, healed)
        if left_over != sheet.rested:
            draft.emit(Rested(who=one.tag, left_over=left_over))
