"""Taking a fight's change into a party, or holding it back until the GM has settled it."""

from typing import Any

from affray_rules.commands.overrule import rewrite
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.party import Disputed, DisputeSettled, Returned
from affray_rules.engine.history import History
from affray_rules.engine.stored import from_save
from affray_rules.language.editing import differences
from affray_rules.party.members import Member, everyone_known, make_like, members_of


def _last_changed_in(history: History, key: str) -> str:
    """The identity of the fight that changed a member last. Empty if it was no fight."""
    one = everyone_known(history.now).get(key)
    for step in reversed(history.in_effect):
        if one and any(getattr(event, "who", "") == one.tag for event in step.events):
            return first.fight if isinstance(first := step.events[0], Returned) else ""
    return ""


def is_disputed(
    history: History, fight: str, key: str, before: Member | None, after: Member | None
) -> bool:
    """Whether the member has changed elsewhere since this fight took them.

    The same wound from two fights is two wounds; from one fight, it has only been heard of twice.
    """
    now = members_of(history.now).get(key)
    if now == after and before and after:
        return _last_changed_in(history, key) != fight
    return now not in (before, after)


def _in_words(before: Member | None, after: Member | None) -> str:
    if before is None or after is None:
        return "joins the party" if after else "leaves the party"
    status = f"{before.status} → {after.status}" if before.status != after.status else ""
    return ", ".join(filter(None, (differences(before.sheet, after.sheet), status)))


def hold_back(
    draft: Draft, key: str, before: Member | None, after: Member | None, title: str
) -> None:
    old, new = (each.sheet.to_dict() if each else {} for each in (before, after))
    changed = {field for field in old | new if old.get(field) != new.get(field)}
    now = members_of(draft.fight).get(key)
    draft.emit(
        Disputed(
            member=key,
            name=next(each.sheet.name for each in (now, after, before) if each),
            title=title,
            change=_in_words(before, after),
            old={field: value for field, value in old.items() if field in changed},
            new={field: value for field, value in new.items() if field in changed},
            status=after.status
            if after and (not before or before.status != after.status)
            else None,
            leaves=after is None,
        )
    )


def held_back(history: History) -> list[Disputed]:
    """The changes in a party's record that wait for the GM's word, oldest first."""
    waiting: list[Disputed] = []
    for event in (event for step in history.in_effect for event in step.events):
        if isinstance(event, Disputed):
            waiting.append(event)
        elif isinstance(event, DisputeSettled):
            waiting = [each for each in waiting if each.member != event.member]
    return waiting


def _name(item: object) -> object:
    return item.get("name") if isinstance(item, dict) else item


def _merged_list(now: list[object], old: list[object], new: list[object]) -> list[object]:
    result, gained = list(now), list(new)
    for item in old:
        if item in gained:
            gained.remove(item)
            continue
        became = next(
            (each for each in gained if _name(each) == _name(item) and each not in old), None
        )
        place = next((n for n, each in enumerate(result) if _name(each) == _name(item)), None)
        if became is not None:
            gained.remove(became)
        if place is not None:
            result[place : place + 1] = (
                [] if became is None else [merged(result[place], item, became)]
            )
    return result + gained


def merged(now: object, old: object, new: object) -> Any:
    """What there is now, with the change from old to new made to it. None is a missing value."""
    if old == new:
        return now
    if type(now) is type(old) is type(new) is int:
        total = now + new - old
        return total if min(now, old, new) < 0 else max(0, total)
    if type(now) is type(old) is type(new) is list:
        return _merged_list(now, old, new)
    if type(now) is type(old) is type(new) is dict:
        values = {key: merged(now.get(key), old.get(key), new.get(key)) for key in now | new}
        return {key: value for key, value in values.items() if value is not None}
    return new


def settle(draft: Draft, disputes: list[Disputed], accepted: bool) -> None:
    """Accepting adds what the fight did to the member as they now are."""
    key, name = disputes[0].member, disputes[-1].name
    draft.emit(DisputeSettled(member=key, name=name, accepted=accepted))
    if not accepted:
        return
    one = everyone_known(draft.fight).get(key)
    raw, status = one.sheet.to_dict() if one else {"name": name, "player": True}, None
    for dispute in (each for each in disputes if not each.leaves):
        raw, status = merged(raw, dispute.old, dispute.new), dispute.status or status
    sheet = from_save(draft.fight.game.sheet, raw)
    if disputes[-1].leaves:
        make_like(draft, key, None)
    elif one is None or one.dismissed or status:
        make_like(draft, key, Member(sheet, status or (one.status if one else "fighting")))
    elif sheet != one.sheet:
        rewrite(draft, one, sheet)  # Two fights' wounds together can fell someone.
