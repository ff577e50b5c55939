"""Dalthwins trap the god power in runes."""

from fractions import Fraction

from affray_rules.commands.flow import between_fights
from affray_rules.commands.overrule import rewrite
from affray_rules.dice.pool import Pool, Roll
from affray_rules.errors import Refusal

from .checks import try_skill
from .counting import COMBAT
from .experience import use
from .fighter import Fighter, TerrisiDraft
from .outcomes import Acted
from .sheet import MOST_RUNES, Item, Rune

SKILL = "runecraft"
TRAP_TARGET, TRAP_NEEDS = 4, 5
RUINED_AT = 3
HOLDERS = {"weapon": "weapons", "armor": "armor", "other": "items"}


def belongings(one: Fighter) -> tuple[Item, ...]:
    return (*one.sheet.weapons, *one.sheet.armor, *one.sheet.items)


def _trap_rolls(crafter: Fighter, rune: Rune) -> tuple[Roll, Roll]:
    ours = crafter.dice("wp", "will", COMBAT, TRAP_TARGET, need=TRAP_NEEDS)
    return ours, Roll("rune's will", Pool(rune.wp, 6, COMBAT, TRAP_TARGET))


def trap_chance(crafter: Fighter, rune: Rune) -> Fraction:
    ours, theirs = _trap_rolls(crafter, rune)
    margin = ours.pool.distribution().only(ours.passes) - theirs.pool.distribution()
    return margin.chance(lambda lead: lead > 0)


def _forbidden(crafter: Fighter, rune: Rune, item: Item) -> str:
    if not crafter.sheet.dalthwin:
        return f"Only a Dalthwin can cut runes, and {crafter.name} is not one"
    if crafter.out_cold:
        return f"{crafter.name} is {crafter.status}, and cannot work"
    if rune.kind != item.KIND:
        return f"{rune.name} is a rune of kind {rune.kind}, and {item.name} is of kind {item.KIND}"
    if item.magic:
        return f"{item.name} is already enchanted, and takes no runes"
    if len(item.runes) >= MOST_RUNES:
        return f"No item holds more than {MOST_RUNES} runes"
    return ""


def _trapped(draft: TerrisiDraft, crafter: Fighter, rune: Rune) -> bool:
    ours, theirs = _trap_rolls(crafter, rune)
    result, resistance = use(draft, crafter, "wp", ours), draft.roll(None, theirs)
    return ours.passes(result) and result > resistance


def cut_rune(draft: TerrisiDraft, crafter: Fighter, rune: Rune, owner: Fighter, item: Item) -> None:
    if reason := _forbidden(crafter, rune, item):
        raise Refusal(f"{reason}.")
    between_fights(draft.fight, "for a day's runecraft")
    draft.emit(Acted(who=crafter.tag, act="rune", what=f"{rune.name}, for {item.name}"))
    failures = item.failed_runes + 1
    if try_skill(draft, crafter, SKILL) and _trapped(draft, crafter, rune):
        after, change = [item.replace(runes=(*item.runes, rune))], f"holds the {rune.name} rune"
    elif failures < RUINED_AT:
        after, change = [item.replace(failed_runes=failures)], f"failure {failures} of {RUINED_AT}"
    else:
        after, change = [], "ruined by a third failure"
    held = list(getattr(owner.sheet, HOLDERS[item.KIND]))
    place = held.index(item)
    held[place : place + 1] = after
    sheet = owner.sheet.replace(**{HOLDERS[item.KIND]: tuple(held)})
    if not after and item is owner.sheet.in_hand():
        sheet = sheet.replace(wielding=None)
    rewrite(draft, owner, sheet, f"{item.name}, {change}")
