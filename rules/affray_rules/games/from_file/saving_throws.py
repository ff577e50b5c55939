"""Saving throws: what helps or hinders them, their chances, and turning a failure into a pass."""

from fractions import Fraction
from typing import NamedTuple

from affray_rules.dice.terms import Sum
from affray_rules.errors import Refusal
from affray_rules.words import quote

from .counters import spend
from .creature import Creature, FileDraft
from .events import CheckDecided, Resisting
from .schema.counter import Counter
from .schema.influence import ALL, MAGIC
from .trial import Edging, Trial


class Save(NamedTuple):
    """A save that someone is called on to make."""

    ability: str
    dc: int = 0
    against: tuple[str, ...] = ()  # Any of "magic", types of damage and conditions.
    edge: str = ""  # The GM's word, which overrules what conditions and traits give.


class SaveResult(NamedTuple):
    """How a save came out."""

    passed: bool
    failed_by: float = 0  # It has no end, for a save that was failed unrolled.


def why_it_fails_unrolled(one: Creature, ability: str) -> str:
    """Return the condition that makes them fail this save unrolled, or an empty string."""
    return one.bearing.first_with("fails_saves", ability)


def edge_of_save(one: Creature, save: Save) -> Edging:
    """Return any advantage or disadvantage that they have on a save."""
    if save.edge:
        return Edging.as_said(save.edge)
    words = (ALL, save.ability, *save.against)
    causes = [
        (edge, one.bearing.first_with(f"save_{edge}", *words))
        for edge in ("advantage", "disadvantage")
    ]
    return Edging.of([(edge, why) for edge, why in causes if why])


def as_a_save(trial: Trial, one: Creature, save: Save) -> Trial:
    """Return a roll with all that their conditions and traits do to a save."""
    if not (one.bearing.influences or one.conditions or save.edge):
        return trial
    trial = trial.with_edge(edge_of_save(one, save).edge)
    if "save" not in one.rules.modifiable_rolls:
        return trial
    added = one.added_to_roll("save")
    return trial._replace(roll=Sum.of([trial.roll, -added if trial.low else added]))


def save_trial(one: Creature, save: Save) -> Trial:
    """Return this save as they would roll it now."""
    rule = one.rules.save
    if rule is None:
        raise Refusal(f"{one.name} is to make a save, and this game has none.")
    score = one.stat(save.ability) if rule.abilities else 0
    bonus = one.save_bonus(save.ability) if rule.abilities else 0
    roll = one.work_out(rule.roll, dc=save.dc, score=score, bonus=bonus)
    need = one.work_out(rule.need, dc=save.dc, score=score, bonus=bonus)
    return as_a_save(Trial(roll, need, rule.low), one, save)


def save_chance(one: Creature, save: Save, failing_by: int = 1) -> Fraction:
    """Return their chance of passing this save, or of failing it by less than `failing_by`."""
    if why_it_fails_unrolled(one, save.ability):
        return Fraction()
    return save_trial(one, save).chance(least_margin=1 - failing_by)


def make_save(draft: FileDraft, one: Creature, save: Save, purpose: str = "") -> SaveResult:
    """Roll a save, and return how it came out. `purpose` is what the log says it is against."""
    label = f"{save.ability.upper()} save" if one.rules.abilities else "save"
    why = why_it_fails_unrolled(one, save.ability)
    failed_by = float("inf")
    if not why:
        failed_by = -save_trial(one, save).throw(draft, one, label).margin
        why = edge_of_save(one, save).why
    passed = failed_by <= 0
    if not passed and (
        resistance := spend_resistance(draft, one, _is_worth_resisting(draft, one, save))
    ):
        passed, why = True, resistance
    draft.emit(CheckDecided(who=one.tag, check=label, against=purpose, passed=passed, why=why))
    if not passed:
        offer_resistance(draft, one)
    return SaveResult(passed, 0 if passed else failed_by)


def _resisting_counter(one: Creature) -> Counter | None:
    """Return a counter of theirs that can still turn a failed save into a pass, if any."""
    return next(
        (counter for counter in one.sheet.counters if counter.resists and counter.left), None
    )


def _is_worth_resisting(draft: FileDraft, one: Creature, save: Save) -> bool:
    """Say whether a forecast spends a use on this save, as it does on any against a condition."""
    if draft.STOPS_FOR_THE_GM or not one.sheet.counters:
        return False
    return any(word not in (MAGIC, "", *one.rules.damage_types) for word in save.against)


def spend_resistance(draft: FileDraft, one: Creature, unasked: bool = False) -> str:
    """Spend a use to pass a failed save, `unasked` or if `resist` said so, and return its name.

    If none is spent, return an empty string.
    """
    counter = _resisting_counter(one) if one.resisting or unasked else None
    if counter is None:
        return ""
    draft.emit(Resisting(who=one.tag, used=True))
    spend(draft, one, counter, 1)
    return counter.name


def offer_resistance(draft: FileDraft, one: Creature) -> None:
    """Say in the log if a counter could turn their failed save into a pass.

    The `resist` command then has the step decided again, with `resisting` set.
    """
    if counter := _resisting_counter(one):
        offer = (
            f"{counter.name} ({counter.left} left) can make that a pass: resist {quote(one.name)}"
        )
        draft.remark(one, offer, "warn", depth=1)
