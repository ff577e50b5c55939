"""Checks, such as morale, concentration and death saves, and what calls for them."""

from collections.abc import Sequence
from typing import cast

from affray_rules.dice.terms import Sum
from affray_rules.engine.conditions import impose
from affray_rules.engine.draft import Total
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.events.time import ConditionEnded
from affray_rules.engine.fight import Condition, Status
from affray_rules.engine.harm import become, restore
from affray_rules.engine.model import named
from affray_rules.words import folded

from .counters import lower_stat
from .creature import Creature, FileDraft, FileFight, rules_of
from .events import CheckDecided, Marked
from .schema.game_file import STATUSES, Check
from .trial import Outcome, Trial

DOWN = ("dead", "dying", "unconscious")
OF_A_SIDE = {"first death", "half down", "ally down"}


def _given(one: Creature, check: Check, damage: int) -> dict[str, int]:
    passes, failures = one.tallies.get(title(check), (0, 0))
    return {"damage": damage, "rolls": passes + failures, "failures": failures}


def title(check: Check) -> str:
    return (
        check.name
        if check.name.endswith(("save", "check", "test", "roll"))
        else f"{check.name} check"
    )


def trial_of(one: Creature, check: Check, damage: int = 0) -> Trial:
    given = _given(one, check, damage)
    return Trial(
        one.work_out(check.roll, None, **given),
        one.work_out(check.need, None, **given),
        check.low,
    )


def applies(one: Creature, check: Check) -> bool:
    """Whether its triggers are for them."""
    return one.is_among(check.who) and (not check.only_if or one.has(check.only_if))


def called_for(one: Creature, *triggers: str) -> list[Check]:
    return [
        check
        for check in one.rules.check
        if any(trigger in check.when for trigger in triggers) and applies(one, check)
    ]


def roll_triggered(draft: FileDraft, one: Creature, *triggers: str, damage: int = 0) -> None:
    """Roll each check that these call for, once, for as long as it leaves them as they were."""
    status = one.status
    for check in called_for(one, *triggers):
        if one.status == status:
            roll(draft, check, [one], damage)


def roll(draft: FileDraft, check: Check, people: list[Creature], damage: int = 0) -> None:
    trials = [(one, trial_of(one, check, damage)) for one in people]
    shared: dict[Sum, Total] = {}
    for one, trial in trials:
        if check.by != "side":
            _settle(draft, one, check, trial, trial.throw(draft, one, check.name), damage)
            continue
        # Those with the same dice share a throw of them, and each adds what is their own.
        if (dice := trial.roll._replace(bonus=0)) not in shared:
            needs = {other.need for _, other in trials if other.roll.terms == dice.terms}
            alike = trial.need.bonus if len(needs) == 1 and not trial.need.terms else None
            thrown = draft.total(None, check.name, trial.roll, alike, check.low)
            shared[dice] = thrown._replace(amount=thrown.amount - trial.roll.bonus)
        need = draft.total(None, "difficulty", trial.need).amount
        total = shared[dice]._replace(amount=shared[dice].amount + trial.roll.bonus)
        why = f"{total.amount} against {need}"
        _settle(draft, one, check, trial, trial.outcome(total, need), damage, why)


def _settle(
    draft: FileDraft,
    one: Creature,
    check: Check,
    trial: Trial,
    outcome: Outcome,
    damage: int,
    why: str = "",
) -> None:
    if trial.is_as_good(outcome.natural, check.revives_on) and one.health <= 0:
        draft.emit(
            CheckDecided(
                who=one.tag, check=title(check), passed=True, why=f"a natural {outcome.natural}"
            )
        )
        restore(draft, one, 1 - one.health)
        become(draft, one, "fighting")
    elif trial.is_as_bad(outcome.natural, check.fails_twice_on):
        count(draft, one, check, 2, f"a natural {outcome.natural} counts twice", damage)
    else:
        count(draft, one, check, int(outcome.margin < 0), why, damage)


