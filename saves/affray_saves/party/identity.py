"""Which party a fight belongs to, when parties get renamed and their records get copied.

A fight holds the identity of its party's record. A copy of the record, made by hand, by a program
that syncs folders or by a kill during a rename, has the same identity, and is called a twin. Only
the original hears from fights, until the twin is made a party of its own.
"""

from contextlib import suppress
from pathlib import Path

from affray_rules.engine.events.party import Returned
from affray_rules.errors import Refusal
from affray_saves.fights import catalog, loading
from affray_saves.fights.replaying import SavedFight
from affray_saves.fights.save_format import Header
from affray_saves.fights.savefile import format_save
from affray_saves.files import disk, locks
from affray_saves.files.file_names import is_same_name, slug
from affray_saves.party import parties
from affray_saves.party.parties import PartyFiles


def _headers() -> dict[PartyFiles, Header | None]:
    """Return the header of each party that has a record. A damaged one gives None."""
    found = parties.all_parties()
    return {party: catalog.read_header(party.record) for party in found if party.record}


def name_in(record: Header, last_given: str) -> str:
    """Return the name that a record says its file has. A copy's file has another."""
    return last_given or slug(record.title)


def _original_first(headers: dict[PartyFiles, Header]) -> list[PartyFiles]:
    def signs_of_a_copy(party: PartyFiles) -> tuple[bool, ...]:
        assert party.record
        summary = catalog.describe(party.record).summary
        has_its_name = party.record.stem == name_in(
            headers[party], summary.party if summary else ""
        )
        has_its_title = bool(party.file and party.given_title)
        return not has_its_name, not has_its_title, not party.file

    return sorted(headers, key=signs_of_a_copy) if len(headers) > 1 else list(headers)


def with_its_twins(identity: str) -> list[PartyFiles]:
    """Return every party whose record has this identity, with the original first."""
    alike = {party: h for party, h in _headers().items() if h and h.identity == identity}
    return _original_first(alike)


def make_its_own_party(record: Path, title: str) -> None:
    """Give a twin an identity of its own. Its header keeps the old one, for fights made with it."""
    with locks.holding_lock(record):
        saved = loading.load(record)
        header = Header.new(saved.history.game, title).replace(party_id=saved.header.identity)
        disk.replace(
            record,
            format_save(
                SavedFight(header, saved.history, saved.mode, record.stem, [], saved.notes)
            ),
        )


def fights_in(record: Path) -> set[str]:
    """Return the identities of all the fights that a record tells of."""
    with suppress(Refusal):
        events = (event for step in loading.load(record).history.steps for event in step.events)
        return {event.fight for event in events if isinstance(event, Returned)}
    return set()


def party_of(fight: Header, called: str) -> str:
    """Return the present name of a fight's party, which the fight knows as `called`.

    It is empty if the fight has no party, or the party is gone.
    """
    if not called or fight.forked_from:
        return ""
    every_header = _headers()
    headers = {party: header for party, header in every_header.items() if header}
    candidates = _original_first({p: h for p, h in headers.items() if _is_of(fight, p, h)})
    named = parties.find(called)
    was_a_twin = named in headers and fight.party_id and headers[named].party_id == fight.party_id
    if candidates:
        original = candidates[0]
        is_a_twin = named in candidates[1:] or was_a_twin
        if named and is_a_twin and not _may_be_from(fight, called, original, headers[original]):
            return named.name  # Up to format 2, a fight could be made with a twin.
        return original.name
    # A damaged record is named, so that reading it says what is wrong.
    if named and (was_a_twin or not fight.party_id or None in every_header.values()):
        return named.name
    if not fight.party_id:  # A record's title is the name that its party first had.
        for party, header in headers.items():
            if slug(header.title) == slug(called):
                return party.name
    return ""


def _is_of(fight: Header, party: PartyFiles, record: Header) -> bool:
    """Say whether a fight belongs to this record. Some know no id, and then the record must say."""
    if fight.party_id:
        return record.identity == fight.party_id
    return _has_fought(party, fight)


def _may_be_from(fight: Header, called: str, party: PartyFiles, record: Header) -> bool:
    """Say whether a fight that knows its party by another name could still be this party's."""
    return is_same_name(called, record.title) or _has_fought(party, fight)


def _has_fought(party: PartyFiles, fight: Header) -> bool:
    return party.record is not None and fight.identity in fights_in(party.record)
