"""Making attacks: the roll to hit or the targets' saves, and then the damage and its effects."""

from collections.abc import Sequence
from typing import NamedTuple

from affray_rules.dice.expression import Expression, parse_dice
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum, dice_alone
from affray_rules.engine.events.action import Attacked, Missed
from affray_rules.errors import Refusal
from affray_rules.text import listed

from .checks import give_condition
from .counters import check_enough, spend
from .creature import Creature, FileDraft
from .damage import DamageSource, dice_by_type, roll_damage, strike
from .events import Aimed
from .saving_throws import deal_damage_after_save, make_save
from .schema.abilities import Attack
from .schema.formula import with_edge
from .schema.game_file import AttackRule
from .trial import Outcome, Trial

EDGES = {"advantage": 1, "disadvantage": -1, "flat": 0}
FOR_ANOTHER_TARGET = "left, for another target"
"""How the log ends its note of a multiattack that was cut short."""


class Manner(NamedTuple):
    """What the GM says about how one attack is made."""

    edge: str = ""  # One of `EDGES`, which overrules what conditions give.
    magic: bool = False


def edge_of(one: Creature, target: Creature, manner: Manner) -> tuple[int, str]:
    """Return 1 for advantage, -1 for disadvantage or 0 for neither, and the reasons in words.

    Advantage and disadvantage cancel, however many causes each has.
    """
    if manner.edge:
        return EDGES[manner.edge], manner.edge
    causes = [(rule.attacks, name) for name, rule in one.condition_rules() if rule.attacks]
    causes += [
        (rule.attacked, f"{target.name} is {name}")
        for name, rule in target.condition_rules()
        if rule.attacked
    ]
    distinct_edges = {EDGES[kind] for kind, _ in causes}
    return sum(distinct_edges), ", ".join(f"{kind}: {why}" for kind, why in causes)


def attack_trial(one: Creature, attack: Attack, target: Creature, manner: Manner) -> Trial | None:
    """Return the roll to hit, or None in a game whose blows always land."""
    rule = one.rules.attack
    if not rule.roll:
        return None
    bonus = attack.bonus
    if "attack" not in one.rules.stats:  # A stat of that name already has the modifier in it.
        bonus += one.modifier("attack")
    roll = one.work_out(rule.roll, target, bonus=bonus)
    need = one.work_out(rule.need, target, bonus=bonus)
    edge, _ = edge_of(one, target, manner)
    if edge:
        rolled_twice = with_edge(roll, -edge if rule.low else edge)
        if rolled_twice == roll:
            raise Refusal(f"{roll} has no single die to roll twice. Say flat, or use a modifier.")
        roll = rolled_twice
    return Trial(roll, need, rule.low)


def judge_hit(rule: AttackRule, outcome: Outcome) -> tuple[bool, bool]:
    """Say whether an attack roll hits, and whether it is a critical hit."""
    hits = rule.is_as_good(outcome.natural, rule.always_hits) or (
        outcome.margin >= 0 and not rule.is_as_bad(outcome.natural, rule.always_misses)
    )
    return hits, hits and rule.is_as_good(outcome.natural, rule.critical)


def damage_of(
    one: Creature, attack: Attack, target: Creature, margin: int = 0
) -> Expression | None:
    """Return an attack's damage dice, or None if it deals no damage.

    A hit adds what the game and their conditions give it. An attack with a save adds nothing.
    """
    if attack.damage is None:
        return None
    dice = parse_dice(str(attack.damage))
    if attack.save:
        return dice
    if formula := one.rules.attack.adds:
        dice = dice.plus(one.work_out(formula, target, margin=max(0, margin)))
    if modifier := one.modifier("damage"):
        dice = dice.plus(modifier)
    return dice


