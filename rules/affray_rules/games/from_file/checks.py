"""Checks, such as morale, concentration and death saves, and what calls for them."""

from collections.abc import Sequence
from typing import cast

from affray_rules.dice.terms import Sum
from affray_rules.engine.draft import Total
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.fight import Status
from affray_rules.engine.harm import become, restore

from .conditions import end_condition, give_condition
from .counters import lower_stat
from .creature import Creature, FileDraft, FileFight, rules_of
from .events import CheckDecided, Marked, tally_keys
from .saving_throws import Save, as_a_save, offer_resistance, spend_resistance
from .schema.formula import is_as_bad, is_as_good
from .schema.game_file import SIDE_TRIGGERS, STATUSES, Check
from .trial import Outcome, Trial, own_up_to_the_natural

DOWN = ("dead", "dying", "unconscious")


def title_of(check: Check) -> str:
    """Return what a check is called in a sentence, such as "morale check" or "death save"."""
    if check.name.endswith(("save", "check", "test", "roll")):
        return check.name
    return f"{check.name} check"


def tally_of(one: Creature, check: Check) -> tuple[int, int]:
    """Return their passes and failures of a check, with any brought from the last fight."""
    title = title_of(check)
    passes, failures = (one.sheet.tally_while_dying.get(key, 0) for key in tally_keys(title))
    return (passes, failures) if passes or failures else one.tallies.get(title, (0, 0))


def _formula_values(one: Creature, check: Check, damage: int) -> dict[str, int]:
    """Return the values of the names, other than stats, that a check's formulas can use."""
    passes, failures = tally_of(one, check)
    return {"damage": damage, "rolls": passes + failures, "failures": failures}


def trial_of(one: Creature, check: Check, damage: int = 0) -> Trial:
    """Return this check as they would roll it now. `damage` is the damage that called for it."""
    values = _formula_values(one, check, damage)
    roll = one.work_out(check.roll, None, **values)
    need = one.work_out(check.need, None, **values)
    trial = Trial(roll, need, check.low)
    is_a_save = check.saves_with or check.is_a_save
    return as_a_save(trial, one, Save(check.saves_with)) if is_a_save else trial


def applies_to(one: Creature, check: Check) -> bool:
    """Say whether they are among those who roll this check when something triggers it."""
    return one.is_among(check.who) and (not check.only_if or one.has(check.only_if))


def called_for(one: Creature, *triggers: str) -> list[Check]:
    """Return the checks that any of these triggers would make them roll."""
    return [
        check
        for check in one.rules.check
        if any(trigger in check.when for trigger in triggers) and applies_to(one, check)
    ]


# Rolling a check.


def roll_triggered(draft: FileDraft, one: Creature, *triggers: str, damage: int = 0) -> None:
    """Roll each check that these triggers call for, once, until one changes their status."""
    status = one.status
    for check in called_for(one, *triggers):
        if one.status == status:
            roll_check(draft, check, [one], damage)


def roll_check(draft: FileDraft, check: Check, people: list[Creature], damage: int = 0) -> None:
    """Roll a check for these people, who are of one side, and apply what comes of it."""
    trials = [(one, trial_of(one, check, damage)) for one in people]
    if check.by == "side":
        _roll_for_side(draft, check, trials, damage)
        return
    for one, trial in trials:
        _apply_roll(draft, one, check, trial.throw(draft, one, check.name), damage)


def _roll_for_side(
    draft: FileDraft, check: Check, trials: list[tuple[Creature, Trial]], damage: int
) -> None:
    """Throw the dice once for all who have the same dice. Each then adds their own bonus."""
    throws: dict[Sum, Total] = {}  # Without anyone's bonus.
    for one, trial in trials:
        dice = trial.roll._replace(bonus=0)
        if dice not in throws:
            # The log shows the number beside the throw only if it is fixed, and the same for all.
            needs = {other.need for _, other in trials if other.roll.terms == dice.terms}
            common_need = trial.need.bonus if len(needs) == 1 and not trial.need.terms else None
            thrown = draft.total(None, check.name, trial.roll, common_need, check.low)
            throws[dice] = thrown._replace(amount=thrown.amount - trial.roll.bonus)
        need = draft.total(None, "difficulty", trial.need).amount
        total = throws[dice]._replace(amount=throws[dice].amount + trial.roll.bonus)
        why = f"{total.amount} against {need}"
        _apply_roll(draft, one, check, trial.outcome(total, need), damage, why)


def _apply_roll(
    draft: FileDraft, one: Creature, check: Check, outcome: Outcome, damage: int, why: str = ""
) -> None:
    """Count a roll as a pass or a failure, unless its natural roll has a rule of its own."""
    if is_as_good(outcome.natural, one.number(check.revives_on), check.low) and one.health <= 0:
        own_up_to_the_natural(draft, one, outcome)
        why = f"a natural {outcome.natural}"
        draft.emit(CheckDecided(who=one.tag, check=title_of(check), passed=True, why=why))
        restore(draft, one, 1 - one.health)
        become(draft, one, "fighting")
    elif is_as_bad(outcome.natural, one.number(check.fails_twice_on), check.low):
        own_up_to_the_natural(draft, one, outcome)
        why = f"a natural {outcome.natural} counts twice"
        count_result(draft, one, check, new_failures=2, why=why, damage=damage)
    elif outcome.margin >= 0:
        count_result(draft, one, check, 0, why, damage)
    elif check.saves_with and (resistance := spend_resistance(draft, one)):
        count_result(draft, one, check, 0, resistance, damage)
    else:
        count_result(draft, one, check, 1, why, damage)
        if check.saves_with:
            offer_resistance(draft, one)


