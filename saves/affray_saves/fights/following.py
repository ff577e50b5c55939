"""Keeping up with a save that another process is writing."""

from contextlib import suppress
from pathlib import Path

from affray_rules.errors import Refusal
from affray_saves.fights import catalog, loading, now_playing, save_format
from affray_saves.fights.replaying import apply_entry
from affray_saves.files import disk, places, toml_reader
from affray_saves.files.disk import stamp_of


class Follower:
    """Follows a fight, through `saveas` too. If `roaming`, it goes on to any that the GM plays."""

    def __init__(self, path: Path, roaming: bool = False) -> None:
        self.path = path
        self._roaming = roaming
        self._moves_seen = len(now_playing.moves())
        self._stamp = stamp_of(self.path)
        self._data = disk.read(path, save_format.MOST_BYTES)
        self.saved = loading.load_bytes(path, self._data)
        self.stale = False  # The file cannot be read just now, so this is the last good state.

    @staticmethod
    def of_the_gm() -> "Follower":
        """Return a roaming follower of the fight that is being played, or was played last."""
        if path := _being_played():
            return Follower(path, roaming=True)
        if last := catalog.played_last(catalog.saved_fights()):
            return Follower(last.path, roaming=True)
        raise Refusal("There is no saved fight to watch yet.")

    def _find_the_file(self) -> None:
        """Update `path` if the save has moved, or if a roaming follower's GM has gone elsewhere."""
        for old, new in now_playing.moves()[self._moves_seen :]:
            self._moves_seen += 1
            if old == self.path.resolve():
                self.path = new
        if self._roaming:
            self.path = _being_played() or self.path

    def read_new_steps(self) -> bool:
        """Read what is new in the save, and say whether there was anything."""
        self._find_the_file()
        stamp = stamp_of(self.path)
        if stamp and stamp == self._stamp:
            return False
        was_stale = self.stale
        self.stale = True  # Until the file has been read.
        self._stamp = ()
        with suppress(Refusal):
            data = disk.read(self.path, save_format.MOST_BYTES)
            # A failed read is always tried again. Damage is slow to find, so it is retried once.
            self._stamp = stamp if was_stale else ()
            if not self._read_only_what_is_new(data):
                self.saved = loading.load_bytes(self.path, data)
            self._data = data
            self._stamp = stamp
            self.stale = False
        return not (was_stale and self.stale)

    def _read_only_what_is_new(self, data: bytes) -> bool:
        """Apply just the entries that were added. Return False if the whole must be loaded."""
        known_size = self._data.rfind(save_format.SUMMARY.encode())
        known = memoryview(self._data)[:known_size]
        if not (known_size > 0 and save_format.is_untouched(data) and data.startswith(known)):
            return False
        self._data = b""  # If this stops halfway, the next try must start from the top.
        for raw in toml_reader.parse(self.path, data[known_size:].decode()).get("history", ()):
            apply_entry(self.saved, raw)
        return True


def _being_played() -> Path | None:
    """Return the save that the GM is playing, if one is noted and it is still there."""
    now = now_playing.playing()
    if now and places.is_file(Path(now.path)):
        return Path(now.path)
    return None
