"""The one writer of a save. It keeps the file's bytes, and adds to them."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from affray_saves.fights import save_format
from affray_saves.fights.loading import load_bytes
from affray_saves.fights.replacer import Replacer
from affray_saves.fights.replaying import Saved
from affray_saves.fights.save_format import ENTRY_START, SUMMARY_START, SaveSummary
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.disk import FileProblem
from affray_saves.files.drive_cache import Flusher
from affray_saves.files.locks import InUse, Lock

THIS_FORMAT = f"{save_format.BANNER}format = {save_format.FORMAT}\n".encode()


class SaveFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.unsaved = 0
        self.problem = ""
        self._body = bytearray()  # All but the summary.
        self._checksum = 0
        self._on_disk: tuple[int, bytes] = (0, b"")  # So much of the body, and then these bytes.
        with disk.reporting(path, "opened"):
            self._real = path.resolve()  # A symlink stays one.
        self._replacer = Replacer(self._real, self._check_unchanged)
        self._lock = Lock(self._real)
        self._flusher = Flusher(self._real.parent)

    @staticmethod
    def create(path: Path, data: bytes) -> "SaveFile":
        """A new save that holds these bytes. If it is refused, no file is left."""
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

    def moved_to(self, path: Path, summary: SaveSummary) -> "SaveFile":
        """The save that takes over from this one, which stays open if that is refused."""
        self.close()  # The name may be its own, if its file has been deleted.
        try:
            return SaveFile.create(path, self.contents(summary))
        except FileProblem:
            with suppress(InUse):
                self._take_lock()
            raise

    def open(self) -> Saved:
        with disk.reporting(self.path, "read"):
            disk.between_renames(self.path.stat)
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
        if data.startswith(THIS_FORMAT) and save_format.untouched(data):
            end = data.rindex(save_format.SUMMARY.encode())
            self._body, self._on_disk = bytearray(data[:end]), (end, data[end:])
        else:
            self._body, self._on_disk = bytearray(_edited_body(self.path, data)), (0, data)
        self._checksum = crc32(self._body)

    def _take_lock(self) -> None:
        if not self._lock.take():
            raise InUse(self.path)
        if not self._lock.held:  # Then only the check before each rename guards the file.
            self._replacer.use_own_temporary_file()

    def close(self) -> None:
        self._replacer.forget()
        self._flusher.finish()
        self._lock.release()

    @property
    def size(self) -> int:
        return len(self._body)

    @property
    def checksum(self) -> int:
        """Of the first `size` bytes, which are all but the summary."""
        return self._checksum

    def add(self, entry: str) -> None:
        block = entry.encode()
        self._body += block
        self._checksum = crc32(block, self._checksum)
        self.unsaved += 1

    def take_back(self, entry: str) -> None:
        """Drop the last entry, if it is this one."""
        block = entry.encode()
        if block and self._body.endswith(block):
            self._replacer.forget()
            kept, rest = self._on_disk
            end = len(self._body) - len(block)
            self._on_disk = (min(kept, end), bytes(self._body[end:kept]) + rest)
            del self._body[end:]
            self._checksum = crc32(self._body)

    def checkpoint(self) -> Callable[[], None]:
        """Returns a function that drops whatever has been added, or taken back, since."""
        before = bytearray(self._body), self._checksum, self.unsaved

        def go_back() -> None:
            self._replacer.forget()
            kept, rest = self._on_disk
            self._on_disk = (0, bytes(self._body[:kept]) + rest)
            self._body, self._checksum, self.unsaved = before

        return go_back

    def contents(self, summary: SaveSummary) -> bytes:
        return bytes(self._body) + save_format.summary_bytes(summary, self._checksum)

    def save(self, summary: SaveSummary) -> None:
        """If this fails, `problem` says why, and the next call tries again."""
        ending = save_format.summary_bytes(summary, self._checksum)
        try:
            self._take_lock()
            with disk.reporting(self.path, "saved"):
                self._replacer.replace(self._body, ending)
                self._on_disk = (len(self._body), ending)
                disk.sync_folder(self._real.parent)
        except FileProblem as failure:
            self.problem = failure.problems[0]
        else:
            self.unsaved, self.problem = 0, ""
            self._flusher.soon()
            self._replacer.get_ready()

    def _check_unchanged(self) -> None:
        if not self._is_as_we_left_it():
            raise FileProblem(self.path, "was changed by something else, and is left alone.")

    def _is_as_we_left_it(self) -> bool:
        kept, rest = self._on_disk
        with self._real.open("rb", buffering=0) as file:
            # In pieces that stay in the processor's cache.
            for at in range(0, kept, 1 << 16):
                piece = file.read(size := min(1 << 16, kept - at))
                if len(piece) != size or not self._body.startswith(piece, at):
                    return False
            return file.readall() == rest


def _edited_body(path: Path, data: bytes) -> bytes:
    """The body of a save that is older, or that an editor has touched. Comments are kept."""
    text = decoding.decode(path, data)
    found = save_format.FORMAT_LINE.search(text)
    if found and (old_format := int(found[1])) < save_format.FORMAT:
        text = save_format.FORMAT_LINE.sub(f"format = {save_format.FORMAT}", text, count=1)
        marker = save_format.entry_text("upgrade", from_format=old_format)
        return _without_the_summary(path, text) + marker.encode()
    return _without_the_summary(path, text)


def _without_the_summary(path: Path, text: str) -> bytes:
    body, *ending = SUMMARY_START.split(text, maxsplit=1)
    if ending and ENTRY_START.search(body) and not ENTRY_START.search(ending[0]):
        comments = re.findall(r"^[ \t]*#.*", ending[0], re.MULTILINE)
        return "\n".join([body.rstrip("\n"), *comments, ""]).encode()
    # Its tables have been laid out in some other way, which cannot be added to.
    return save_format.body_text(toml_reader.parse(path, text)).encode()


def whole_file(saved: Saved) -> bytes:
    """A new save that holds the steps in effect."""
    header = saved.header.replace(dice=saved.mode, party=saved.party)
    blocks = [save_format.entry_text(s.command, s.events) for s in saved.history.in_effect]
    if saved.history.now.is_party and saved.notes:
        blocks[0] += save_format.notes_line(sorted(saved.notes))
    body = (save_format.header_text(header) + "".join(blocks)).encode()
    summary = SaveSummary.of(saved.history.now, saved.party)
    return body + save_format.summary_bytes(summary, crc32(body))
