"""Finding the steps of a party's fights that the party has never heard of.

A fight may have been played on another machine, or while the party's folder could not be written,
or Affray may have been killed between saving a step and leaving its note.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from affray_rules.errors import Refusal
from affray_rules.party.tracking import Tracker
from affray_saves.fights import catalog, loading, save_format
from affray_saves.fights.save_format import Header
from affray_saves.files import decoding, disk
from affray_saves.party import identity
from affray_saves.party.notes import Note

HEAD = 2_000
"""So many bytes from the start of a save are enough to tell whose it may be."""
SEED = re.compile(r"^seed = (-?[0-9]+)", re.MULTILINE)
NOTE_ID = re.compile(r'\nnotes = \[\s*"([^"]+)"')


def find(name: str, record: Header, heard: set[str], warnings: list[str]) -> list[Note]:
    """Return a note for each such step. `heard` has the ids of all the notes and fights known."""
    found: list[Note] = []
    for path in _fights_that_may_be_theirs(record, heard):
        header, text = None, ""
        with suppress(Refusal):
            text = decoding.decode_loosely(disk.read(path, save_format.MOST_BYTES))
            header = catalog.read_header(path)
        if not (header and _may_have_news(header, text, heard)):
            continue
        summary = catalog.describe(path).summary
        if identity.party_of(header, summary.party if summary else header.party) != name:
            continue
        try:
            known = heard | {note.id for note in found}  # A copy of a fight has the same notes.
            found += list(_unheard_notes(path, known, is_known=header.identity in heard))
        except Refusal:
            warnings.append(
                f"{path} is damaged, and some of what it did has not reached the party."
            )
    return found


def _fights_that_may_be_theirs(record: Header, heard: set[str]) -> Iterator[Path]:
    """Sift the saves by their first lines alone, since there may be thousands of them."""
    party_ids = [party_id for party_id in (record.identity, record.party_id) if party_id]
    seeds = {fight.partition("@")[0] for fight in heard if "@" in fight}
    for path in catalog.paths():
        with suppress(Refusal):
            head = decoding.decode_loosely(disk.read_start(path, HEAD))
            seed = SEED.search(head)
            if any(party_id in head for party_id in party_ids) or (seed and seed[1] in seeds):
                yield path


def _may_have_news(header: Header, text: str, heard: set[str]) -> bool:
    has_steps_without_ids = header.format < 3 or "\nfrom_format = " in text
    if has_steps_without_ids and header.identity not in heard:
        return True
    return not heard.issuperset(NOTE_ID.findall(text))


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
            note_id = f"{int(saved.header.created.timestamp() * 10**9) + number:020}-old"
        else:
            continue
        if note_id not in heard:
            yield Note.of(note_id, news, saved, path)
