"""Running the page's server in a process of its own, so that it can never hold up a key."""

import json
import subprocess
import sys
from threading import Thread

from affray.page.address import Listening


class PageProcess:
    """The app's handle on the server's process, which it starts.

    Once the server has started, either `listening` or `failure` is set. The process ends when its
    standard input closes, so it cannot outlive the app.
    """

    def __init__(self) -> None:
        self.listening: Listening | None = None
        self.failure = ""
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-m", "affray.page"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        Thread(target=self._read_first_line, daemon=True).start()

    def _read_first_line(self) -> None:
        """Wait for the server to say where it listens, or why it cannot."""
        assert self.child.stdout
        with self.child.stdout as output:
            line = output.readline()
        answer = json.loads(line) if line else "The server stopped as it was starting."
        if isinstance(answer, str):
            self.failure = answer
        else:
            self.listening = Listening(*answer)

    @property
    def has_ended(self) -> bool:
        return self.child.poll() is not None

    def stop(self) -> None:
        assert self.child.stdin
        self.child.stdin.close()
        self.child.kill()  # It writes no files, so it need not end in good order.
        self.child.wait()
