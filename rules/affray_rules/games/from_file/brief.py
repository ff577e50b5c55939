"""A creature's actions in a few words each, for a pane that is too short for their whole sheet."""

from collections import Counter
from itertools import groupby

from affray_rules.dice.expression import parse_dice
from affray_rules.errors import Refusal
from affray_rules.text import Line, dim, format_gear, line, strong

from .abilities.costs import slots_on
from .abilities.use import as_used_by
from .bonuses import as_it_stands
from .creature import Creature
from .schema.abilities import Attack, Spell


def format_actions(one: Creature) -> list[list[Line]]:
    """Return paragraphs of their multiattack, their attacks, and their spells by level."""
    sheet = one.sheet
    swings = Counter(sheet.multiattack).items()
    routine = ", ".join(name if count == 1 else f"{count} {name}" for name, count in swings)
    multiattack = line(dim("Multiattack "), routine) if routine else ()
    attacks = [_format_attack(one, attack) for attack in sheet.attacks]
    return [[multiattack], attacks, *_format_spells(one)]


def _without_types(damage: object) -> str:
    try:
        return str(parse_dice(str(damage)))
    except Refusal:  # It is a formula, of the damage that has been dealt.
        return str(damage)


def _format_attack(one: Creature, attack: Attack) -> Line:
    """Return an attack's name, its roll or its save, its dice, and any conditions that it gives."""
    ready = as_it_stands(one, as_used_by(one, attack))
    words = [ready.describe_gate()]
    if ready.damage is not None:
        words.append(_without_types(ready.damage) + ("½" if ready.half else ""))
    if ready.heal:
        words.append(f"heals {ready.heal}")
    words += dict.fromkeys(part.condition for part in ready.parts() if part.condition)
    if not one.sheet.can_make(attack):
        words.append("spent")
    is_a_reaction = ready.takes == "reaction" and not any(words)
    return format_gear(attack.name, "reaction" if is_a_reaction else " ".join(filter(None, words)))


def _level_of(spell: Spell) -> int:
    return 0 if spell.at_will else spell.level


def _format_spells(one: Creature) -> list[list[Line]]:
    """Return their DC and bonus, then a paragraph for each level: its slots and its spells."""
    sheet = one.sheet
    if not sheet.list_of_spells:
        return []
    slots = slots_on(sheet)
    spells = sorted(
        sheet.list_of_spells, key=lambda spell: (-_level_of(spell), not spell.has_effects)
    )
    names = {level: [spell.name for spell in some] for level, some in groupby(spells, _level_of)}
    figures = f"DC {one.figures()['spell_dc']}, {sheet.bonus_of_spells:+} to hit"
    paragraphs = [[line(dim("Spells "), figures)]]
    for level in sorted({*names, *slots}, reverse=True):
        heading = line(dim(f"L{level} " if level else "At will "))
        if level in slots:
            heading = line(heading, strong(str(slots[level].left)), dim(f"/{slots[level].uses} "))
        paragraphs.append([line(heading, ", ".join(names.get(level, ())))])
    return paragraphs
