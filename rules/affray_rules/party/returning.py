"""Taking what a fight has done into its party.

A step is taken only if everyone whom it changed still stands, in the party, as the step found them.
Otherwise the whole step is held back, so that a thing handed over is never in two places or none.
"""

from collections.abc import Iterable, Mapping

from affray_rules.engine.draft import Draft
from affray_rules.engine.events.party import Returned
from affray_rules.engine.events.roster import Configured
from affray_rules.engine.fight import Fight
from affray_rules.engine.history import History
from affray_rules.party import disputes
from affray_rules.party.accepting import key_in_party
from affray_rules.party.disputes import HeldStep
from affray_rules.party.members import Member, everyone_known, make_like, members_of
from affray_rules.party.tracking import Change, News
from affray_rules.words import folded


def take_in(draft: Draft, record: History, fight: Returned, steps: Mapping[str, News]) -> None:
    """Take some steps of one fight into the party whose record this is. They are given by id."""
    party = draft.fight
    draft.emit(fight)
    standing = members_of(party)
    waiting = {held.member for held in disputes.held_back(record) if held.fight == fight.fight}
    held: list[HeldStep] = []
    for step_id, news in steps.items():
        for changes in _changes_in(news, party, fight.fight, standing, held):
            # A later change builds on one that is held back, so it has to wait too.
            blocked = waiting.union(*(step.changes for step in held))
            at_odds = {key for key, change in changes.items() if _is_at_odds(key, change, standing)}
            if at_odds or blocked & changes.keys():
                _add_to(held, HeldStep(step_id, changes, at_odds or blocked))
            else:
                _apply(changes, standing)

    before = members_of(party)
    for key in before | standing:
        if before.get(key) != standing.get(key):
            make_like(draft, key, standing.get(key))
    disputes.hold_back(draft, record, fight, held)
    if settings := {key: value for news in steps.values() for key, value in news.settings.items()}:
        draft.emit(Configured(settings=party.settings.to_dict() | settings, chosen=tuple(settings)))


def _changes_in(
    news: News, party: Fight, fight: str, standing: dict[str, Member], held: list[HeldStep]
) -> Iterable[dict[str, Change]]:
    """Yield the joining of each newcomer, and then the step's own changes, by the party's keys."""
    met = {*everyone_known(party), *standing, *(key for step in held for key in step.changes)}
    for key, member in news.newcomers.items():
        if key not in met:
            yield {key: Change(None, member)}
    changes = {}
    for key_in_the_fight, change in news.changes.items():
        key = key_in_party(party, fight, key_in_the_fight)
        is_done_already = None in change and standing.get(key) == change.after
        if change.before != change.after and not is_done_already:
            changes[key] = change
    if changes:
        yield changes


def _is_at_odds(key: str, change: Change, standing: dict[str, Member]) -> bool:
    """Say whether the member has changed elsewhere, or would come to have another's name."""
    if standing.get(key) != change.before:
        return True
    if change.after is None or (
        change.before and change.before.sheet.name == change.after.sheet.name
    ):
        return False
    others = (member.sheet.name for other, member in standing.items() if other != key)
    return folded(change.after.sheet.name) in map(folded, others)


def _apply(changes: dict[str, Change], standing: dict[str, Member]) -> None:
    for key, change in changes.items():
        if change.after:
            standing[key] = change.after
        else:
            del standing[key]


def _add_to(held: list[HeldStep], step: HeldStep) -> None:
    """Add a step. Steps in a row that change the same members become one, or cancel out."""
    if not held or held[-1].changes.keys() != step.changes.keys():
        held.append(step)
        return
    last = held.pop()
    joined = {key: Change(last.changes[key].before, new.after) for key, new in step.changes.items()}
    if changes := {key: both for key, both in joined.items() if both.before != both.after}:
        held.append(last._replace(changes=changes))
