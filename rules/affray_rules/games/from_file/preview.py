"""What Space will do, and its odds."""

from collections.abc import Sequence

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
from .schema.sheet import Attack
from .tactics import available_moves


def _changes_midway(attacks: Sequence[Attack], target: Creature) -> bool:
    """Whether one blow can change the odds of a later one, which are those of the opening state."""
    rules, earlier = target.rules, attacks[:-1]
    given = [attack.condition for attack in earlier]
    if any(attack.damage for attack in earlier):
        due = checks.called_for(target, "damaged", "half health", "spilled")
        if (rules.wearing_stat and stat_left(target, rules.wearing_stat)) or any(
            check.loses for check in due
        ):
            return True
        given += [fate for check in due for fate in (check.fail, check.success)]
    new = (rules.condition.get(folded(name)) for name in given if name and not target.has(name))
    return any(rule and (rule.attacked or rule.modifiers or rule.fails_saves) for rule in new)


def _cells(
    one: Creature, attacks: Sequence[Attack], target: Creature, manner: Manner
) -> tuple[str, str, str]:
    """The chance that each lands, the mean damage, and the chance that it all fells the target."""
    blows = odds_of_attacks(one, attacks, target, manner)
    damage, enough = damage_odds(blows), max(1, damage_to_fell(target))
    lands = "/".join(dict.fromkeys(percent(blow.lands) for blow in blows))
    mean, fells = f"{float(damage.mean()):.1f}", percent(damage.chance(lambda n: n >= enough))
    about = "about " * _changes_midway(attacks, target)
    return about + lands, about + mean, about + fells


def odds_against(
    one: Creature, attacks: Sequence[Attack], targets: Sequence[Creature], manner: Manner
) -> Line:
    def against(target: Creature) -> Line:
        lands, mean, fells = _cells(one, attacks, target, manner)
        verb = "fails the save" if attacks[0].save else "hits"
        if targets[1:]:
            return line(
                f"{target.name} ",
                dim(f"{verb} " if attacks[0].save else "is hit "),
                lands,
                dim(", takes "),
                mean,
            )
        why = "" if attacks[0].save else edge_of(one, target, manner)[1]
        figures = [
            line(dim(f"{verb} "), strong(lands)),
            line(dim("damage "), mean),
            line(dim("fells "), fells),
        ]
        return joined([*figures, warn(why)])

    return joined(map(against, targets[:3]))


def _upkeep(one: Creature) -> Preview:
    rolls = [(checks.title(c), checks.trial_of(one, c).chance()) for c in turn_start_checks(one)]
    rolls += [
        (f"recharge of {c.name}", recharge_roll(c).chance())
        for c in counters_to_recharge(one)
        if one.standing
    ]
    what = listed([*lingering_conditions(one), *(name for name, _ in rolls)]) or "their turn begins"
    odds = joined(line(dim(f"{name} "), strong(percent(chance))) for name, chance in rolls)
    return Preview(line(strong(one.name), f": {what}"), odds)


def _reminder(fight: FileFight) -> Line:
    return joined(
        warn(f"then {one.name} has {counter.left} {counter.name}")
        for one in with_off_turn_uses(fight)[:2]
        for counter in one.sheet.counters
        if counter.off_turn and counter.left
    )


def _why_no_attack(fight: FileFight, one: Creature) -> str:
    if one.why_turn_is_lost:
        return one.why_turn_is_lost * one.rules.has_attacks
    could_attack = (
        not (one.attacks_made and one.began) and one.order != PASS and available_moves(one.sheet)
    )
    has_a_foe = any(census(fight).foes_of(one))
    return "no attack of theirs can hurt a foe" * bool(could_attack and has_a_foe)


def preview(fight: FileFight) -> Preview:
    if fight.turn == LAIR:
        owners = listed(one.name for one in lair_owners(fight))
        return Preview(
            line("The lair of ", strong(owners), " has acted"), line(warn("The lair acts now"))
        )
    one = fight[fight.turn.who]
    if one.has_upkeep:
        return _upkeep(one)
    if not (plan := coming_attack(fight, one)):
        why = f" ({why})" if (why := _why_no_attack(fight, one)) else ""
        return Preview(line("End ", strong(one.name), f"'s turn{why}"), _reminder(fight))
    move, targets = plan
    rows: list[Row] = [
        (
            line((strong if other == move else dim)(other.name)),
            *map(line, _cells(one, other.attacks, targets[0], Manner())),
        )
        for other in available_moves(one.sheet)[:6]
    ]
    heading = [line(dim(word)) for word in (f"on {targets[0].name}", "lands", "damage", "fells")]
    how = ", ".join(attack.name for attack in move.attacks)
    return Preview(
        line(strong(one.name), f" attacks {listed(each.name for each in targets)}: {how}"),
        joined([odds_against(one, move.attacks, targets, Manner()), _reminder(fight)]),
        [heading, *rows] if rows[1:] else (),
        odds_first=True,
    )
