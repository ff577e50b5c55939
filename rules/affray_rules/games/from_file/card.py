"""What a player's page shows of their character at a glance."""

from collections import Counter

from affray_rules.engine.panes import Card, Figure, stat_on_a_card, supply_on_a_card
from affray_rules.text import listed

from . import checks
from .abilities.costs import slots_on
from .abilities.reactions import REACTION
from .bonuses import summary_as_it_stands
from .counters import stat_left
from .creature import Creature, FileFight
from .printing import describe_their_spell
from .rounds import turn_start_checks
from .schema.formula import names_in
from .schema.game_file import Check
from .schema.game_models import defensive_stats, own_stats
from .schema.influence import FULL_HEALTH
from .schema.sheet import short_name


def card_of(fight: FileFight, one: Creature) -> Card:
    """Return their defences, any stat that is not as usual, their slots and uses, and attacks."""
    due = turn_start_checks(one) if one.status == "dying" else []
    has_reacted = REACTION in one.spent and one.standing and fight.running
    return Card(
        health_label="HP",
        figures=_list_figures(one),
        supplies=_list_supplies(one),
        actions=_list_actions(one),
        remarks=_list_edges(one) + (["reaction spent"] if has_reacted else []),
        beside_health=_list_what_goes_with_health(one, due),
        turn_lost_to=one.why_turn_is_lost,
        roll_due=checks.title_of(due[0]) if due and one.has_upkeep else "",
    )


def _list_edges(one: Creature) -> list[str]:
    """Say which of their conditions give their attacks or saves advantage or disadvantage."""
    remarks = []
    for name, influence in one.bearing.influences:
        if not one.has(name):
            continue
        edges = [f"{influence.attacks} to hit"] if influence.attacks else []
        on_saves = {
            "advantage": influence.save_advantage,
            "disadvantage": influence.save_disadvantage,
        }
        for edge, saves in on_saves.items():
            if kinds := [short_name(each) if each in one.rules.stats else each for each in saves]:
                edges.append(f"{edge} on {listed(kinds, most=len(kinds))} saves")
        if edges:
            remarks.append(f"{', '.join(edges)} ({name})")
    return remarks


def _list_actions(one: Creature) -> list[Figure]:
    """Return the attacks and cantrips that have figures to roll. The sheet has the rest."""
    swings = Counter(one.sheet.multiattack)
    actions = []
    for attack in one.sheet.attacks:
        if not (attack.rolls_to_hit or attack.save or attack.damage or attack.heal):
            continue
        times = f" ×{swings[attack.name]}" if swings[attack.name] > 1 else ""
        actions.append(Figure(attack.name + times, summary_as_it_stands(one, attack)))
    cantrips = (spell for spell in one.sheet.list_of_spells if spell.damage and not spell.level)
    actions[1:1] = [Figure(each.name, describe_their_spell(one, each).value) for each in cantrips]
    return actions


def _stats_that_wear(one: Creature) -> list[str]:
    """Return the stats that play lowers, and that no condition adds to just now."""
    stats = (name for name in own_stats(one.rules) if name in one.sheet.SPENT)
    return [name for name in stats if getattr(one.sheet, name) and not one.modifier(name)]


def _list_figures(one: Creature) -> list[Figure]:
    sheet = one.sheet
    unusual = [name for name in own_stats(one.rules) if one.stat(name) != getattr(sheet, name)]
    needs = names_in(one.rules.save.need) if one.rules.save else ()
    to_save = [name for name in needs if name in own_stats(one.rules)]
    supplies = _stats_that_wear(one)
    figures = [
        stat_on_a_card(short_name(name), one.stat(name), getattr(sheet, name))
        for name in dict.fromkeys([*defensive_stats(one.rules), *to_save, *unusual])
        if name not in supplies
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


def _list_what_goes_with_health(one: Creature, due: list[Check]) -> list[str]:
    """Return any temporary HP, any tally such as that of death saves, and any cap on their HP.

    The tally of a check that is `due` is given even while it is empty.
    """
    remarks = [f"+{one.sheet.temp_hp} temp HP"] if one.sheet.temp_hp else []
    for check in one.rules.check:
        passes, failures = checks.tally_of(one, check)
        if max(check.failures, check.successes) > 1 and (passes or failures or check in due):
            remarks.append(f"{checks.title_of(check)}s: {passes} passed, {failures} failed")
    if (drained := one.modifier(FULL_HEALTH)) < 0:
        remarks.append(f"at most {one.sheet.health_max + drained} HP")
    return remarks
