"""Keeping up with a save that another process is writing."""

from contextlib import suppress
from pathlib import Path

from affray_rules.errors import Refusal
from affray_saves import disk, documents, layout, loading
from affray_saves.layout import Entry


class Follower:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = self._stamp_now()
        self._data = disk.read(path, layout.MOST_BYTES)
        self.saved = loading.load_bytes(path, self._data)
        self.stale = False  # The file cannot be read just now, so this is the last good state.

    def _stamp_now(self) -> tuple[int, ...]:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return ()

    def catch_up(self) -> bool:
        """Whether anything has changed."""
        stamp, self._stamp = self._stamp, self._stamp_now()
        if stamp == self._stamp:
            return False
        try:
            data = disk.read(self.path, layout.MOST_BYTES)
            if not self._read_only_what_is_new(data):
                self.saved = loading.load_bytes(self.path, data)
            self._data, self.stale = data, False
        except Refusal:
            self.stale = True
        return True

    def _read_only_what_is_new(self, data: bytes) -> bool:
        known = self._data.rfind(layout.SUMMARY.encode())
        if not (layout.untouched(data) and data.startswith(memoryview(self._data)[:known])):
            return False
        history = self.saved.history
        for raw in documents.parse(self.path, data[known:].decode()).get("history", ()):
            entry = Entry.model_validate(raw)
            if entry.to is not None:
                history.go_to(entry.to)
            if entry.events is not None:
                events = loading.events_of(history.game).validate_python(entry.events)
                history.replay(entry.command, events)
        return True
