"""A turn: what happens as it begins, the attack, and its end. Also the lair's turn."""

from itertools import islice

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.census import census
from affray_rules.engine.events.time import ConditionEnded
from affray_rules.engine.fight import Turn
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.engine.model import named
from affray_rules.engine.orders import PASS
from affray_rules.engine.turns import end_turn, turn_order

from . import checks
from .attacks import Manner, make_attack
from .counters import counters_to_recharge, refill, roll_recharges
from .creature import Creature, FileDraft, FileFight, rules_of
from .damage import DamageSource, dice_by_type, heal, roll_damage, strike
from .events import LairActed, Marked, TurnOpened, UpkeepDone
from .schema.game_file import Check
from .tactics import Plan, available_moves, plan_for

LAIR = Turn("lair")


def lair_owners(fight: FileFight) -> list[Creature]:
    return [one for one in fight if one.sheet.lair and one.standing and not one.late]


def beats(fight: FileFight) -> list[Turn]:
    waiting = [one for one in turn_order(fight) if not (one.done or one.late or one.gone)]
    turns, rule = [Turn("turns", one.tag) for one in waiting], rules_of(fight).initiative
    if rule.lair and f"lair/{fight.round}" not in fight.marks and lair_owners(fight):
        sign = -1 if rule.lowest_first else 1
        before = (
            one.initiative is not None and sign * (one.initiative - rule.lair) >= 0
            for one in waiting
        )
        turns.insert(
            next((n for n, is_before in enumerate(before) if not is_before), len(turns)), LAIR
        )
    return turns


def is_due(fight: FileFight, turn: Turn) -> bool:
    if not turn.who:
        return turn == LAIR and turn in beats(fight)
    one = fight[turn.who]
    return not (one.done or one.late or one.gone)


def turn_start_checks(one: Creature) -> list[Check]:
    trigger = "dying" if one.status == "dying" else "turn start" if one.standing else ""
    return checks.called_for(one, trigger)


def lingering_conditions(one: Creature) -> list[str]:
    """Their conditions that hurt or heal on each turn."""
    return [name for name, rule in one.condition_rules() if rule.damage or rule.heals]


def open_turn(draft: FileDraft, one: Creature) -> None:
    """What needs dice waits for a beat of its own, so that the GM sees it coming."""
    refill(draft, one, "turn start")
    upkeep = bool(counters_to_recharge(one) or lingering_conditions(one) or turn_start_checks(one))
    if upkeep or one.attacks_made or one.has_upkeep:
        draft.emit(TurnOpened(who=one.tag, upkeep=upkeep))


def _play_upkeep(draft: FileDraft, one: Creature) -> None:
    draft.emit(UpkeepDone(who=one.tag))
    due, status = turn_start_checks(one), one.status
    for name, rule in list(one.condition_rules()):
        if rule.damage and not one.gone:
            draft.remark(one, f"{one.name} is {name}")
            amounts = roll_damage(draft, None, dice_by_type(parse_dice(rule.damage)))
            strike(draft, one, amounts, DamageSource(magic=True, meets_armor=False))
        if rule.heals and one.sheet.hurt and not one.gone:
            heal(draft, one, draft.amount(None, name, rule.heals))
    for check in due:
        if one.status == status:
            checks.roll(draft, check, [one])
    if one.standing:
        roll_recharges(draft, one)


def coming_attack(fight: FileFight, one: Creature) -> Plan | None:
    """None for someone who has attacked on this turn, means not to, or cannot."""
    has_acted = one.attacks_made and one.began
    is_idle = has_acted or one.order == PASS or not one.sheet.attacks or one.why_turn_is_lost
    return None if is_idle else plan_for(fight, one)


def carry_out(draft: FileDraft, one: Creature, plan: Plan) -> None:
    """If the target falls, what is left of a multiattack goes to the next foe."""
    targets = plan.targets
    for attack in plan.move.attacks:
        if not targets[0].standing:
            targets = list(islice(census(draft.fight).foes_of(one), 1))
        if not targets or not one.sheet.can_make(attack):
            break
        make_attack(draft, one, attack, targets, Manner())


def finish_turn(draft: FileDraft, one: Creature) -> None:
    if one.has_upkeep:
        _play_upkeep(draft, one)
    if one.standing:
        checks.roll_triggered(draft, one, "turn end")
    end_turn(draft, one)


def play(draft: FileDraft, turn: Turn) -> None:
    fight = draft.fight
    if turn == LAIR:
        draft.emit(Marked(marks=(f"lair/{fight.round}",)))
        for owner in lair_owners(fight):
            draft.emit(LairActed(who=owner.tag))
        return
    one = fight[turn.who]
    if one.has_upkeep:
        _play_upkeep(draft, one)
        if not one.why_turn_is_lost:
            return
    if plan := coming_attack(fight, one):
        carry_out(draft, one, plan)
    elif one.standing and one.why_turn_is_lost and one.rules.has_attacks:
        draft.remark(
            one, f"{one.name} is {one.why_turn_is_lost}, and loses the turn", "warn", depth=1
        )
    elif (
        one.standing and one.sheet.attacks and not (one.attacks_made or available_moves(one.sheet))
    ):
        draft.remark(one, f"{one.name} has nothing left to attack with", "warn", depth=1)
    finish_turn(draft, one)


@cached_until_lineup_changes
def _with_off_turn_counters(fight: FileFight) -> list[Creature]:
    return [one for one in fight if any(counter.off_turn for counter in one.sheet.counters)]


def with_off_turn_uses(fight: FileFight) -> list[Creature]:
    """Those who could act after the present turn."""
    return [
        one
        for one in _with_off_turn_counters(fight)
        if any(c.off_turn and c.left for c in one.sheet.counters)
        and one is not fight.active
        and not (one.why_turn_is_lost or one.late)
    ]


def end_unsustained_conditions(draft: FileDraft) -> None:
    fight = draft.fight
    if not (sustaining := rules_of(fight).sustaining_condition):
        return
    with_conditions = census(fight).with_conditions()
    for one in with_conditions:
        if (had := named(one.conditions, sustaining)) and (one.gone or one.why_turn_is_lost):
            draft.emit(ConditionEnded(who=one.tag, name=had.name))
    for one in with_conditions:
        for condition in one.conditions:
            if condition.held_by and not fight[condition.held_by].has(sustaining):
                draft.emit(ConditionEnded(who=one.tag, name=condition.name))
