"""Keeping a party in step with a fight of theirs that is open for play."""

from pathlib import Path

from affray_rules.engine.draft import Draft
from affray_rules.engine.events.party import Disputed, Returned
from affray_rules.errors import Refusal
from affray_rules.party import disputes, members, plans
from affray_rules.party.tracking import Tracker
from affray_saves.fights.replaying import SavedFight
from affray_saves.fights.save_format import Header
from affray_saves.party import identity, messages, missed, notes, parties, records
from affray_saves.party.notes import Note
from affray_saves.party.records import Party


class PartyLink:
    """Sends a party a note of each step that matters to it, and gathers what to tell the GM.

    If the party cannot be reached, the steps still get their notes' ids, so it can catch up later.
    """

    def __init__(self, saved: SavedFight, path: Path, warnings: list[str]) -> None:
        """Whatever the GM should be told is added to `warnings`, now and later."""
        self._saved, self._warnings = saved, warnings
        self._tracker = Tracker(saved.history, saved.mode, saved.header.dice)
        self._last_id = max(saved.notes, default="")
        self._unsent: list[Note] = []
        self._has_sent = self._has_failed = False
        self._warned_of: set[str] = set()  # The members whose held changes have been told of.
        self._held_before: set[str] = set()  # The ids of steps that were held back before this.
        self._party: Party | None = None
        self._party_knows_the_file = False
        try:
            party = self._party = self._read_the_party()
        except Refusal as refusal:
            warnings.append(f"This fight cannot reach its party. {refusal}")
            return
        self._party_knows_the_file = any(f.fight == saved.header.identity for f in party.fights)
        warnings += party.news
        self._held_before = {held.step for held in disputes.held_back(party.saved.history)}
        if party.missed:
            warnings += party.disputes()
        if difference := missed.difference_from(party.saved, saved, path):
            self._unsent.append(difference)
            self.send_notes()

    def _read_the_party(self) -> Party:
        if not (name := identity.party_of(self._saved.header, self._saved.party)):
            raise parties.no_such(self._saved.party)
        return records.read_and_record(name, self._saved.history.game)

    # From the party to a plan.

    def update_plan(self, draft: Draft) -> None:
        """If the fight is only a plan, give it the members as they now are."""
        history, party = self._saved.history, self._party
        was_played = any(step.round for step in history.steps)
        if not party or was_played or not plans.is_a_plan(history):
            return
        if self._follows_an_earlier_fight(party):
            return
        plans.update_plan(draft, history, party.saved.history.now)
        if draft.events:
            self._warnings.append(f"The line-up is brought up to date. {party.origin()}")
        partys = members.chosen_settings(party.saved.history.now)
        fights = history.now.settings.to_dict()
        if party.fights:
            partys["dice"], fights["dice"] = party.saved.mode, self._saved.mode
        self._warnings += [
            f"{party.title} last played with {key} {value}, and this fight has {fights[key]}."
            for key, value in partys.items()
            if fights.get(key, value) != value
        ]

    def _follows_an_earlier_fight(self, party: Party) -> bool:
        """Say whether a plan of format 1 was made with `--after`. Only its members give it away."""
        header, record = self._saved.header, party.saved.history
        played = [event for event in record.steps[0].events if isinstance(event, Returned)]
        if header.party_id or not played or header.created < Header.made_at(played[-1].fight):
            return False
        in_the_party = members.members_of(record.at(0))
        in_the_plan = members.members_of(self._saved.history.at(0))
        return any(in_the_party.get(key, member) != member for key, member in in_the_plan.items())

    # From the fight to the party.

    def note_the_step(self, path: Path) -> str:
        """Make a note of what has just happened, and return its id, if one is needed."""
        news = self._tracker.look(self._saved.mode)
        if news is None or (self._party_knows_the_file and not news.matters):
            return ""
        self._last_id, self._party_knows_the_file = notes.new_id(self._last_id), True
        self._unsent.append(Note.of(self._last_id, news, self._saved, path))
        return self._last_id

    def note_a_move(self) -> None:
        """Have the next step tell the party which file the fight is now in."""
        self._party_knows_the_file = False

    def send_notes(self) -> None:
        """Send the notes of the steps that have now been saved."""
        party = self._party
        while party and self._unsent:
            try:
                notes.write(party.id, self._unsent[0])
            except Refusal as refusal:
                if not self._has_failed:
                    self._warnings.append(f"The party {party.title} will catch up later: {refusal}")
                self._has_failed = True
                return
            self._has_sent = True
            records.apply_notes(party, [self._unsent.pop(0)])  # To this copy of it alone.
            self._warn_of_held_changes(party)

    def _warn_of_held_changes(self, party: Party) -> None:
        """Say, once for each member, that the party is holding back what this fight did."""
        new: list[Disputed] = [
            held
            for held in disputes.held_back(party.saved.history)
            if held.fight == self._saved.header.identity and held.step not in self._held_before
        ]
        steps = [
            s for s in disputes.by_step(new) if any(h.member not in self._warned_of for h in s)
        ]
        self._warned_of.update(held.member for held in new)
        self._warnings += messages.about_held_changes(party.name, [h for s in steps for h in s])

    def close(self) -> None:
        """Have the party's record take in the notes that were sent."""
        if not (self._party and self._has_sent):
            return
        try:
            self._warn_of_held_changes(self._read_the_party())
        except Refusal as refusal:
            self._warnings.append(f"The party {self._party.title} will catch up later: {refusal}")
