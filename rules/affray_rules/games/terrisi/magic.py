"""Casting, drain and resistance; bards' songs; and casters who give their last."""

from affray_rules.dice.pool import Pool, Roll
from affray_rules.dice.spread import Spread
from affray_rules.engine.conditions import grant, has_acted
from affray_rules.engine.events.action import SpellCast
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.harm import become
from affray_rules.engine.model import named
from affray_rules.engine.table import Table
from affray_rules.text import listed

from .damage import Blow, heal_wounds, land
from .events import Drained, SongBegan, SongEnded
from .experience import practise, use
from .fighter import Fighter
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


def drain_spread(spell: Spell) -> Spread:
    return CAST_DIE.pool.spread().mapped(lambda die: drain_of(spell, die))


def resistance(target: Fighter, level: int, die: int) -> Roll | None:
    """None when a Dalthwin needs no successes at all."""
    number, need = (level, die - 2) if target.sheet.dalthwin else (level + 1, die)
    return target.dice("wp", "resistance", "plain", number, need=need) if need > 0 else None


def cast_spell(table: Table[Fighter], caster: Fighter, cast: Cast) -> None:
    fight, spell = table.fight, named(caster.sheet.spells, cast.spell)
    assert spell is not None
    verb, targets = "sings" if caster.sheet.bard else "casts", map(fight.names, cast.targets)
    if not any(map(fight.is_at_hand, cast.targets)):
        how = f"has nobody left to cast {spell.name} on"
        table.emit(SpellCast(who=caster.tag, how=how, targets=()))
        return
    how = f"{verb} {spell.name} on {listed(targets)}"
    table.emit(SpellCast(who=caster.tag, how=how, targets=cast.targets))
    die = table.roll(caster, CAST_DIE)
    drain = min(drain_of(spell, die), caster.own("str"))
    why = f"{die} less level {spell.level}, at least 1" if spell.drain is None else "fixed"
    table.emit(Drained(who=caster.tag, amount=drain, left=caster.own("str") - drain, why=why))
    if caster.sheet.bard and fight.running:
        table.emit(SongBegan(who=caster.tag, cast=cast, level=spell.level, die=die))
    else:
        _work(table, caster, spell, cast, die)
    practise(table, caster, "spell", spell.name)
    if not caster.own("str") and caster.status != "dead":
        become(table, caster, "dying", "drained, and needs aid by the end of next round")


def finish_song(table: Table[Fighter], bard: Fighter) -> None:
    song = bard.song
    table.emit(SongEnded(who=bard.tag))
    if song and (spell := named(bard.sheet.spells, song.cast.spell)):
        table.remark(bard, f"{bard.name}'s {spell.name} takes hold", "strong")
        _work(table, bard, spell.but(level=song.level), song.cast, song.die)


def _resists(table: Table[Fighter], target: Fighter, spell: Spell, die: int) -> bool:
    roll = resistance(target, spell.level, die)
    resisted = roll is None or roll.passes(use(table, target, "wp", roll))
    if resisted:
        table.remark(target, f"  {target.name} resists{'' if roll else ' with no roll'}")
    return resisted


def spell_blow(caster: Fighter, spell: Spell, target: Fighter) -> Blow:
    return Blow(target, caster, source=spell.name, spell=True)


def _work(table: Table[Fighter], caster: Fighter, spell: Spell, cast: Cast, die: int) -> None:
    targets = [table.fight[tag] for tag in cast.targets if table.fight.is_at_hand(tag)]
    affected = [target for target in targets if not _resists(table, target, spell, die)]
    if not affected:
        return
    damage = table.amount(caster, "damage", spell.damage or 0)
    healing = table.amount(caster, "healing", spell.heal or 0)
    for target in affected:
        if spell.damage:
            land(table, spell_blow(caster, spell, target), damage)
        if spell.heal:
            heal_wounds(table, target, healing)
        if spell.condition:
            grant(table, target, spell.condition, has_acted(table.fight, target))
        if spell.note or not (spell.damage or spell.heal or spell.condition):
            table.remark(target, f"  {target.name} is affected. {spell.note}".rstrip())


def give_aid(table: Table[Fighter], helper: Fighter, patient: Fighter) -> None:
    if patient.status != "dying":
        table.remark(helper, f"{helper.name} goes to {patient.name}, who is not dying", "strong")
        return
    table.remark(helper, f"{helper.name} tends {patient.name}", "strong")
    if not patient.own("str"):
        back = patient.sheet.strength - 1 - patient.sheet.drain
        table.emit(Drained(who=patient.tag, amount=back, left=1))
    become(table, patient, "unconscious", "saved, until they sleep")


def lose_the_dying(table: Table[Fighter]) -> None:
    for one in table.fight:
        if one.status == "dying" and one.status_round < table.fight.round:
            become(table, one, "dead", "no aid came")


def rest(table: Table[Fighter], one: Fighter) -> None:
    if one.status == "dying":
        become(table, one, "dead", "no aid came")


def sleep(table: Table[Fighter], one: Fighter) -> None:
    rest(table, one)
    if one.status == "dead":
        return
    if one.sheet.drain:
        table.emit(Drained(who=one.tag, amount=-one.sheet.drain, left=one.sheet.strength))
    if one.sheet.hurt:
        heal_wounds(table, one, 1)
    if one.status in ("unconscious", "frozen") and one.health > 0:
        become(table, one, "fighting")
