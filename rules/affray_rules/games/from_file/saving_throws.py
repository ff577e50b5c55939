"""Saves, and the damage that follows them."""

from fractions import Fraction

from affray_rules.words import quote

from .counters import spend
from .creature import Creature, FileDraft
from .damage import Amounts, DamageSource, strike
from .events import CheckDecided, Resisting
from .schema.sheet import Counter
from .trial import Trial


def condition_that_fails(one: Creature, ability: str) -> str:
    """The condition that makes them fail this save, if any."""
    return next((name for name, rule in one.condition_rules() if ability in rule.fails_saves), "")


def save_trial(one: Creature, ability: str, dc: int) -> Trial:
    rule = one.rules.save
    assert rule
    score, bonus = (one.stat(ability), one.save_bonus(ability)) if rule.abilities else (0, 0)
    roll, need = (
        one.work_out(each, dc=dc, score=score, bonus=bonus) for each in (rule.roll, rule.need)
    )
    return Trial(roll, need, rule.low)


def save_chance(one: Creature, ability: str, dc: int) -> Fraction:
    return (
        Fraction() if condition_that_fails(one, ability) else save_trial(one, ability, dc).chance()
    )


def _resisting_counter(one: Creature) -> Counter | None:
    return next((each for each in one.sheet.counters if each.resists and each.left), None)


def make_save(draft: FileDraft, one: Creature, ability: str, dc: int) -> bool:
    what = f"{ability.upper()} save" if one.rules.abilities else "save"
    why = condition_that_fails(one, ability)
    passed = not why and save_trial(one, ability, dc).throw(draft, one, what).margin >= 0
    counter = None if passed else _resisting_counter(one)
    if counter and one.resisting:
        draft.emit(Resisting(who=one.tag, used=True))
        spend(draft, one, counter, 1)
        passed, why = True, counter.name
    draft.emit(CheckDecided(who=one.tag, check=what, passed=passed, why=why))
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
    half: bool,
    source: DamageSource,
) -> None:
    if amounts and not passed:
        strike(draft, one, amounts, source)
    elif amounts and half:
        strike(draft, one, {kind: amount // 2 for kind, amount in amounts.items()}, source)
