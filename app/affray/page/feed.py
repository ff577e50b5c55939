"""What the page shows just now: the fight that the GM is playing, or the party between fights."""

import json
from contextlib import suppress
from pathlib import Path

from affray.draw.cells import harmless
from affray.page import address
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.readers.players_state import Asked, players_state
from affray_saves.fights import now_playing
from affray_saves.fights.following import Follower
from affray_saves.files import places
from affray_saves.files.disk import stamp_of
from affray_saves.party import parties

WAITING: Raw = {
    "title": "Affray",
    "stage": "waiting",
    "round": 0,
    "active": "",
    "next": "",
    "result": "",
    "order": [],
    "story": [],
    "sheets": [],
    "asked": None,
    "stale": False,
}


def _made_harmless(value: object) -> object:
    match value:
        case str():
            return harmless(value)
        case dict():
            return {key: _made_harmless(each) for key, each in value.items()}
        case list() | tuple():
            return list(map(_made_harmless, value))
    return value


class Feed:
    """It follows one fight, or with none given, the GM. It only ever reads."""

    def __init__(self, fight: Path | None) -> None:
        self._fight = Follower(fight) if fight else None
        self._roaming = fight is None
        self._party: Follower | None = None
        notes = places.playing, places.moves, places.party_in_hand, places.asking
        self._notes = [place() for place in (*notes, places.page_secret)]
        self._stamps: list[tuple[object, ...]] = []
        self.secret, self.state = "", b""
        self.catch_up()

    def catch_up(self) -> bool:
        """Read whatever has been written since, and say whether the pages need telling."""
        followed = [each for each in (self._fight, self._party) if each]
        stamps = [stamp_of(path) for path in (*self._notes, *(each.path for each in followed))]
        if stamps == self._stamps and not any(each.stale for each in followed):
            return False
        self._stamps, before = stamps, (self.secret, self.state)
        self.secret = address.secret()
        self.state = json.dumps(_made_harmless(self._describe()), separators=(",", ":")).encode()
        return (self.secret, self.state) != before

    def _follow(self) -> Follower | None:
        record = now_playing.party_in_hand() if self._roaming else None
        if not record or (self._party and (self._party.path != record or self._party.stale)):
            self._party = None
        with suppress(Refusal):
            self._party = self._party or (Follower(record) if record else None)
        with suppress(Refusal):
            self._fight = self._fight or Follower.of_the_gm()
        if follower := self._party or self._fight:
            follower.read_new_steps()
        return follower

    def _describe(self) -> Raw:
        if not (follower := self._follow()):
            return WAITING
        history, note, asked = follower.saved.history, now_playing.asking(), None
        if note and (note.path, note.step) == (str(follower.path.resolve()), history.position):
            asked = Asked(note.who, note.label, note.dice)
        is_party = follower is self._party
        title = parties.title_of(follower.path.stem) if is_party else follower.saved.header.title
        return {"title": title, "stale": follower.stale} | players_state(history, asked)
