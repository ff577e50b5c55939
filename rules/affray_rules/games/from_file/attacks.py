"""Making attacks."""

from collections.abc import Sequence
from typing import NamedTuple

from affray_rules.dice.expression import Expression, Part, parse_dice
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum, dice_alone
from affray_rules.engine.events.action import Attacked, Missed
from affray_rules.errors import Refusal
from affray_rules.text import listed

from .checks import afflict
from .counters import check_enough, spend
from .creature import Creature, FileDraft
from .damage import DamageSource, dice_by_type, roll_damage, strike
from .events import Aimed
from .saving_throws import deal_damage_after_save, make_save
from .schema.game_file import AttackRule
from .schema.sheet import Attack
from .trial import Outcome, Trial

EDGES = {"advantage": 1, "disadvantage": -1, "flat": 0}


class Manner(NamedTuple):
    """What the GM says of one attack."""

    edge: str = ""  # One of `EDGES`, which overrules what conditions give.
    magic: bool = False


def edge_of(one: Creature, target: Creature, manner: Manner) -> tuple[int, str]:
    """Advantage (1) or disadvantage (-1), and why. With both, there is neither."""
    if manner.edge:
        return EDGES[manner.edge], manner.edge
    causes = [(rule.attacks, name) for name, rule in one.condition_rules() if rule.attacks]
    causes += [
        (rule.attacked, f"{target.name} is {name}")
        for name, rule in target.condition_rules()
        if rule.attacked
    ]
    edge = sum({EDGES[kind] for kind, _ in causes})
    return edge, ", ".join(f"{kind}: {why}" for kind, why in causes)


def with_edge(roll: Sum, edge: int) -> Sum:
    """With its first single die rolled twice, if it has one."""
    return Expression((Part(roll),)).with_edge(edge, lambda pool: True).whole


def attack_trial(one: Creature, attack: Attack, target: Creature, manner: Manner) -> Trial | None:
    """None in a game whose blows always land."""
    rule = one.rules.attack
    if not rule.roll:
        return None
    # Where `attack` is a stat, it already has the modifier in it.
    bonus = attack.bonus + (0 if "attack" in one.rules.stats else one.modifier("attack"))
    roll, need = (one.work_out(each, target, bonus=bonus) for each in (rule.roll, rule.need))
    if edge := edge_of(one, target, manner)[0]:
        twice = with_edge(roll, -edge if rule.low else edge)
        if twice == roll:
            raise Refusal(f"{roll} has no single die to roll twice. Say flat, or use a modifier.")
        roll = twice
    return Trial(roll, need, rule.low)


def verdict(rule: AttackRule, trial: Trial, outcome: Outcome) -> tuple[bool, bool]:
    """Whether it hits, and whether critically."""
    hits = trial.is_as_good(outcome.natural, rule.always_hits) or (
        outcome.margin >= 0 and not trial.is_as_bad(outcome.natural, rule.always_misses)
    )
    return hits, hits and trial.is_as_good(outcome.natural, rule.critical)


def damage_of(
    one: Creature, attack: Attack, target: Creature, margin: int = 0
) -> Expression | None:
    if attack.damage is None:
        return None
    dice, adds = parse_dice(str(attack.damage)), one.rules.attack.adds
    if attack.save:
        return dice
    if adds:
        dice = dice.plus(one.work_out(adds, target, margin=max(0, margin)))
    return dice.plus(more) if (more := one.modifier("damage")) else dice


def dice_of_a_hit(damage: Expression, critical: str) -> dict[str, Sum]:
    """By type. `critical` is what a critical hit does, if this is one."""

    def doubled(pool: Pool) -> Sum:
        return dice_alone(pool._replace(dice=2 * pool.dice, keep=2 * pool.keep))

    def highest(pool: Pool) -> Sum:
        return Sum((), pool._replace(explodes=False).bounds()[1])

    if critical == "double":
        return {kind: dice.combined("*", Sum((), 2)) for kind, dice in dice_by_type(damage).items()}
    return dice_by_type(
        damage.changed(highest if critical == "highest" else doubled) if critical else damage
    )


def _land(draft: FileDraft, attack: Attack, target: Creature) -> None:
    if attack.condition and not target.gone:
        afflict(draft, target, attack.condition)
    if attack.note and not target.gone:
        draft.remark(target, attack.note, "warn", depth=1)


def _swing(
    draft: FileDraft, one: Creature, attack: Attack, target: Creature, manner: Manner
) -> None:
    rule, trial = one.rules.attack, attack_trial(one, attack, target, manner)
    why = edge_of(one, target, manner)[1] if trial else ""
    how = f"attacks {target.name} with {attack.name}{why and f' ({why})'}"
    draft.emit(Attacked(who=one.tag, target=target.tag, verb="attack", how=how))
    outcome = trial.throw(draft, one, attack.name, target) if trial else Outcome(0, 0)
    hits, critical = verdict(rule, trial, outcome) if trial else (True, False)
    if not hits:
        why = f": a natural {outcome.natural}" if outcome.margin >= 0 else ""
        draft.emit(Missed(who=one.tag, target=target.tag, why=f"{one.name} misses{why}"))
        return
    amounts = {"": 0}
    if damage := damage_of(one, attack, target, outcome.margin):
        amounts = dict(
            roll_damage(draft, one, dice_of_a_hit(damage, rule.critical_damage * critical))
        )
        first = next(iter(amounts))
        amounts[first] = max(amounts[first], rule.least_damage)
    strike(
        draft,
        target,
        amounts,
        DamageSource(one, attack.magic or manner.magic, critical, aimed=True),
    )
    _land(draft, attack, target)


def _force_saves(
    draft: FileDraft,
    one: Creature,
    attack: Attack,
    targets: Sequence[Creature],
    manner: Manner,
) -> None:
    how = f"uses {attack.name} on {listed(target.name for target in targets)}"
    draft.emit(Attacked(who=one.tag, target=targets[0].tag, verb="use", how=how))
    damage = damage_of(one, attack, targets[0])
    amounts = roll_damage(draft, one, dice_by_type(damage)) if damage else {}
    for target in targets:
        passed = make_save(draft, target, attack.save or "", attack.dc)
        deal_damage_after_save(
            draft,
            target,
            passed,
            amounts,
            attack.half,
            DamageSource(one, attack.magic or manner.magic),
        )
        if not passed:
            _land(draft, attack, target)


def make_attack(
    draft: FileDraft,
    one: Creature,
    attack: Attack,
    targets: Sequence[Creature],
    manner: Manner,
) -> None:
    """One attack, at each of these, for one use of any counter."""
    if counter := one.sheet.counter_of(attack):
        check_enough(one, counter, attack.cost)
    aim = one.standing_order.target if one.standing_order else ""
    if targets[0].side != one.side and aim != targets[0].tag:
        draft.emit(Aimed(who=one.tag, target=targets[0].tag))
    if attack.save:
        _force_saves(draft, one, attack, targets, manner)
    else:
        for target in targets:
            _swing(draft, one, attack, target, manner)
    if counter := one.sheet.counter_of(attack):
        spend(draft, one, counter, attack.cost)
