"""The page's server as a process of the app's, so that nothing it does can hold up a key."""

import json
import subprocess
import sys
from threading import Thread

from affray.page.address import Listening


class PageProcess:
    """It ends when its standard input closes, so it cannot outlive the app."""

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
        Thread(target=self._hear_how_it_began, daemon=True).start()

    def _hear_how_it_began(self) -> None:
        assert self.child.stdout
        with self.child.stdout as said:
            answer = json.loads(said.readline() or '"The server stopped as it was starting."')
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
        self.child.kill()  # It writes nothing, so there is nothing to wait for.
        self.child.wait()
