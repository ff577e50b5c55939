"""What the page shows just now: the fight that the GM is playing, or the party between fights."""

import json
from contextlib import suppress
from pathlib import Path

from affray import error_log
from affray.draw.cells import harmless
from affray.page import address
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.readers.players.page_state import AwaitedRoll, page_state
from affray_rules.readers.players.view import title_for_players
from affray_saves.fights import now_playing
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.files.disk import stamp_of
from affray_saves.party import parties

# The state while there is no fight or party to show.
WAITING: Raw = {
    "title": "Affray",
    "stage": "waiting",
    "round": 0,
    "phase": "",
    "active": "",
    "next": "",
    "result": "",
    "order": [],
    "party": [],
    "story": [],
    "latest": [],
    "notice": "",
    "asked": None,
    "stale": False,
}


def _make_harmless(value: object) -> object:
    """Return a copy of some JSON data, with the control characters in its strings replaced."""
    match value:
        case str():
            return harmless(value)
        case dict():
            return {key: _make_harmless(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_make_harmless, value))
    return value


def _roll_asked_for(follower: Follower) -> AwaitedRoll | None:
    """Return the roll that the GM is waiting for, if it belongs to this very step of this save."""
    note = now_playing.asking()
    if not note:
        return None
    if note.path != str(follower.path.resolve()) or note.step != follower.saved.history.position:
        return None
    return AwaitedRoll(note.who, note.purpose, note.dice)


class Feed:
    """The page's state as JSON, kept up to date from the files on disk. It never writes any.

    It follows one fight, or with none given, whichever fight or party the GM turns to.
    """

    def __init__(self, fight: Path | None) -> None:
        self._fight = Follower(fight) if fight else None
        self._follows_the_gm = fight is None
        self._party: Follower | None = None
        # Besides the saves that are followed, a change to any of these can change the page.
        self._note_paths = [
            places.playing_note(),
            places.moves(),
            places.party_note(),
            places.page_secret(),
        ]
        self._stamps: list[tuple[object, ...]] = []
        self._last_failure = ""
        self.secret = ""
        self.state = b""
        self.read_changes()

    def read_changes(self) -> bool:
        """Read what has been written since the last call, and say whether the pages have news."""
        followers = [follower for follower in (self._fight, self._party) if follower]
        paths = self._note_paths + [follower.path for follower in followers]
        stamps = [*map(stamp_of, paths), now_playing.asking() or ()]
        if stamps == self._stamps and not any(follower.stale for follower in followers):
            return False
        self._stamps = stamps
        before = (self.secret, self.state)
        self.secret = address.read_secret()
        try:
            state = _make_harmless(self._build_state())
        except Exception as error:  # The pages keep the last good state, and say that it is old.
            if repr(error) != self._last_failure:
                self._last_failure = repr(error)
                error_log.log_error(error)
            state = (json.loads(self.state) if self.state else WAITING) | {"stale": True}
        self.state = json.dumps(state, separators=(",", ":")).encode()
        return (self.secret, self.state) != before

    def _follow_party_in_hand(self) -> None:
        """Follow the record of the party that the GM has turned to, and no other."""
        record = now_playing.party_in_hand() if self._follows_the_gm else None
        if self._party and (self._party.path != record or self._party.stale):
            self._party = None
        if record and not self._party:
            with suppress(Refusal):
                self._party = Follower(record)

    def _choose_follower(self) -> Follower | None:
        """Return the follower of the party in hand, or else of the fight, if there is either."""
        self._follow_party_in_hand()
        if not self._fight:
            with suppress(Refusal):
                self._fight = Follower.of_the_gm()
        return self._party if self._party else self._fight

    def _build_state(self) -> Raw:
        """Read the newest steps, and return what the players may know of them."""
        follower = self._choose_follower()
        if not follower:
            return WAITING
        follower.read_new_steps()
        history = follower.saved.history
        if follower is self._party:
            title = parties.title_of(follower.path.stem)
        else:
            title = title_for_players(history.now, otherwise=follower.saved.party)
        state = page_state(history, _roll_asked_for(follower))
        return {"title": title, "stale": follower.stale} | state
