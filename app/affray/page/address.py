"""The page's address: this machine's own, a port, and a secret."""

import errno
import os
import re
import secrets
import socket
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple

import ifaddr

from affray_rules.errors import Refusal
from affray_saves.files import disk, places

USUAL_PORT = 8737
PORTS_TRIED = 20
LOOPBACK = "127.0.0.1"
LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None looks like another, since a TV's must be typed.
SECRET_LENGTH = 12
VIRTUAL = re.compile(
    r"(?i)docker|br-|bridge|veth|vir|vmn|vmware|vbox|u?tun|tap|wg|tailscale|hyper-v"
)


def secret() -> str:
    """Empty if there is none yet, or if its file is damaged."""
    with suppress(OSError, ValueError):
        kept = places.page_secret().read_text("ascii").strip()
        return kept if len(kept) >= SECRET_LENGTH and kept.isalnum() else ""
    return ""


def renew_secret() -> str:
    """Make a new one. Pages at the old address are told nothing more."""
    path, new = places.page_secret(), "".join(secrets.choice(LETTERS) for _ in range(SECRET_LENGTH))
    with disk.reporting(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    disk.replace(path, new.encode())
    return new


def own_addresses() -> list[str]:
    """From the machine's interfaces, with the likeliest to be the table's network first."""
    found = [
        (bool(VIRTUAL.match(adapter.nice_name)), IPv4Address(each.ip))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
    ]
    usable = (
        (not ip.is_private, is_virtual, ip.is_link_local, ip.packed[0] != 192, str(ip))
        for is_virtual, ip in found
        if not ip.is_loopback
    )
    return [rank[-1] for rank in sorted(usable)]


class Listening(NamedTuple):
    hosts: list[str]
    port: int
    notes: list[str]  # What the GM should know about it.

    def addresses(self) -> list[str]:
        return [f"http://{host}:{self.port}/{secret()}/" for host in self.hosts]


def _first_free(host: str, ports: range) -> socket.socket:
    reason = ""
    for port in ports:
        try:
            return socket.create_server((host, port))
        except OSError as error:
            is_taken = error.errno == errno.EADDRINUSE
            reason = "it is in use" if is_taken else os.strerror(error.errno or 0).lower()
    which = f"port {ports[0]}" if len(ports) == 1 else f"any port from {ports[0]} to {ports[-1]}"
    raise Refusal(f"The players' page cannot be served on {which}: {reason}.")


def listen(port: int | None, lan: bool) -> tuple[socket.socket, Listening]:
    """With no port given, take the usual one, or else the next that is free."""
    if not secret():
        renew_secret()
    ports = range(USUAL_PORT, USUAL_PORT + PORTS_TRIED) if port is None else range(port, port + 1)
    listener = _first_free("0.0.0.0" if lan else LOOPBACK, ports)
    taken, hosts, notes = listener.getsockname()[1], own_addresses() if lan else [], []
    if port is None and taken != USUAL_PORT:
        notes.append(f"Port {USUAL_PORT} is in use, so the address has {taken} in its place.")
    if lan and not hosts:
        notes.append("This machine is on no network, so only its own browser can open the page.")
    return listener, Listening(hosts or [LOOPBACK], taken, notes)