def count(
    draft: FileDraft, one: Creature, check: Check, failed: int, why: str, damage: int = 0
) -> None:
    """Add a pass, or so many failures, and do what that comes to."""
    given, (passes, failures) = _given(one, check, damage), one.tallies.get(title(check), (0, 0))
    passes, failures = passes + (not failed), failures + failed
    draft.emit(
        CheckDecided(
            who=one.tag,
            check=title(check),
            passed=not failed,
            why=why,
            so_far=(passes, failures),
            counts=check.failures > 1 or check.successes > 1,
            nerve=check.fail in ("fled", "frozen"),
        )
    )
    if not failed:
        if passes % check.successes == 0:  # The condition may have come back since.
            _end(draft, one, check.success_ends)
        if passes >= check.successes:
            _apply_outcome(draft, one, check.success)
        return
    before = one.copy()
    for stat, amount in check.loses.items():
        lost = draft.total(one, f"{stat} lost", one.work_out(amount, None, **given)).amount
        lower_stat(draft, one, stat, max(0, lost))
    draft.fight.game.roster.after_edit(draft, one, before)
    if failures >= check.failures:
        _end(draft, one, check.ends)
        # What they lost may have felled them, and a milder outcome does not undo that.
        if one.status == before.status or not _is_milder(check.fail, one.status):
            _apply_outcome(draft, one, check.fail)


def _is_milder(fate: str | None, status: Status) -> bool:
    if fate not in STATUSES:
        return status == "dead"
    return status in STATUSES[: STATUSES.index(fate)]


def _end(draft: FileDraft, one: Creature, condition: str | None) -> None:
    if had := condition and named(one.conditions, condition):
        draft.emit(ConditionEnded(who=one.tag, name=had.name))


def _apply_outcome(draft: FileDraft, one: Creature, fate: str | None) -> None:
    if fate in STATUSES:
        stable = one.status == "dying" and fate == "unconscious"
        become(draft, one, cast("Status", fate), "stable" * stable)
    elif fate:
        afflict(draft, one, fate)


def afflict(draft: FileDraft, one: Creature, condition: str) -> None:
    """Give them a condition, with any modifiers that the game's file gives it."""
    rule = one.rules.condition.get(folded(condition))
    impose(draft, one, Condition(name=condition, modifiers=rule.modifiers if rule else {}))


def fallen_and_all(fight: FileFight, side: str) -> tuple[list[Creature], list[Creature]]:
    members = [one for one in fight if one.side == side]
    return [one for one in members if one.status in DOWN], members


def face_losses(draft: FileDraft) -> None:
    """Once a command is done, each side that lost someone faces what that calls for, just once."""
    fight = draft.fight
    checks = [check for check in rules_of(fight).check if OF_A_SIDE & {*check.when}]
    if not checks or fight.ended:
        return
    fell = (e.who for e in draft.news() if isinstance(e, StatusChanged) and e.status in DOWN)
    for side in dict.fromkeys([fight[tag].side for tag in fell]):
        fallen, members = fallen_and_all(fight, side)
        reached = {f"ally down/{one.tag}": "ally down" for one in fallen}
        if any(one.status == "dead" for one in fallen):
            reached[f"first death/{side}"] = "first death"
        if 2 * len(fallen) >= len(members):
            reached[f"half down/{side}"] = "half down"
        wanted = {trigger for check in checks for trigger in check.when}
        new = {
            m: trigger
            for m, trigger in reached.items()
            if m not in fight.marks and trigger in wanted
        }
        if new:
            draft.emit(Marked(marks=tuple(new)))
        for check in checks:
            if triggers := [trigger for trigger in check.when if trigger in new.values()]:
                _side_faces(draft, check, members, triggers)


def _side_faces(
    draft: FileDraft, check: Check, members: list[Creature], why: Sequence[str]
) -> None:
    if check.who == "foes" and any(one.sheet.player for one in members):
        return
    if people := [one for one in members if one.standing and applies(one, check)]:
        draft.remark(
            people[0],
            f"{check.name.capitalize()} for {people[0].side}: {' and '.join(why)}",
            "warn",
        )
        roll(draft, check, people)
