"""Running the app in a real pseudo-terminal, and reporting ratios."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from support.shell import AFFRAY, Terminal

FLOOR = [sys.executable, str(Path(__file__).with_name("floor.py"))]


class Running(Terminal):
    def __init__(self, *args, program=AFFRAY, ready=b"Roll log"):
        began = time.perf_counter()
        super().__init__(*args, size=(120, 40), program=program)
        while ready not in self.raw:
            self.raw += self.read(30)
        self.start = time.perf_counter() - began
        self.painted(quiet=0.5)

    def painted(self, quiet=0.06):
        last = time.perf_counter()
        while self.read(quiet):
            last = time.perf_counter()
        return last

    def key(self, key):
        began = time.perf_counter()
        assert self.send(key).read(10), f"{key!r} painted nothing"
        return self.painted() - began

    def wait_for_paint(self, key, words):
        """While other things are being painted too, the time until a key has shown these words."""
        began, painted = time.perf_counter(), b""
        self.send(key)
        while words not in painted:
            painted += self.read(10)
        return time.perf_counter() - began

    def longest_silence(self, keys):
        """Until it has been idle for a while, or has shown progress for two seconds."""
        last, longest = time.perf_counter(), 0
        began, cpu = last, None
        self.send(keys)
        while last - began < 2:
            if self.read(0.25):
                if keys == "F":  # It paints only when it has news, so a key is tried on it.
                    longest = time.perf_counter() - last
                    time.sleep(1)
                    self.painted(quiet=0.02)
                    began = time.perf_counter()
                    painted = self.send("q").read(10)
                    while b"Roll log" not in painted:
                        painted += self.read(10)
                    return max(longest, time.perf_counter() - began)
                longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
            elif cpu is not None and self.cpu_seconds() - cpu < 0.01:
                return longest
            else:
                cpu = self.cpu_seconds()
        self.send("\x1b").painted(quiet=0.5)
        return longest

    def megabytes(self):
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def cpu_seconds(self):
        return cpu_seconds(self.child.pid)


def cpu_seconds(pid):
    return time.clock_gettime((~pid << 3) | 2)


def floor():
    return Running(program=FLOOR, ready=b"READY")


def floors_start():
    with floor() as bare:
        return bare.start


def in_turns(times, *measures):
    return [
        median(each) for each in zip(*([m() for m in measures] for _ in range(times)), strict=True)
    ]


def timed(work):
    def measure():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return measure


def command(*args):
    return timed(lambda: subprocess.run(args, check=True, stdout=subprocess.DEVNULL))


def report(what, ours, theirs, limit, unit="ms"):
    scale = 1000 if unit == "ms" else 1
    holds = "holds" if ours / theirs <= limit else "MISSED"
    figures = f"{ours * scale:.4g} / {theirs * scale:.4g} {unit}"
    print(
        f"{what:<52}{figures:>22}  {ours / theirs:7.3g}x  limit {limit:.3g}x  {holds}", flush=True
    )
