"""Holding a fight's change back from its party, until the GM accepts or declines it."""

from collections.abc import Iterable
from typing import NamedTuple

from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event
from affray_rules.engine.events.party import Disputed, DisputeSettled, Returned
from affray_rules.engine.fight import Fight
from affray_rules.engine.history import History
from affray_rules.errors import Refusal
from affray_rules.language.editing import describe_differences
from affray_rules.party.accepting import accept
from affray_rules.party.members import members_of
from affray_rules.party.tracking import Change
from affray_rules.words import pick


class HeldStep(NamedTuple):
    """A step of a fight that the party cannot simply take."""

    id: str
    changes: dict[str, Change]  # By member.
    because_of: set[str]  # The members who are the reason.


class Ledger(NamedTuple):
    """What has been held back in a party's record, oldest first."""

    waiting: list[Disputed]
    declined: list[Disputed]


def _ledger_of(events: Iterable[Event]) -> Ledger:
    waiting: list[Disputed] = []
    declined: list[Disputed] = []
    for event in events:
        if type(event) is Disputed:  # Far quicker than isinstance, and a record can be long.
            waiting.append(event)
        elif type(event) is DisputeSettled:
            settled = [held for held in waiting if _settles(event, held)]
            waiting = [held for held in waiting if not _settles(event, held)]
            if not event.accepted:
                declined += settled
    return Ledger(waiting, declined)


def _settles(event: DisputeSettled, held: Disputed) -> bool:
    return held.member == event.member and (not event.steps or held.step in event.steps)


def held_back(record: History) -> list[Disputed]:
    """Return the changes in a party's record that wait for the GM's word, oldest first."""
    return _ledger_of(record.events_in_effect()).waiting


def by_step(changes: Iterable[Disputed]) -> list[list[Disputed]]:
    """Group held changes by the step that made them. Those of format 2 are grouped by member."""
    steps: dict[str, list[Disputed]] = {}
    for held in changes:
        steps.setdefault(held.step or held.member, []).append(held)
    return list(steps.values())


# Holding back.


def hold_back(draft: Draft, record: History, fight: Returned, steps: list[HeldStep]) -> None:
    """Hold these steps back, apart from any that only undoes a step which the party never took."""
    for step in steps:
        changes = [_as_event(draft.fight, fight, step, key) for key in step.changes]
        ledger = _ledger_of([*record.events_in_effect(), *draft.events])
        touched = [held for held in ledger.waiting if held.member in step.changes]
        last_waiting = by_step(touched)[-1] if touched else []
        if last_waiting in by_step(ledger.waiting) and _undoes(changes, last_waiting):
            draft.remark(None, f"{fight.title} has taken back what it did", "dim", depth=1)
            _mark_as_settled(draft, last_waiting, accepted=False)
        elif any(_undoes(changes, declined) for declined in by_step(ledger.declined)):
            draft.remark(None, f"{fight.title} has taken back what was declined", "dim", depth=1)
        else:
            for change in changes:
                draft.emit(change)


def _as_event(party: Fight, fight: Returned, step: HeldStep, key: str) -> Disputed:
    before, after = step.changes[key]
    old = before.sheet.to_dict() if before else {}
    new = after.sheet.to_dict() if after else {}
    changed = {field for field in old | new if old.get(field) != new.get(field)}
    in_the_party = members_of(party).get(key) if before else None
    was = before.status if before else None
    return Disputed(
        member=key,
        name=next(member.sheet.name for member in (in_the_party, after, before) if member),
        title=fight.title,
        change=_describe(step.changes[key]),
        old={field: value for field, value in old.items() if field in changed},
        new={field: value for field, value in new.items() if field in changed},
        status=after.status if after and after.status != was else None,
        leaves=after is None,
        joins=before is None,
        was=was,
        felled=bool(after and party.game.health.felled_status(party, after.sheet)),
        fight=fight.fight,
        step=f"{step.id} {min(step.changes)}",  # A step's newcomers are held back one by one.
        along=key not in step.because_of,
    )


def _describe(change: Change) -> str:
    before, after = change
    if after is None:
        return "leaves the party"
    if before is None:
        return "joins the party"
    status = f"{before.status} → {after.status}" if before.status != after.status else ""
    return ", ".join(filter(None, (describe_differences(before.sheet, after.sheet), status)))


def _undoes(step: list[Disputed], earlier: list[Disputed]) -> bool:
    """Say whether a step is the exact reverse of an earlier one of the same fight."""
    backwards = {(e.fight, e.member): (e.new, e.old, e.status or e.was, e.was) for e in earlier}
    return backwards == {
        (e.fight, e.member): (e.old, e.new, e.was, e.status or e.was) for e in step
    }


# Settling.


def name_meant(record: History, typed: str) -> str:
    """Return the name, of those who have a change held back, that the GM has typed part of."""
    if not (waiting := held_back(record)):
        raise Refusal("Nothing is being held back.")
    return pick(typed, dict.fromkeys(held.name for held in waiting), "change held back for")


def settle(draft: Draft, record: History, name: str, accepted: bool) -> None:
    """Accept or decline every held step that changed someone, with all that it did to others."""
    chosen: list[Disputed] = []
    builds_on: set[str] = set()
    for step in reversed(by_step(held_back(record))):
        members = {held.member for held in step}
        # A step cannot be taken without the earlier ones that it builds on.
        if any(held.name == name for held in step) or (accepted and members & builds_on):
            chosen = step + chosen
            builds_on |= members
    _mark_as_settled(draft, chosen, accepted)
    if accepted:
        for changes in _by_member(chosen):
            accept(draft, changes)


def _by_member(changes: list[Disputed]) -> list[list[Disputed]]:
    members = dict.fromkeys(held.member for held in changes)
    return [[held for held in changes if held.member == member] for member in members]


def _mark_as_settled(draft: Draft, changes: list[Disputed], accepted: bool) -> None:
    for theirs in _by_member(changes):
        last, steps = theirs[-1], tuple(held.step for held in theirs)
        draft.emit(
            DisputeSettled(member=last.member, name=last.name, accepted=accepted, steps=steps)
        )
