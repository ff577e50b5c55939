"""Keeping a party in step with a fight of theirs that is open for play."""

import os
import time
from pathlib import Path

from affray_rules.engine.draft import Draft
from affray_rules.engine.events.party import Returned
from affray_rules.errors import Refusal
from affray_rules.party import members
from affray_rules.party.disputes import is_disputed
from affray_rules.party.members import Member
from affray_saves.fights.replaying import Saved
from affray_saves.fights.save_format import Header
from affray_saves.fights.savefile import SaveFile
from affray_saves.files import disk
from affray_saves.party import notes, records
from affray_saves.party.notes import Note, Stored
from affray_saves.party.records import Party


def _stored(member: Member | None) -> Stored:
    return (member.sheet.to_dict(), member.status) if member else None


class PartyLink:
    def __init__(self, saved: Saved, party: Party) -> None:
        self._saved, self._party = saved, party
        self._in_the_party = members.members_of(party.saved.history.now)
        self._ever_known = members.everyone_known(party.saved.history.now).keys()
        # Notes are taken in by their names, so those begin with the time.
        self._sitting, self._count = f"{time.time_ns():020}x{os.urandom(3).hex()}", 0
        self._is_counted = any(each.fight == saved.header.identity for each in party.fights)
        self._was_a_plan = members.is_a_plan(saved.history)
        self._sent = self._members(self._was_a_plan)
        # What was chosen in a plan has not been sent yet.
        as_sent = members.last_line_up(saved.history) if self._was_a_plan else None
        self._settings = (as_sent or saved.history.now).settings.to_dict()
        was_chosen = self._was_a_plan and saved.mode != saved.header.dice
        self._mode = saved.mode if party.fights and not was_chosen else None
        self._unconfirmed: Path | None = None
        self._warned: set[str] = set()

    def _members(self, is_a_plan: bool) -> dict[str, Member]:
        """A plan's newcomers are not in the party until it is played."""
        everyone = members.members_of(self._saved.history.now)
        return {k: v for k, v in everyone.items() if not is_a_plan or k in self._ever_known}

    def catch_up(self, draft: Draft) -> list[str]:
        """Bring a plan up to date, and give what there is to say about it."""
        history, party = self._saved.history, self._party
        was_played = any(step.round for step in history.steps)
        if was_played or not members.is_a_plan(history) or self._follows_an_earlier_fight():
            return []
        members.catch_up(draft, history, party.saved.history.now)
        said = [f"The line-up is brought up to date. {party.origin()}"] if draft.events else []
        theirs = members.chosen_settings(party.saved.history.now)
        ours = history.now.settings.to_dict()
        if party.fights:
            theirs["dice"], ours["dice"] = party.saved.mode, self._saved.mode
        return said + [
            f"{party.title} last played with {key} {value}, and this fight has {ours[key]}."
            for key, value in theirs.items()
            if ours[key] != value
        ]

    def _follows_an_earlier_fight(self) -> bool:
        """A plan from before parties had records does not say so, but its members give it away."""
        header, record = self._saved.header, self._party.saved.history
        played = [event for event in record.steps[0].events if isinstance(event, Returned)]
        if header.party_id or not played or header.created < Header.made_at(played[-1].fight):
            return False
        then, ours = members.members_of(record.at(0)), members.members_of(self._saved.history.at(0))
        return any(then.get(key, member) != member for key, member in ours.items())

    def before_saving(self, file: SaveFile) -> list[str]:
        """Leave a note of what the step being saved does to the party. Gives any warnings."""
        saved, is_a_plan = self._saved, members.is_a_plan(self._saved.history)
        if is_a_plan and self._was_a_plan:
            self._sent = self._members(is_a_plan)
            return []
        now, settings = self._members(is_a_plan=False), saved.history.now.settings.to_dict()
        changed = [key for key in self._sent | now if self._sent.get(key) != now.get(key)]
        if (
            self._is_counted
            and not changed
            and (settings, saved.mode) == (self._settings, self._mode)
        ):
            self._was_a_plan = is_a_plan
            return []
        note = Note(
            fight=saved.header.identity,
            title=saved.header.title,
            path=str(file.path.resolve()),
            size=file.size,
            checksum=file.checksum,
            members={key: (_stored(self._sent.get(key)), _stored(now.get(key))) for key in changed},
            settings={k: v for k, v in settings.items() if self._settings.get(k) != v},
            mode=saved.mode if saved.mode != self._mode else None,
        )
        try:
            self._count += 1
            self._unconfirmed = notes.write(
                self._party.id, f"{self._sitting}-{self._count:09}", note
            )
        except Refusal as refusal:
            return [f"The party {self._party.name} has not been told of this step: {refusal}"]
        return [warning for key in changed if (warning := self._warning(key, now.get(key)))]

    def _warning(self, key: str, member: Member | None) -> str:
        """Say once for each member that the party has moved on, and will hold a change back."""
        before, theirs = self._sent.get(key), self._in_the_party.get(key)
        is_news, record = key not in self._warned, self._party.saved.history
        self._warned.add(key)
        if not (is_news and is_disputed(record, self._saved.header.identity, key, before, member)):
            return ""
        party, name = (
            self._party.name,
            next(each.sheet.name for each in (theirs, before, member) if each),
        )
        return (
            f"{name} has changed in the party {party} since this fight, "
            f"and the party's {name} stands. {records.how_to_settle(party, name)}"
        )

    def after_saving(self, is_saved: bool) -> None:
        """An unsaved step's change goes with the next note instead."""
        path, self._unconfirmed = self._unconfirmed, None
        if path and is_saved:
            notes.confirm(path)
            history = self._saved.history
            self._sent, self._was_a_plan = (
                self._members(is_a_plan=False),
                members.is_a_plan(history),
            )
            self._settings, self._mode = history.now.settings.to_dict(), self._saved.mode
            self._is_counted = True
        elif path:
            disk.remove(path)

    def moved(self) -> None:
        """The fight is in another file, which the next note will name."""
        self._is_counted = False

    def close(self) -> list[str]:
        """Have the record take the notes in. Gives what it has held back, if that is news."""
        if not self._count:
            return []
        try:
            party = records.brought_up_to_date(records.read(self._party.name))
        except Refusal as refusal:
            return [f"The party {self._party.name} will learn of this fight later: {refusal}"]
        return [each for each in party.disputes() if each not in self._party.disputes()]
