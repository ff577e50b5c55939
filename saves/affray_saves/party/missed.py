"""Finding the steps of a party's fights that the party has never heard of.

A fight may have been played on another machine, or while the party's folder could not be written,
or Affray may have been killed between saving a step and leaving its note.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from affray_rules.engine.events.party import Disputed, Returned
from affray_rules.engine.history import History
from affray_rules.errors import Refusal
from affray_rules.party import plans
from affray_rules.party.members import Member, for_game, members_of
from affray_rules.party.tracking import Change, News, Tracker
from affray_saves.fights import catalog, loading, save_format
from affray_saves.fights.replaying import SavedFight
from affray_saves.fights.save_format import Header
from affray_saves.files import decoding, disk
from affray_saves.party import identity
from affray_saves.party.notes import Note

HEAD = 2_000
"""So many bytes from the start of a save are enough to tell whose it may be."""
SEED_AND_DATE = re.compile(r"^seed = (-?[0-9]+)\ncreated = (\S+)[ T](\S+)", re.MULTILINE)
NOTE_ID = re.compile(r'\nnotes = \[\s*"([^"]+)"')
FIRST_FORMAT_WITH_IDS = 3


def find(name: str, record: Header, heard: set[str], warnings: list[str]) -> list[Note]:
    """Return a note for each such step. `heard` has the ids of all the notes and fights known."""
    found: list[Note] = []
    for path in catalog.save_paths():
        if not _may_have_news(path, record, heard):
            continue
        _, header, summary, _ = catalog.describe(path)
        if (
            not header
            or identity.party_of(header, summary.party if summary else header.party) != name
        ):
            continue
        try:
            known = heard | {note.id for note in found}  # A copy of a fight has the same notes.
            found += list(_unheard_notes(path, known, is_known=header.identity in heard))
        except Refusal:
            warnings.append(
                f"{path} is damaged, so the party lacks some of what it did. Recover it."
            )
    return found


def _may_have_news(path: Path, record: Header, heard: set[str]) -> bool:
    """Sift a save by its text alone, since there may be thousands of them."""
    with suppress(Refusal):
        head = decoding.decode_loosely(disk.read_start(path, HEAD))
        found = SEED_AND_DATE.search(head)
        is_known = found is not None and f"{found[1]}@{found[2]}T{found[3]}" in heard
        party_ids = filter(None, (record.identity, record.party_id))
        if not (is_known or any(party_id in head for party_id in party_ids)):
            return False
        text = decoding.decode_loosely(disk.read(path, save_format.MOST_BYTES))
        if not heard.issuperset(NOTE_ID.findall(text)):
            return True
        number = save_format.FORMAT_LINE.search(head)
        is_old = "\nfrom_format = " in text or (number and int(number[1]) < FIRST_FORMAT_WITH_IDS)
        return bool(is_old) and not is_known and text.count(save_format.ENTRY) > 1
    return False


def _unheard_notes(path: Path, heard: set[str], is_known: bool) -> Iterator[Note]:
    """Go through a fight as it was played, and make again each note that is not among `heard`.

    Steps from before format 3 have no ids, so they count only if the whole fight is unknown.
    """
    tracker = None
    for number, (entry, saved) in enumerate(loading.entry_by_entry(path)):
        if tracker is None:
            tracker = Tracker(saved.history, saved.mode, saved.mode)
            continue
        news = tracker.look(saved.mode)
        if news and entry.notes:
            note_id = entry.notes[0]
        elif news and news.matters and not is_known:
            note_id = _made_up_id(saved.header, number)
        else:
            continue
        if note_id not in heard:
            yield Note.of(note_id, news, saved, path)


def _made_up_id(fight: Header, number: int) -> str:
    """Return an id for an entry that has none. It is the same each time, and sorts by the date."""
    return f"{int(fight.created.timestamp() * 10**9) + number:020}-old"


def difference_from(record: SavedFight, fight: SavedFight, path: Path) -> Note | None:
    """For a fight whose steps have no ids, return what it seems to have done unheard, to offer.

    That is whatever it did to a member after the state in which it last left them to the party.
    """
    note_id = _made_up_id(fight.header, 0)
    if fight.header.format >= FIRST_FORMAT_WITH_IDS or note_id in record.notes:
        return None
    if fight.header.identity not in record.notes:
        return None
    states = [members_of(state.history.now) for _, state in loading.entry_by_entry(path)]
    as_taken = members_of(plans.last_line_up(fight.history) or fight.history.at(0))
    events = (event for step in record.history.steps for event in step.events)
    disputed = {event.member for event in events if isinstance(event, Disputed)}
    last_heard = _as_last_heard(record.history, fight.header.identity)
    changes = {}
    for key, now in states[-1].items():
        heard = (
            for_game(last_heard[key], fight.history.game)
            if key in last_heard
            else as_taken.get(key)
        )
        if key in disputed or heard in (None, now):
            continue
        if any(state.get(key) == heard for state in states):  # Or else this is an older copy.
            changes[key] = Change(heard, now)
    news = News(changes, {}, {}, changes_the_mode=False, is_doubtful=True)
    return Note.of(note_id, news, fight, path) if changes else None


def _as_last_heard(record: History, fight: str) -> dict[str, Member]:
    """Return each member whom this fight has changed in the party, as it last left them there."""
    heard: dict[str, Member] = {}
    for number, step in enumerate(record.steps):
        if any(isinstance(event, Returned) and event.fight == fight for event in step.events):
            before = members_of(record.at(number - 1)) if number else {}
            after = members_of(record.at(number))
            heard |= {key: member for key, member in after.items() if before.get(key) != member}
    return heard
