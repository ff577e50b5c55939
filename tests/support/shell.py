"""Running `affray`, in this process or in a real pseudo-terminal."""

import gc
import io
import json
import os
import select
import signal
import sys
import time
from typing import NamedTuple
from unittest.mock import patch

import pexpect
import pyte
import pytest

from affray.cli import main

AFFRAY = [sys.executable, "-m", "affray"]


def needs_posix(what):
    return pytest.mark.skipif(os.name != "posix", reason=f"needs {what}")


class Done(NamedTuple):
    status: int
    out: str
    err: str


def affray(*args, stdin="", status=0):
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    streams = {
        name: io.TextIOWrapper(io.BytesIO(data * (name == "stdin")), "utf-8", newline="")
        for name in ("stdin", "stdout", "stderr")
    }
    code = 0
    with patch.multiple(sys, argv=["affray", *map(str, args)], **streams):
        try:
            main()
        except SystemExit as exit:
            code = exit.code
        finally:
            gc.unfreeze()
            gc.enable()
    for stream in streams.values():
        stream.seek(0)
    done = Done(code, streams["stdout"].read(), streams["stderr"].read())
    assert done.status == status, done.err
    return done


def shown(fight, *more):
    state = json.loads(affray("show", fight, "--json", *more).out)
    return state | {one["name"]: one for one in state["combatants"]}


class Terminal:
    def __init__(self, *args, size=(80, 24), program=AFFRAY):
        if os.name != "posix":
            pytest.skip("needs a pseudo-terminal")
        environment = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        environment |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.child = pexpect.spawn(
            program[0],
            [*program[1:], *map(str, args)],
            env=environment,
            dimensions=size[::-1],
            # Under nohup, it would inherit a deafness to hanging up.
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    def send(self, keys):
        """In one write, as a fast typist's keys can arrive."""
        os.write(self.child.child_fd, keys if isinstance(keys, bytes) else keys.encode())
        return self

    def read(self, timeout):
        """None once the program has gone."""
        if not select.select([self.child.child_fd], [], [], timeout)[0]:
            return b""
        try:
            return os.read(self.child.child_fd, 1 << 16) or None
        except OSError:
            return None

    def feed(self, data):
        self.raw += data
        self._stream.feed(data)

    @property
    def text(self):
        cells = range(self.screen.columns)
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in cells) for row in rows)

    def sees(self, *words, patience=60):
        deadline = time.monotonic() + patience
        while not all(word in self.text for word in words):
            data = self.read(0.1)
            assert data is not None and time.monotonic() < deadline, f"no {words}:\n{self.text}"
            self.feed(data)
        return self

    def ends(self):
        deadline = time.monotonic() + 60
        while (data := self.read(0.1)) is not None:
            assert time.monotonic() < deadline, self.text
            self.feed(data)
        self.child.wait()
        return self.child.exitstatus