def dice_of_a_hit(damage: Expression, critical_damage: str) -> dict[str, Sum]:
    """Return the dice that a hit rolls for each type of damage.

    `critical_damage` is the game's rule for a critical hit, or is empty for an ordinary hit.
    """
    if not critical_damage:
        return dice_by_type(damage)
    if critical_damage == "double":
        return {kind: dice.combined("*", Sum((), 2)) for kind, dice in dice_by_type(damage).items()}
    if critical_damage == "highest":
        return dice_by_type(damage.changed(_highest_result))
    return dice_by_type(damage.changed(_twice_the_dice))


def _twice_the_dice(pool: Pool) -> Sum:
    return dice_alone(pool._replace(dice=2 * pool.dice, keep=2 * pool.keep))


def _highest_result(pool: Pool) -> Sum:
    _, highest = pool._replace(explodes=False).bounds()
    return Sum((), highest)


def make_attack(
    draft: FileDraft, one: Creature, attack: Attack, targets: Sequence[Creature], manner: Manner
) -> None:
    """Make one attack at each of these targets, and pay its cost, if it has one, just once."""
    if counter := one.sheet.counter_of(attack):
        check_enough(one, counter, attack.cost)
    aimed_at = one.standing_order.target if one.standing_order else ""
    if targets[0].side != one.side and aimed_at != targets[0].tag:
        draft.emit(Aimed(who=one.tag, target=targets[0].tag))
    if attack.save:
        _force_saves(draft, one, attack, targets, manner)
    else:
        for target in targets:
            _roll_attack(draft, one, attack, target, manner)
    if counter := one.sheet.counter_of(attack):
        spend(draft, one, counter, attack.cost)


def _roll_attack(
    draft: FileDraft, one: Creature, attack: Attack, target: Creature, manner: Manner
) -> None:
    """Roll to hit one target, if the game has such a roll, and apply the hit or the miss."""
    rule = one.rules.attack
    trial = attack_trial(one, attack, target, manner)
    how = f"attacks {target.name} with {attack.name}"
    if trial:
        _, why_edge = edge_of(one, target, manner)
        if why_edge:
            how += f" ({why_edge})"
    draft.emit(Attacked(who=one.tag, target=target.tag, verb="attack", how=how))

    margin = 0
    is_critical = False
    if trial:
        outcome = trial.throw(draft, one, attack.name, target)
        margin = outcome.margin
        hits, is_critical = judge_hit(rule, outcome)
        if not hits:
            why = f": a natural {outcome.natural}" if margin >= 0 else ""
            draft.emit(Missed(who=one.tag, target=target.tag, why=f"{one.name} misses{why}"))
            return

    amounts = {"": 0}
    if damage := damage_of(one, attack, target, margin):
        dice = dice_of_a_hit(damage, rule.critical_damage if is_critical else "")
        amounts = dict(roll_damage(draft, one, dice))
        first_type = next(iter(amounts))
        amounts[first_type] = max(amounts[first_type], rule.least_damage)
    is_magic = attack.magic or manner.magic
    strike(draft, target, amounts, DamageSource(one, is_magic, is_critical, aimed=True))
    _apply_effects(draft, attack, target)


def _force_saves(
    draft: FileDraft, one: Creature, attack: Attack, targets: Sequence[Creature], manner: Manner
) -> None:
    """Roll an attack's damage once, and have each target save against it."""
    how = f"uses {attack.name} on {listed(target.name for target in targets)}"
    draft.emit(Attacked(who=one.tag, target=targets[0].tag, verb="use", how=how))
    damage = damage_of(one, attack, targets[0])
    amounts = roll_damage(draft, one, dice_by_type(damage)) if damage else {}
    source = DamageSource(one, magic=attack.magic or manner.magic)
    for target in targets:
        passed = make_save(draft, target, attack.save or "", attack.dc)
        deal_damage_after_save(draft, target, passed, amounts, attack.half, source)
        if not passed:
            _apply_effects(draft, attack, target)


def _apply_effects(draft: FileDraft, attack: Attack, target: Creature) -> None:
    """Give the condition of an attack that has landed, and put its note in the log."""
    if attack.condition and not target.gone:
        give_condition(draft, target, attack.condition)
    if attack.note and not target.gone:
        draft.remark(target, attack.note, "warn", depth=1)
