"""Saving throws, and the damage that follows them."""

from fractions import Fraction

from affray_rules.words import quote

from .counters import spend
from .creature import Creature, FileDraft
from .damage import Amounts, DamageSource, strike
from .events import CheckDecided, Resisting
from .schema.counter import Counter
from .trial import Trial


def condition_that_fails(one: Creature, ability: str) -> str:
    """Return the condition that makes them fail this save unrolled, or an empty string."""
    return next((name for name, rule in one.condition_rules() if ability in rule.fails_saves), "")


def save_trial(one: Creature, ability: str, dc: int) -> Trial:
    """Return this save as they would roll it now."""
    rule = one.rules.save
    assert rule
    score = one.stat(ability) if rule.abilities else 0
    bonus = one.save_bonus(ability) if rule.abilities else 0
    roll = one.work_out(rule.roll, dc=dc, score=score, bonus=bonus)
    need = one.work_out(rule.need, dc=dc, score=score, bonus=bonus)
    return Trial(roll, need, rule.low)


def save_chance(one: Creature, ability: str, dc: int) -> Fraction:
    """Return their chance of passing this save."""
    return (
        Fraction() if condition_that_fails(one, ability) else save_trial(one, ability, dc).chance()
    )


def _resisting_counter(one: Creature) -> Counter | None:
    """Return a counter of theirs that can still turn a failed save into a pass, if any."""
    return next(
        (counter for counter in one.sheet.counters if counter.resists and counter.left), None
    )


def make_save(draft: FileDraft, one: Creature, ability: str, dc: int) -> bool:
    """Roll a save, and say whether they pass.

    If a counter could turn their failure into a pass, the log offers that. The `resist` command
    then has the step decided again, with `resisting` set.
    """
    label = f"{ability.upper()} save" if one.rules.abilities else "save"
    why = condition_that_fails(one, ability)
    passed = False
    if not why:
        passed = save_trial(one, ability, dc).throw(draft, one, label).margin >= 0
    counter = None if passed else _resisting_counter(one)
    if counter and one.resisting:
        draft.emit(Resisting(who=one.tag, used=True))
        spend(draft, one, counter, 1)
        passed = True
        why = counter.name
    draft.emit(CheckDecided(who=one.tag, check=label, passed=passed, why=why))
    if counter and not passed:
        offer = (
            f"{counter.name} ({counter.left} left) can make that a pass: resist {quote(one.name)}"
        )
        draft.remark(one, offer, "warn", depth=1)
    return passed


def deal_damage_after_save(
    draft: FileDraft,
    one: Creature,
    passed: bool,
    amounts: Amounts,
    half_on_a_pass: bool,
    source: DamageSource,
) -> None:
    """Deal all the damage to someone who failed, and half or none to someone who passed."""
    if amounts and not passed:
        strike(draft, one, amounts, source)
    elif amounts and half_on_a_pass:
        strike(draft, one, {kind: amount // 2 for kind, amount in amounts.items()}, source)