def count_result(
    draft: FileDraft, one: Creature, check: Check, new_failures: int, why: str, damage: int = 0
) -> None:
    """Add so many failures to their tally, or with none a pass, and apply what that comes to."""
    values = _formula_values(one, check, damage)  # As they were before this result.
    passes, failures = tally_of(one, check)
    if new_failures:
        failures += new_failures
    else:
        passes += 1
    draft.emit(
        CheckDecided(
            who=one.tag,
            check=title_of(check),
            passed=not new_failures,
            why=why,
            so_far=(passes, failures),
            counts=check.failures > 1 or check.successes > 1,
            nerve=check.fail in ("fled", "frozen"),
        )
    )
    if new_failures:
        _apply_failure(draft, one, check, failures, values)
        return
    if passes % check.successes == 0:  # Each time, because the condition may have come back.
        end_condition(draft, one, check.success_ends)
    if passes >= check.successes:
        _give_fate(draft, one, check.success)


def _apply_failure(
    draft: FileDraft, one: Creature, check: Check, failures: int, values: dict[str, int]
) -> None:
    """Take off the stats that each failure costs, and do the rest if they have failed enough."""
    before = one.copy()
    for stat, formula in check.loses.items():
        lost = draft.total(one, f"{stat} lost", one.work_out(formula, None, **values)).amount
        lower_stat(draft, one, stat, max(0, lost))
    draft.fight.game.roster.after_edit(draft, one, before)
    if failures >= check.failures:
        end_condition(draft, one, check.ends)
        # What they lost may have felled them, and a milder fate does not undo that.
        if one.status == before.status or not _is_milder(check.fail, one.status):
            _give_fate(draft, one, check.fail)


def _is_milder(fate: str | None, status: Status) -> bool:
    """Say whether a fate is milder than a status. A condition is milder only than death."""
    if fate not in STATUSES:
        return status == "dead"
    graver = STATUSES[: STATUSES.index(fate)]
    return status in graver


def _give_fate(draft: FileDraft, one: Creature, fate: str | None) -> None:
    """Give them the status or the condition, if any, that passing or failing a check brings."""
    if fate in STATUSES:
        is_stable = one.status == "dying" and fate == "unconscious"
        become(draft, one, cast("Status", fate), "stable" if is_stable else "")
    elif fate:
        give_condition(draft, one, fate)


# The checks that a side's losses call for.


def face_losses(draft: FileDraft) -> None:
    """Roll the checks that each side's losses in this step call for. No loss calls twice."""
    fight = draft.fight
    checks = [check for check in rules_of(fight).check if SIDE_TRIGGERS.intersection(check.when)]
    if not checks or fight.ended:
        return
    sides = [
        fight[event.who].side
        for event in draft.take_new_events()
        if isinstance(event, StatusChanged) and event.status in DOWN
    ]
    for side in dict.fromkeys(sides):
        members = [one for one in fight if one.side == side]
        losses = _new_losses(fight, side, members, checks)
        if losses:
            draft.emit(Marked(marks=tuple(losses)))
        for check in checks:
            if triggers := [trigger for trigger in check.when if trigger in losses.values()]:
                _call_side_check(draft, check, members, triggers)


def _new_losses(
    fight: FileFight, side: str, members: list[Creature], checks: list[Check]
) -> dict[str, str]:
    """Return the triggers of these checks that a side has reached, and has not yet faced.

    Each is keyed by the mark with which the fight remembers that it has been faced.
    """
    fallen = [one for one in members if one.status in DOWN]
    reached = {f"ally down/{one.tag}": "ally down" for one in fallen}
    if any(one.status == "dead" for one in fallen):
        reached[f"first death/{side}"] = "first death"
    if 2 * len(fallen) >= len(members):
        reached[f"half down/{side}"] = "half down"
    wanted = {trigger for check in checks for trigger in check.when}
    return {
        mark: trigger
        for mark, trigger in reached.items()
        if mark not in fight.marks and trigger in wanted
    }


def _call_side_check(
    draft: FileDraft, check: Check, members: list[Creature], triggers: Sequence[str]
) -> None:
    """Announce a check, and roll it for those of a side who are standing and to whom it applies."""
    if check.who == "foes" and any(one.sheet.player for one in members):
        return
    if people := [one for one in members if one.standing and applies_to(one, check)]:
        heading = f"{check.name.capitalize()} for {people[0].side}: {' and '.join(triggers)}"
        draft.remark(people[0], heading, "warn")
        roll_check(draft, check, people)
