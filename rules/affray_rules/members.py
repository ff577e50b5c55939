"""A party's members as they stand in a fight, and making one fight's members like another's."""

from typing import NamedTuple

from affray_rules.commands.roster import enter, make_room
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.events.party import Disputed, DisputeSettled
from affray_rules.engine.events.roster import Edited, Joined, Left, Rejoined
from affray_rules.engine.fight import Combatant, Fight, Status
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.naming import tag_for
from affray_rules.engine.stored import from_save
from affray_rules.language.editing import differences

LINE_UP, CAUGHT_UP = "line-up", "line-up, with the party as it now stands"
"""The commands of the steps in which a fight takes its members from their party."""


class Member(NamedTuple):
    """All of someone that outlasts a fight. Fear and flight end with it."""

    sheet: Sheet
    status: Status

    @staticmethod
    def of(one: Combatant) -> "Member":
        return Member(one.sheet, "fighting" if one.status in ("frozen", "fled") else one.status)


def everyone_known(fight: Fight) -> dict[str, Combatant]:
    """Its player characters, past and present, by the names that their party knows them by."""
    known: dict[str, Combatant] = {}
    for one in fight.everyone.values():
        if one.sheet.player:
            known[f"{one.member} @{one.tag}" if one.member in known else one.member] = one
    return known


def members_of(fight: Fight) -> dict[str, Member]:
    return {key: Member.of(one) for key, one in everyone_known(fight).items() if not one.dismissed}


def chosen_settings(fight: Fight) -> Raw:
    """The house rules that were changed at the table, which follow the party."""
    return {k: v for k, v in fight.settings.written().items() if k in fight.chosen_settings}


def is_a_plan(history: History) -> bool:
    """Whether a fight has not been started or ended, and has changed no member."""
    if history.now.round or history.now.ended:
        return False
    taken = [n for n, step in enumerate(history.in_effect) if step.command in (LINE_UP, CAUGHT_UP)]
    return bool(taken) and members_of(history.at(taken[-1])) == members_of(history.now)


def change_in_words(before: Member | None, after: Member | None) -> str:
    if before is None or after is None:
        return "joins the party" if after else "leaves the party"
    status = f"{before.status} → {after.status}" if before.status != after.status else ""
    return ", ".join(filter(None, (differences(before.sheet, after.sheet), status)))


def make_like(draft: Draft, key: str, member: Member | None) -> None:
    """Have someone join, change or leave, so that they stand as this member does."""
    fight = draft.fight
    one = everyone_known(fight).get(key) or next(
        (c for c in fight.everyone.values() if c.member == key), None
    )
    if member is None:
        if one and not one.dismissed:
            draft.emit(Left(who=one.tag, for_good=True))
    elif one is None:
        make_room(fight, 1)
        tag, sheet = tag_for(len(fight.everyone)), member.sheet.written()
        enter(draft, Joined(who=tag, sheet=sheet, member=key, status=member.status))
    else:
        if one.dismissed:
            draft.emit(Rejoined(who=one.tag))
        if (before := one.copy()).sheet != member.sheet:
            change = differences(one.sheet, member.sheet) or "changed"
            draft.emit(Edited(who=one.tag, sheet=member.sheet.written(), change=change))
        if Member.of(one).status != member.status:
            draft.emit(StatusChanged(who=one.tag, status=member.status))
        fight.game.after_catching_up(draft, one, before)


def bring_back(
    draft: Draft, key: str, before: Member | None, after: Member | None, title: str
) -> None:
    """Take a fight's change into the party, unless the member has changed since it took them."""
    now = members_of(draft.fight).get(key)
    if now in (before, after):
        make_like(draft, key, after)
        return
    old, new = (each.sheet.written() if each else {} for each in (before, after))
    draft.emit(
        Disputed(
            member=key,
            name=next(each.sheet.name for each in (now, after, before) if each),
            title=title,
            change=change_in_words(before, after),
            fields={field: value for field, value in new.items() if old.get(field) != value},
            emptied=tuple(old.keys() - new.keys()) if after else (),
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


def settle(draft: Draft, disputes: list[Disputed], accepted: bool) -> None:
    """Accepting lays only the fields that the fight changed over the member as they now are."""
    key, name = disputes[0].member, disputes[-1].name
    draft.emit(DisputeSettled(member=key, name=name, accepted=accepted))
    for dispute in disputes if accepted else ():
        one = everyone_known(draft.fight).get(key)
        if dispute.leaves:
            make_like(draft, key, None)
            continue
        raw = (
            {k: v for k, v in one.sheet.written().items() if k not in dispute.emptied}
            if one
            else {}
        )
        sheet = from_save(
            draft.fight.game.sheet, {"name": name, "player": True} | raw | dispute.fields
        )
        status = dispute.status or (Member.of(one).status if one else "fighting")
        make_like(draft, key, Member(sheet, status))
