"""The players' page, served on loopback, and a real browser to open it in."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlsplit

from support.shell import AFFRAY

PHONE, TV = {"width": 360, "height": 740}, {"width": 1920, "height": 1080}
BROWSER = os.environ.get("AFFRAY_BROWSER") or shutil.which("chromium")
QUIET = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
]


class Client:
    """Whatever host the address names, it is reached on loopback."""

    def __init__(self, address):
        self.address, self.port, self.root = address, urlsplit(address).port, urlsplit(address).path

    def get(self, name="", method="GET"):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request(method, name if name.startswith("/") else self.root + name)
        return connection.getresponse()

    @property
    def state(self):
        with self.get("state.json") as response:
            return json.load(response)

    def until(self, holds):
        deadline = time.monotonic() + 30
        while not holds(state := self.state):
            assert time.monotonic() < deadline, state
            time.sleep(0.02)
        return state

    def is_listening(self):
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))


class Served(Client):
    def __init__(self, *args, port=0):
        call = [*AFFRAY, "serve", *map(str, args), *["--port", str(port)] * (port is not None)]
        self.child = subprocess.Popen(
            call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        super().__init__(self.child.stdout.readline().strip())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.kill()
        self.said = self.child.communicate()[1]


def next_state(stream):
    """None once the stream has ended."""
    while row := stream.readline():
        if row.startswith(b"data: "):
            return json.loads(row[6:])
    return None


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


class Proxy:
    """Passes connections on to the page, on loopback. Stalled, it passes nothing."""

    def __init__(self, served):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._port, self._sockets, self.is_stalled = served.port, [self._listener], False
        self.address = served.address.replace(
            f":{served.port}/", f":{self._listener.getsockname()[1]}/"
        )
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += near, far
                for ends in ((near, far), (far, near)):
                    Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.is_stalled:
                    return
                sink.sendall(data)
            if not self.is_stalled:
                sink.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
