"""Putting people into a new fight, or a new record, from wherever they were before."""

from collections import Counter

from affray_rules.commands.roster import enter, join, make_room
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Joined, Left
from affray_rules.engine.fight import Fight
from affray_rules.engine.model import Sheet
from affray_rules.engine.naming import kind_of, tag_for
from affray_rules.party.members import Member, everyone_known
from affray_rules.words import folded


def carry_over(draft: Draft, before: Fight) -> None:
    """Bring the player characters. The dismissed come too, so that no file adds them anew."""
    places = {tag: place for place, tag in enumerate(before.lineup)}
    known = sorted(
        everyone_known(before).items(), key=lambda each: places.get(each[1].tag, len(places))
    )
    make_room(draft.fight, sum(not one.dismissed for _, one in known))
    for number, (key, one) in enumerate(known):
        stays_out = one.dismissed or (one.status == "dead" and not draft.fight.is_party)
        tag, (sheet, status) = tag_for(number), Member.of(one)
        enter(
            draft,
            Joined(
                who=tag,
                sheet=sheet.to_dict(),
                member=key,
                status=status,
                for_the_record=stays_out,
                from_the_party=before.is_party,
            ),
        )
        if before.is_party and not (one.present or stays_out):
            draft.emit(Left(who=tag, benched=True))


def join_unless_here(draft: Draft, listed: list[tuple[Sheet, int]]) -> list[str]:
    """Add these, but no player character who is here already. Gives the names passed over."""
    players = [one for one in draft.fight.everyone.values() if one.sheet.player]
    here = Counter(folded(one.member) for one in players)
    here += Counter(folded(one.name) for one in players if one.name != one.member)
    passed_over = []
    for sheet, count in listed:
        for _ in range(count if sheet.player else 0):
            copies = (name for name in +here if folded(sheet.name) in (name, kind_of(name)))
            if name := next(copies, None):
                here[name] -= 1
                count -= 1
                passed_over.append(sheet.name)
        join(draft, sheet, count)
    return passed_over
