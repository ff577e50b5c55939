"""The one writer of a save. It keeps the file's bytes, and adds to them."""

import re
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from filelock import FileLock, Timeout

from affray_saves import disk, documents, layout
from affray_saves.disk import FileProblem
from affray_saves.layout import Summary
from affray_saves.loading import ENTRY_START, SUMMARY_START, Saved, load_bytes
from affray_saves.replacing import Replacer


class InUse(FileProblem):
    def __init__(self, path: Path) -> None:
        super().__init__(
            path, "is open in another Affray. Close that one first, or use show, review or watch."
        )


class SaveFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.unsaved = 0
        self.problem = ""
        self._body = bytearray()  # All but the summary.
        self._checksum = 0
        self._on_disk: tuple[int, bytes] = (0, b"")  # So much of the body, and then these bytes.
        with disk.reporting(path, "opened"):
            self._real = path.resolve()  # A symlink stays one, and shares its target's lock.
        self._replacer = Replacer(self._real)
        self._lock = FileLock(self._real.with_name(f".{self._real.name[:200]}.lock"), timeout=0)

    def open(self) -> Saved:
        with disk.reporting(self.path, "read"):
            self.path.stat()
        self._take_lock()
        try:
            data = disk.read(self.path, layout.MOST_BYTES)
            saved = load_bytes(self.path, data)
        except BaseException:
            self.close()
            raise
        self.adopt(data)
        return saved

    def adopt(self, data: bytes) -> None:
        """Carry on from these bytes, which are what the file holds."""
        self._take_lock()
        if layout.untouched(data):
            end = data.rindex(layout.SUMMARY.encode())
            self._body, self._on_disk = bytearray(data[:end]), (end, data[end:])
        else:
            self._body, self._on_disk = bytearray(_edited_body(self.path, data)), (0, data)
        self._checksum = crc32(self._body)

    def _take_lock(self) -> None:
        # Where no lock can be made, nothing can be saved either, and saving will say so.
        if not self._lock.is_locked:
            with suppress(OSError):
                try:
                    self._lock.acquire()
                except Timeout:
                    raise InUse(self.path) from None

    def close(self) -> None:
        self._replacer.forget()
        self._lock.release(force=True)

    @property
    def size(self) -> int:
        return len(self._body)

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

    def contents(self, summary: Summary) -> bytes:
        return bytes(self._body) + layout.summary_bytes(summary, self._checksum)

    def save(self, summary: Summary) -> None:
        """If this fails, `problem` says why, and the next call tries again."""
        ending = layout.summary_bytes(summary, self._checksum)
        try:
            self._take_lock()
            with disk.reporting(self.path, "saved"):
                if not self._is_as_we_left_it():
                    raise FileProblem(
                        self.path, "was changed by something else, and is left alone."
                    )
                self._replacer.replace(self._body, ending)
                self._on_disk = (len(self._body), ending)
                disk.sync_folder(self._real.parent)
        except FileProblem as failure:
            self.problem = failure.problems[0]
        else:
            self.unsaved, self.problem = 0, ""
            self._replacer.get_ready()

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
    """The body of a save that an editor or a tool has touched. Comments are kept."""
    text = documents.decode(path, data)
    body, *ending = SUMMARY_START.split(text, maxsplit=1)
    if ending and ENTRY_START.search(body) and not ENTRY_START.search(ending[0]):
        comments = re.findall(r"^[ \t]*#.*", ending[0], re.MULTILINE)
        return "\n".join([body.rstrip("\n"), *comments, ""]).encode()
    # Its tables have been laid out in some other way, which cannot be added to.
    document = documents.parse(path, text)
    entries = document.pop("history")
    del document["summary"]
    blocks = (layout.ENTRY + layout.pairs(entry) for entry in entries)
    return (layout.BANNER + layout.pairs(document) + "".join(blocks)).encode()


def whole_file(saved: Saved, steps: int) -> bytes:
    """A new save that holds the first so many steps in effect."""
    header = saved.header.but(dice=saved.mode, party=saved.party)
    blocks = (layout.entry_text(s.command, s.events) for s in saved.history.steps[: steps + 1])
    body = (layout.header_text(header) + "".join(blocks)).encode()
    summary = Summary.of(saved.history.at(steps), saved.party)
    return body + layout.summary_bytes(summary, crc32(body))
