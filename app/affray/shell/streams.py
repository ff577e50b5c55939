"""The standard streams. Pipes and files carry UTF-8, whatever the system's code page is."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from affray_rules.errors import Refusal

NOT_TEXT = "\0"
"""Takes the place of bytes that cannot be decoded, so that their line can be refused."""
codecs.register_error("affray.mark", lambda error: (NOT_TEXT, error.end))


class Input(io.TextIOBase):
    """Standard input, a line at a time as it arrives. A line that is not text is refused."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._lines = enumerate(self._decode_lines() if stream else (), 1)

    def isatty(self) -> bool:
        return bool(self._stream and self._stream.isatty())

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        number, text = next(self._lines, (0, ""))
        if NOT_TEXT in text:
            raise Refusal(f"Line {number} of standard input is not readable text. Send UTF-8.")
        return text

    def read_bytes(self, most: int) -> bytes:
        """Return all of it undecoded, but no more than this many bytes."""
        return bytes(self._stream.buffer.read(most)) if self._stream else b""

    def _decode_lines(self) -> Iterator[str]:
        """Yield each line as text, in the encoding that the first two bytes suggest."""
        source = self._stream.buffer
        start = b"" if self.isatty() else source.read(2)
        encoding = json.detect_encoding(start) if start else self._stream.encoding
        decoder = codecs.getincrementaldecoder(encoding)(errors="affray.mark")
        rest = ""
        for data in chain([start], iter(source.read1, b"")):
            *whole, rest = (rest + decoder.decode(data)).split("\n")
            yield from (f"{text}\n" for text in whole)
        yield rest + decoder.decode(b"", final=True)


class Output(io.BufferedIOBase):
    """Standard output, written at once so that a failure is named before the command ends."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        left = memoryview(data)
        if left and not self._stream:
            raise Refusal("Standard output cannot be written: it is closed.")
        try:
            while left:  # Under `python -u`, a write can stop short.
                left = left[self._stream.buffer.write(left) :]
                self._stream.buffer.flush()
        except OSError as error:
            with suppress(OSError):  # Or Python would try again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and os.name == "nt"):
                sys.exit(1)  # The reader has had enough, as `head` does.
            reason = (error.strerror or str(error)).lower()
            raise Refusal(f"Standard output cannot be written: {reason}.") from None
        return len(data)


def prepare() -> None:
    """Replace the standard streams with ones that carry UTF-8, and fail with a message."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if not (sys.stdout and sys.stdout.isatty()):
        output: Any = Output(sys.stdout)
        sys.stdout = io.TextIOWrapper(
            output, encoding="utf-8", errors="replace", newline="\n", write_through=True
        )
    sys.stdin = Input(sys.stdin)
