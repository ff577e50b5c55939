"""What a player's page shows of their character at a glance."""

from affray_rules.engine.panes import Card, Figure, stat_on_a_card, supply_on_a_card

from . import checks
from .abilities.costs import slots_on
from .abilities.reactions import REACTION
from .counters import stat_left
from .creature import Creature, FileFight
from .printing import describe_ability, describe_their_spell
from .schema.game_models import defensive_stats, own_stats
from .schema.influence import FULL_HEALTH
from .schema.sheet import short_name


def card_of(fight: FileFight, one: Creature) -> Card:
    """Return their defences, any stat that is not as usual, their slots and uses, and attacks."""
    attacks = [describe_ability(one, attack) for attack in one.sheet.attacks]
    cantrips = (spell for spell in one.sheet.list_of_spells if spell.damage and not spell.level)
    attacks[1:1] = [describe_their_spell(one, spell) for spell in cantrips]
    has_reacted = REACTION in one.spent and one.standing and fight.running
    return Card(
        health_label="HP",
        figures=_list_figures(one),
        supplies=_list_supplies(one),
        actions=[figure._replace(about="") for figure in attacks],
        remarks=["reaction spent"] if has_reacted else [],
        beside_health=_list_what_goes_with_health(one),
        turn_lost_to=one.why_turn_is_lost,
    )


def _stats_that_wear(one: Creature) -> list[str]:
    """Return the stats that play lowers, and that no condition adds to just now."""
    stats = (name for name in own_stats(one.rules) if name in one.sheet.SPENT)
    return [name for name in stats if getattr(one.sheet, name) and not one.modifier(name)]


def _list_figures(one: Creature) -> list[Figure]:
    sheet = one.sheet
    unusual = [name for name in own_stats(one.rules) if one.stat(name) != getattr(sheet, name)]
    figures = [
        stat_on_a_card(short_name(name), one.stat(name), getattr(sheet, name))
        for name in dict.fromkeys([*defensive_stats(one.rules), *unusual])
        if name not in _stats_that_wear(one)
    ]
    if any(spell.save for spell in sheet.list_of_spells):
        figures.append(Figure("Spell DC", str(one.figures()["spell_dc"])))
    return figures


def _list_supplies(one: Creature) -> list[Figure]:
    slots = slots_on(one.sheet)
    supplies = [
        supply_on_a_card(short_name(name), stat_left(one, name), getattr(one.sheet, name))
        for name in _stats_that_wear(one)
    ]
    supplies += [
        supply_on_a_card(f"L{level} slots", counter.left, counter.uses)
        for level, counter in sorted(slots.items())
    ]
    others = (counter for counter in one.sheet.counters if counter not in slots.values())
    return supplies + [supply_on_a_card(each.name, each.left, each.uses) for each in others]


def _list_what_goes_with_health(one: Creature) -> list[str]:
    """Return any temporary HP, any tally such as that of death saves, and any cap on their HP."""
    remarks = [f"+{one.sheet.temp_hp} temp HP"] if one.sheet.temp_hp else []
    for check in one.rules.check:
        passes, failures = checks.tally_of(one, check)
        is_due = one.status == "dying" and "dying" in check.when and checks.applies_to(one, check)
        if max(check.failures, check.successes) > 1 and (passes or failures or is_due):
            remarks.append(f"{checks.title_of(check)}s: {passes} passed, {failures} failed")
    if (drained := one.modifier(FULL_HEALTH)) < 0:
        remarks.append(f"at most {one.sheet.health_max + drained} HP")
    return remarks
