"""A plan is a fight that has been set up but not played. It follows its party until it is."""

from affray_rules.engine.draft import Draft
from affray_rules.engine.events.roster import Joined, Left, Rejoined
from affray_rules.engine.fight import Fight
from affray_rules.engine.history import History
from affray_rules.party.members import everyone_known, make_like, members_of

LINE_UP = "line-up"
"""The command of a fight's first step, when it takes its members from their party."""
CAUGHT_UP = "line-up, with the party as it now stands"
"""The command of a later step in which a plan takes them again."""


def last_line_up(history: History) -> Fight | None:
    """Return the fight as it was when it last took its members from their party, if it ever did."""
    steps = history.in_effect
    line_ups = [n for n, step in enumerate(steps) if step.command in (LINE_UP, CAUGHT_UP)]
    return history.at(line_ups[-1]) if line_ups else None


def is_a_plan(history: History) -> bool:
    """Say whether a fight has not been started or ended, and has changed no member."""
    if history.now.round or history.now.ended:
        return False
    line_up = last_line_up(history)
    return line_up is not None and members_of(line_up) == members_of(history.now)


def tags_from_the_party(history: History) -> set[str]:
    """Return the tags of those whom this fight took from their party."""
    events = history.events_in_effect()
    return {event.who for event in events if isinstance(event, Joined) and event.from_the_party}


def update_plan(draft: Draft, plan: History, party: Fight) -> None:
    """Give a plan its members as they now are. Anyone the GM left out, or put back, stays so."""
    known, members = everyone_known(party), members_of(party)
    taken = tags_from_the_party(plan)
    for key, one in everyone_known(draft.fight).items():
        if one.tag in taken and key not in known:  # The party has undone their joining.
            make_like(draft, key, None)

    last_moves = {e.who: e for e in plan.events_in_effect() if isinstance(e, Left | Rejoined)}
    put_back = _put_back_by_the_gm(plan)
    for key, in_the_party in known.items():
        if key not in members or in_the_party.status == "dead":
            make_like(draft, key, None)
            continue
        make_like(draft, key, members[key])
        one = everyone_known(draft.fight)[key]
        last_move = last_moves.get(one.tag)
        if one.present and not in_the_party.present and one.tag not in put_back:
            draft.emit(Left(who=one.tag, benched=True))
        elif in_the_party.present and isinstance(last_move, Left) and last_move.benched:
            draft.emit(Rejoined(who=one.tag))


def _put_back_by_the_gm(plan: History) -> set[str]:
    steps = (step for step in plan.in_effect if step.command != CAUGHT_UP)
    return {event.who for step in steps for event in step.events if isinstance(event, Rejoined)}
