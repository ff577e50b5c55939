"""The preview of what Space will do, with its odds."""

from collections.abc import Sequence
from typing import NamedTuple

from affray_rules.engine.census import census
from affray_rules.engine.orders import PASS
from affray_rules.engine.panes import Preview, Row
from affray_rules.text import Line, dim, joined, line, listed, percent, strong, warn
from affray_rules.words import folded

from . import checks
from .attacks import Manner, edge_of
from .counters import counters_to_recharge, recharge_roll, stat_left
from .creature import Creature, FileFight
from .odds import damage_odds, damage_to_fell, odds_of_attacks
from .rounds import (
    LAIR,
    coming_attack,
    lair_owners,
    lingering_conditions,
    turn_start_checks,
    with_off_turn_uses,
)
from .schema.abilities import Attack
from .tactics import Plan, available_moves

MOST_TARGETS_SHOWN = 3
MOST_MOVES_SHOWN = 6
MOST_CREATURES_REMINDED_OF = 2


class OddsText(NamedTuple):
    """The odds of some attacks on one target, as they are shown."""

    lands: str  # The chance that each attack lands.
    damage: str  # The mean damage of them all.
    fells: str  # The chance that they fell the target.


def preview(fight: FileFight) -> Preview:
    """Return what the next press of Space will do."""
    if fight.turn == LAIR:
        owners = listed(one.name for one in lair_owners(fight))
        return Preview(
            line("The lair of ", strong(owners), " has acted"), line(warn("The lair acts now"))
        )
    one = fight[fight.turn.who]
    if one.has_upkeep:
        return _preview_upkeep(one)
    if plan := coming_attack(fight, one):
        return _preview_attack(fight, one, plan)
    why = _why_no_attack(fight, one)
    aside = f" ({why})" if why else ""
    return Preview(line("End ", strong(one.name), f"'s turn{aside}"), _off_turn_reminder(fight))


def _preview_upkeep(one: Creature) -> Preview:
    """Preview what is rolled as their turn begins."""
    chances = [
        (checks.title_of(check), checks.trial_of(one, check).chance())
        for check in turn_start_checks(one)
    ]
    if one.standing:
        for counter in counters_to_recharge(one):
            chances.append((f"recharge of {counter.name}", recharge_roll(counter).chance()))
    names = lingering_conditions(one) + [name for name, _ in chances]
    what = listed(names) or "their turn begins"
    odds = joined(line(dim(f"{name} "), strong(percent(chance))) for name, chance in chances)
    return Preview(line(strong(one.name), f": {what}"), odds)


def _preview_attack(fight: FileFight, one: Creature, plan: Plan) -> Preview:
    """Preview the planned attack, with a table of their moves if they have more than one."""
    move, targets = plan
    rows: list[Row] = []
    for option in available_moves(one.sheet)[:MOST_MOVES_SHOWN]:
        name = strong(option.name) if option == move else dim(option.name)
        odds = _format_odds(one, option.attacks, targets[0], Manner())
        rows.append((line(name), line(odds.lands), line(odds.damage), line(odds.fells)))
    heading = [line(dim(word)) for word in (f"on {targets[0].name}", "lands", "damage", "fells")]
    whom = listed(target.name for target in targets)
    how = ", ".join(attack.name for attack in move.attacks)
    return Preview(
        line(strong(one.name), f" attacks {whom}: {how}"),
        joined([odds_against(one, move.attacks, targets, Manner()), _off_turn_reminder(fight)]),
        [heading, *rows] if len(rows) > 1 else (),
        odds_first=True,
    )


def _why_no_attack(fight: FileFight, one: Creature) -> str:
    """Say why they will make no attack, or return an empty string if that needs no saying."""
    if one.why_turn_is_lost:
        return one.why_turn_is_lost if one.rules.has_attacks else ""
    has_attacked = one.attacks_made and one.began
    if has_attacked or one.order == PASS or not available_moves(one.sheet):
        return ""
    has_a_foe = any(census(fight).foes_of(one))
    return "no attack of theirs can hurt a foe" if has_a_foe else ""


def _off_turn_reminder(fight: FileFight) -> Line:
    """Remind the GM of who can act after this turn, as with a legendary action."""
    return joined(
        warn(f"then {one.name} has {counter.left} {counter.name}")
        for one in with_off_turn_uses(fight)[:MOST_CREATURES_REMINDED_OF]
        for counter in one.sheet.counters
        if counter.off_turn and counter.left
    )


def odds_against(
    one: Creature, attacks: Sequence[Attack], targets: Sequence[Creature], manner: Manner
) -> Line:
    """Return a line with the odds of these attacks: in full for one target, briefly for several."""
    has_a_save = bool(attacks[0].save)
    parts = []
    for target in targets[:MOST_TARGETS_SHOWN]:
        odds = _format_odds(one, attacks, target, manner)
        if len(targets) > 1:
            verb = dim("fails the save " if has_a_save else "is hit ")
            parts.append(line(f"{target.name} ", verb, odds.lands, dim(", takes "), odds.damage))
            continue
        parts += [
            line(dim("fails the save " if has_a_save else "hits "), strong(odds.lands)),
            line(dim("damage "), odds.damage),
            line(dim("fells "), odds.fells),
        ]
        if not has_a_save:
            _, why_edge = edge_of(one, target, manner)
            parts.append(line(warn(why_edge)))
    return joined(parts)


def _format_odds(
    one: Creature, attacks: Sequence[Attack], target: Creature, manner: Manner
) -> OddsText:
    attack_odds = odds_of_attacks(one, attacks, target, manner)
    damage = damage_odds(attack_odds)
    enough = max(1, damage_to_fell(target))
    lands = "/".join(dict.fromkeys(percent(odds.chance_to_land) for odds in attack_odds))
    mean = f"{float(damage.mean()):.1f}"
    fells = percent(damage.chance(lambda amount: amount >= enough))
    about = "about " if _can_change_midway(attacks, target) else ""
    return OddsText(about + lands, about + mean, about + fells)


def _can_change_midway(attacks: Sequence[Attack], target: Creature) -> bool:
    """Say whether one of these attacks can change the odds of a later one.

    If so the odds are only rough, since all are worked out for the target as they now stand.
    """
    rules = target.rules
    earlier = attacks[:-1]
    conditions = [attack.condition for attack in earlier]
    if any(attack.damage for attack in earlier):
        if rules.wearing_stat and stat_left(target, rules.wearing_stat):
            return True
        for check in checks.called_for(target, "damaged", "half health", "spilled"):
            if check.loses:
                return True
            conditions += [check.fail, check.success]
    for name in conditions:
        if name and not target.has(name):
            rule = rules.condition.get(folded(name))
            if rule and (rule.attacked or rule.modifiers or rule.fails_saves):
                return True
    return False
