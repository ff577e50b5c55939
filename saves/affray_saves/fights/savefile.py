"""The one writer of a save. It keeps the file's bytes, and adds to them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from affray_saves.fights import save_format
from affray_saves.fights.loading import load_bytes
from affray_saves.fights.replacer import Replacer
from affray_saves.fights.replaying import SavedFight
from affray_saves.fights.save_format import ENTRY_START, SUMMARY_START, SaveSummary
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.disk import FileProblem
from affray_saves.files.drive_cache import Flusher
from affray_saves.files.locks import InUse, Lock

THIS_FORMAT = f"{save_format.BANNER}format = {save_format.FORMAT}\n".encode()
"""How a save that is in this Affray's format begins."""
PIECE_SIZE = 64 * 1024
"""A file is compared in pieces of this size, which stay in the processor's cache."""
COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)


class _OnDisk(NamedTuple):
    """What the file should hold: so many bytes from the start of the body, and then the rest."""

    body_size: int
    rest: bytes


class SaveFile:
    """A save that is open for writing. It holds the save's lock until it is closed.

    Entries are added to the body in memory, and `save` writes the body and a summary to disk.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.unsaved = 0  # How many entries have been added since the last save that worked.
        self.problem = ""  # Why the last save failed, if it did.
        self._body = bytearray()  # All but the summary.
        self._checksum = 0
        self._on_disk = _OnDisk(0, b"")
        with disk.reporting_errors(path, "opened"):
            self._real = path.resolve()  # A symlink stays one.
        self._replacer = Replacer(self._real, self._check_unchanged)
        self._lock = Lock(self._real)
        self._flusher = Flusher(self._real.parent)

    @staticmethod
    def create(path: Path, data: bytes) -> "SaveFile":
        """Make and open a new save that holds these bytes. If it is refused, no file is left."""
        file = SaveFile(path)
        try:
            # Another Affray may still be playing a fight that was deleted from under this name.
            if os.path.lexists(file._lock.path) and not os.path.lexists(path):
                file._take_lock()
            disk.create(path, data)
            file.adopt(data)
        except BaseException:
            file.close()
            raise
        return file

    def save_as(self, path: Path, summary: SaveSummary) -> "SaveFile":
        """Close this save, and return a new one at `path` that takes over from it.

        If the new one is refused, this one stays open.
        """
        self.close()  # The name may be its own, if its file has been deleted.
        try:
            return SaveFile.create(path, self.contents(summary))
        except FileProblem:
            with suppress(InUse):
                self._take_lock()
            raise

    def open(self) -> SavedFight:
        """Take the lock, and load the fight that the file holds."""
        with disk.reporting_errors(self.path, "read"):
            disk.retry_if_being_replaced(self.path.stat)
        self._take_lock()
        try:
            data = disk.read(self.path, save_format.MOST_BYTES)
            saved = load_bytes(self.path, data)
        except BaseException:
            self.close()
            raise
        self.adopt(data)
        return saved

    def adopt(self, data: bytes) -> None:
        """Carry on from these bytes, which are what the file holds."""
        self._take_lock()
        if data.startswith(THIS_FORMAT) and save_format.is_untouched(data):
            end = data.rindex(save_format.SUMMARY.encode())
            self._body = bytearray(data[:end])
            self._on_disk = _OnDisk(end, data[end:])
        else:
            self._body = bytearray(_edited_body(self.path, data))
            self._on_disk = _OnDisk(0, data)
        self._checksum = save_format.checksum_of(self._body)

    def _take_lock(self) -> None:
        if not self._lock.take():
            raise InUse(self.path)
        if not self._lock.held:  # Then only the check before each rename guards the file.
            self._replacer.use_own_temporary_file()

    def close(self) -> None:
        self._replacer.drop_head_start()
        self._flusher.finish()
        self._lock.release()

    @property
    def size(self) -> int:
        """The length in bytes of the body, which is all but the summary."""
        return len(self._body)

    @property
    def checksum(self) -> int:
        """The checksum of the body."""
        return self._checksum

    def add(self, entry: str) -> None:
        """Add an entry to the body. It reaches the disk at the next `save`."""
        block = entry.encode()
        self._body += block
        self._checksum = save_format.checksum_of(block, self._checksum)
        self.unsaved += 1

    def take_back(self, entry: str) -> None:
        """Drop the last entry, if it is this one."""
        block = entry.encode()
        if block and self._body.endswith(block):
            self._replacer.drop_head_start()
            kept, rest = self._on_disk
            end = len(self._body) - len(block)
            self._on_disk = _OnDisk(min(kept, end), bytes(self._body[end:kept]) + rest)
            del self._body[end:]
            self._checksum = save_format.checksum_of(self._body)

    def checkpoint(self) -> Callable[[], None]:
        """Return a function that reverses whatever is added, or taken back, from now on."""
        before = bytearray(self._body), self._checksum, self.unsaved

        def go_back() -> None:
            self._replacer.drop_head_start()
            kept, rest = self._on_disk
            self._on_disk = _OnDisk(0, bytes(self._body[:kept]) + rest)
            self._body, self._checksum, self.unsaved = before

        return go_back

    def contents(self, summary: SaveSummary) -> bytes:
        """Return the bytes of the whole file, as `save` would write them."""
        return bytes(self._body) + save_format.summary_bytes(summary, self._checksum)

    def save(self, summary: SaveSummary) -> None:
        """Write the file. If that fails, `problem` says why, and the next call tries again."""
        ending = save_format.summary_bytes(summary, self._checksum)
        try:
            self._take_lock()
            with disk.reporting_errors(self.path, "saved"):
                self._replacer.replace(self._body, ending)
                self._on_disk = _OnDisk(len(self._body), ending)
                disk.sync_folder(self._real.parent)
        except FileProblem as failure:
            self.problem = failure.problems[0]
        else:
            self.unsaved = 0
            self.problem = ""
            self._flusher.flush_soon()
            self._replacer.begin_head_start()

    def _check_unchanged(self) -> None:
        if not self._is_as_we_left_it():
            raise FileProblem(self.path, "was changed by something else, and is left alone.")

    def _is_as_we_left_it(self) -> bool:
        kept, rest = self._on_disk
        with self._real.open("rb", buffering=0) as file:
            for start in range(0, kept, PIECE_SIZE):
                size = min(PIECE_SIZE, kept - start)
                piece = file.read(size)
                if len(piece) != size or not self._body.startswith(piece, start):
                    return False
            return file.readall() == rest


def _edited_body(path: Path, data: bytes) -> bytes:
    """Return a body to add to, from a save that is older or that an editor has touched.

    Comments are kept.
    """
    text = decoding.decode(path, data)
    found = save_format.FORMAT_LINE.search(text)
    old_format = int(found[1]) if found else save_format.FORMAT
    if old_format < save_format.FORMAT:
        text = save_format.FORMAT_LINE.sub(f"format = {save_format.FORMAT}", text, count=1)
        marker = save_format.entry_text("upgrade", from_format=old_format)
        return _without_the_summary(path, text) + marker.encode()
    return _without_the_summary(path, text)


def _without_the_summary(path: Path, text: str) -> bytes:
    """Return a save's text without its summary, but with any comments that were in that."""
    body, *ending = SUMMARY_START.split(text, maxsplit=1)
    if ending and ENTRY_START.search(body) and not ENTRY_START.search(ending[0]):
        comments = COMMENT_LINE.findall(ending[0])
        return "\n".join([body.rstrip("\n"), *comments, ""]).encode()
    # Its tables have been laid out in some other way, which cannot be added to.
    return save_format.body_text(toml_reader.parse(path, text)).encode()


def format_save(saved: SavedFight) -> bytes:
    """Return the bytes of a new save that holds the steps in effect, and none that was undone."""
    header = saved.header.replace(dice=saved.mode, party=saved.party)
    steps = saved.history.in_effect
    blocks = [
        save_format.step_text(step, number, steps[number - 1] if number else None)
        for number, step in enumerate(steps)
    ]
    if saved.history.now.is_party and saved.notes:
        blocks[0] = save_format.with_notes(blocks[0], sorted(saved.notes))
    summary = SaveSummary.of(saved.history.now, saved.party)
    return save_format.save_bytes(header, blocks, summary)
