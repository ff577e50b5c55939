"""A party's members as they stand in a fight, and making one fight's members like another's."""

from typing import NamedTuple

from affray_rules.commands.roster import enter, make_room, names_for
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import StatusChanged
from affray_rules.engine.events.roster import Edited, Joined, Left, Rejoined
from affray_rules.engine.fight import Combatant, Fight, Status
from affray_rules.engine.game import Game
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw, Sheet
from affray_rules.engine.naming import tag_for
from affray_rules.engine.stored import from_save
from affray_rules.language.editing import differences
from affray_rules.words import folded

LINE_UP, CAUGHT_UP = "line-up", "line-up, with the party as it now stands"
"""The commands of the steps in which a fight takes its members from their party."""


class Member(NamedTuple):
    """All of someone that outlasts a fight. Fear and flight end with it."""

    sheet: Sheet
    status: Status

    @staticmethod
    def of(one: Combatant) -> "Member":
        return Member(one.sheet, "fighting" if one.status in ("frozen", "fled") else one.status)


def for_game(member: Member, game: Game) -> Member:
    """A fight and its party can be playing two versions of one game file."""
    if isinstance(member.sheet, game.sheet):
        return member
    return member._replace(sheet=from_save(game.sheet, member.sheet.to_dict()))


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
    return {k: v for k, v in fight.settings.to_dict().items() if k in fight.chosen_settings}


def last_line_up(history: History) -> Fight | None:
    """The fight as it last took its members from their party."""
    taken = [n for n, step in enumerate(history.in_effect) if step.command in (LINE_UP, CAUGHT_UP)]
    return history.at(taken[-1]) if taken else None


def is_a_plan(history: History) -> bool:
    """Whether a fight has not been started or ended, and has changed no member."""
    if history.now.round or history.now.ended:
        return False
    line_up = last_line_up(history)
    return line_up is not None and members_of(line_up) == members_of(history.now)


def _free_the_name(draft: Draft, name: str) -> None:
    for foe in draft.fight.everyone.values():
        if folded(foe.name) == folded(name) and not foe.sheet.player:
            (new,) = names_for(draft.fight, name, 1)
            sheet = foe.sheet.replace(name=new).to_dict()
            draft.emit(Edited(who=foe.tag, sheet=sheet, change=f"name {foe.name} → {new}"))


def make_like(draft: Draft, key: str, member: Member | None) -> None:
    """Have someone join, change or leave, so that they stand as this member does."""
    fight = draft.fight
    member = member and for_game(member, fight.game)
    one = everyone_known(fight).get(key)
    if one is None and fight.is_party:  # Someone there may have stopped being a player's.
        one = next((each for each in fight.everyone.values() if each.member == key), None)
    if member is None:
        if one and not one.dismissed:
            draft.emit(Left(who=one.tag, for_good=True))
    elif one is None:
        make_room(fight, 1)
        tag, sheet = tag_for(len(fight.everyone)), member.sheet.to_dict()
        _free_the_name(draft, member.sheet.name)
        enter(
            draft,
            Joined(
                who=tag,
                sheet=sheet,
                member=key,
                status=member.status,
                from_the_party=not fight.is_party,
            ),
        )
    else:
        if one.dismissed:
            draft.emit(Rejoined(who=one.tag))
        if (before := one.copy()).sheet != member.sheet:
            change = differences(one.sheet, member.sheet) or "changed"
            draft.emit(Edited(who=one.tag, sheet=member.sheet.to_dict(), change=change))
        if Member.of(one).status != member.status:
            draft.emit(StatusChanged(who=one.tag, status=member.status))
        fight.game.roster.after_catching_up(draft, one, before)


def catch_up(draft: Draft, plan: History, party: Fight) -> None:
    """Give a plan its members as they now are. Who the GM left out of it, or put back, stays so."""
    events = [event for step in plan.in_effect for event in step.events]
    taken = {e.who for e in events if isinstance(e, Joined) and e.from_the_party}
    moves = {e.who: e for e in events if isinstance(e, Left | Rejoined)}
    put_back = {
        e.who
        for step in plan.in_effect
        for e in step.events
        if isinstance(e, Rejoined) and step.command != CAUGHT_UP
    }
    known, now = everyone_known(party), members_of(party)
    for key, one in everyone_known(draft.fight).items():
        if one.tag in taken and key not in known:
            make_like(draft, key, None)
    for key, theirs in known.items():
        is_in = key in now and theirs.status != "dead"
        make_like(draft, key, now[key] if is_in else None)
        if is_in:
            one = everyone_known(draft.fight)[key]
            move = moves.get(one.tag)
            if one.present and not theirs.present and one.tag not in put_back:
                draft.emit(Left(who=one.tag, benched=True))
            elif theirs.present and isinstance(move, Left) and move.benched:
                draft.emit(Rejoined(who=one.tag))
