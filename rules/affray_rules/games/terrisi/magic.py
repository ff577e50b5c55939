"""Casting, drain and resistance; bards' songs; and casters who give their last."""

from affray_rules.dice.distribution import Distribution
from affray_rules.dice.pool import Pool, Roll
from affray_rules.engine.conditions import grant, has_acted
from affray_rules.engine.events.action import SpellCast
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.harm import become
from affray_rules.engine.model import named
from affray_rules.text import listed

from .counting import PLAIN
from .damage import Blow, heal_wounds, land
from .events import Drained, SongBegan, SongEnded
from .experience import practise, use
from .fighter import Fighter, TerrisiDraft
from .outcomes import Acted, Resisted
from .sheet import Spell

CAST_DIE = Roll("casting", Pool(1))
SOUNDING_ARTS = ("singer", "musician", "storyteller")


def cannot_cast(one: Fighter) -> str:
    if one.sheet.dalthwin:
        return f"{one.name} is a Dalthwin, and Dalthwins cast no spells"
    if one.sheet.bard and one.sheet.bard.casefold() not in SOUNDING_ARTS:
        return f"A bard casts only as a {listed(SOUNDING_ARTS, 'or')}, not as a {one.sheet.bard}"
    if not one.own("str"):
        return f"{one.name} has no STR left to cast with"
    return ""


def cast_forbidden(one: Fighter, order: Order) -> str:
    if len(order.casts) > (1 if one.sheet.bard else 2):
        return f"One action holds only {'one song' if one.sheet.bard else 'two spells'}"
    unknown = [cast.spell for cast in order.casts if not named(one.sheet.spells, cast.spell)]
    return cannot_cast(one) or (f"{one.name} does not know {unknown[0]}" if unknown else "")


def drain_of(spell: Spell, die: int) -> int:
    return max(1, die - spell.level) if spell.drain is None else spell.drain


def drain_distribution(spell: Spell) -> Distribution:
    return CAST_DIE.pool.distribution().mapped(lambda die: drain_of(spell, die))


def resistance(target: Fighter, level: int, die: int) -> Roll | None:
    """None when a Dalthwin needs no successes at all."""
    number, need = (level, die - 2) if target.sheet.dalthwin else (level + 1, die)
    return target.dice("wp", "resistance", PLAIN, number, need=need) if need > 0 else None


def cast_spell(draft: TerrisiDraft, caster: Fighter, cast: Cast) -> None:
    fight, spell = draft.fight, named(caster.sheet.spells, cast.spell)
    assert spell is not None
    verb, targets = "sings" if caster.sheet.bard else "casts", map(fight.names, cast.targets)
    if not any(map(fight.is_at_hand, cast.targets)):
        how = f"has nobody left to cast {spell.name} on"
        draft.emit(SpellCast(who=caster.tag, how=how, targets=()))
        return
    how = f"{verb} {spell.name} on {listed(targets)}"
    draft.emit(SpellCast(who=caster.tag, spell=spell.name, how=how, targets=cast.targets))
    die = draft.roll(caster, CAST_DIE)
    drain = min(drain_of(spell, die), caster.own("str"))
    why = f"{die} less level {spell.level}, at least 1" if spell.drain is None else "fixed"
    draft.emit(Drained(who=caster.tag, amount=drain, left=caster.own("str") - drain, why=why))
    if caster.sheet.bard and fight.running:
        draft.emit(SongBegan(who=caster.tag, cast=cast, level=spell.level, die=die))
    else:
        _work(draft, caster, spell, cast, die)
    practise(draft, caster, "spell", spell.name)
    if not caster.own("str") and caster.status != "dead":
        become(draft, caster, "dying", "drained, and needs aid by the end of next round")


def finish_song(draft: TerrisiDraft, bard: Fighter) -> None:
    song = bard.song
    draft.emit(SongEnded(who=bard.tag))
    if song and (spell := named(bard.sheet.spells, song.cast.spell)):
        draft.emit(Acted(who=bard.tag, act="song", what=spell.name))
        _work(draft, bard, spell.replace(level=song.level), song.cast, song.die)


def _resists(draft: TerrisiDraft, target: Fighter, spell: Spell, die: int) -> bool:
    roll = resistance(target, spell.level, die)
    resisted = roll is None or roll.passes(use(draft, target, "wp", roll))
    if resisted:
        draft.emit(Resisted(who=target.tag, spell=spell.name, rolled=roll is not None))
    return resisted


def spell_blow(caster: Fighter, spell: Spell, target: Fighter) -> Blow:
    return Blow(target, caster, source=spell.name, spell=True)


def _work(draft: TerrisiDraft, caster: Fighter, spell: Spell, cast: Cast, die: int) -> None:
    targets = [draft.fight[tag] for tag in cast.targets if draft.fight.is_at_hand(tag)]
    affected = [target for target in targets if not _resists(draft, target, spell, die)]
    if not affected:
        return
    damage = draft.amount(caster, "damage", spell.damage or 0)
    healing = draft.amount(caster, "healing", spell.heal or 0)
    for target in affected:
        if spell.damage:
            land(draft, spell_blow(caster, spell, target), damage)
        if spell.heal:
            heal_wounds(draft, target, healing)
        if spell.condition:
            grant(draft, target, spell.condition, has_acted(draft.fight, target))
        if spell.note or not (spell.damage or spell.heal or spell.condition):
            draft.remark(target, f"{target.name} is affected. {spell.note}".rstrip(), depth=1)


def give_aid(draft: TerrisiDraft, helper: Fighter, patient: Fighter) -> None:
    if patient.status != "dying":
        draft.emit(Acted(who=helper.tag, act="visit", other=patient.tag))
        return
    draft.emit(Acted(who=helper.tag, act="aid", other=patient.tag))
    if not patient.own("str"):
        back = patient.sheet.strength - 1 - patient.sheet.drain
        draft.emit(Drained(who=patient.tag, amount=back, left=1))
    become(draft, patient, "unconscious", "saved, until they sleep")


def lose_the_dying(draft: TerrisiDraft) -> None:
    for one in draft.fight:
        if one.status == "dying" and one.status_round < draft.fight.round:
            become(draft, one, "dead", "no aid came")


def rest(draft: TerrisiDraft, one: Fighter) -> None:
    if one.status == "dying":
        become(draft, one, "dead", "no aid came")


def sleep(draft: TerrisiDraft, one: Fighter) -> None:
    rest(draft, one)
    if one.status == "dead":
        return
    if one.sheet.drain:
        draft.emit(Drained(who=one.tag, amount=-one.sheet.drain, left=one.sheet.strength))
    if one.sheet.hurt:
        heal_wounds(draft, one, 1)
    if one.status in ("unconscious", "frozen") and one.health > 0:
        become(draft, one, "fighting")
