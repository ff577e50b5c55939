"""The address of the players' page, which is made of this machine's own, a port and a secret."""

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
EVERY_INTERFACE = "0.0.0.0"
# No letter here looks like another, since on a TV the address has to be typed.
SECRET_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
SECRET_LENGTH = 12
# How the names of the adapters of containers, virtual machines and VPNs begin.
VIRTUAL_ADAPTER = re.compile(
    r"(?i)docker|br-|bridge|veth|vir|vmn|vmware|vbox|u?tun|tap|wg|tailscale|hyper-v"
)


def read_secret() -> str:
    """Return the secret, or an empty string if there is none yet or its file is damaged."""
    with suppress(OSError, ValueError):
        kept = places.page_secret().read_text("ascii").strip()
        if len(kept) >= SECRET_LENGTH and kept.isalnum():
            return kept
    return ""


def renew_secret() -> str:
    """Make, store and return a new secret. Pages at the old address are told nothing more."""
    path = places.page_secret()
    new = "".join(secrets.choice(SECRET_LETTERS) for _ in range(SECRET_LENGTH))
    with disk.reporting_errors(path, "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    disk.replace(path, new.encode())
    return new


def _rank_address(ip: IPv4Address, adapter_name: str) -> tuple[bool, ...]:
    """Return a key by which the address that is likeliest to reach the table sorts first."""
    is_public = not ip.is_private
    is_virtual = bool(VIRTUAL_ADAPTER.match(adapter_name))
    is_usual_at_home = str(ip).startswith("192.")
    return ip.is_link_local, is_virtual, is_public, not is_usual_at_home


def own_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, the likeliest to be on the table's network first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for assigned in adapter.ips:
            if not isinstance(assigned.ip, str):  # An IPv6 address comes as a tuple.
                continue
            ip = IPv4Address(assigned.ip)
            if not ip.is_loopback:
                ranked.append((_rank_address(ip, adapter.nice_name), str(ip)))
    return [host for _, host in sorted(ranked)]


class Listening(NamedTuple):
    """Where the page is being served."""

    hosts: list[str]
    port: int
    notes: list[str]  # What the GM should know about it.

    def addresses(self) -> list[str]:
        """Return the page's full address on each host, with the secret as it stands."""
        return [f"http://{host}:{self.port}/{read_secret()}/" for host in self.hosts]


def _listen_on_first_free_port(host: str, ports: range) -> socket.socket:
    """Return a socket on the first of these ports that can be had, or refuse with the reason."""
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
    """Open the page's socket, and return it with where it can be reached.

    With no port given, it takes the usual one, or else the next that is free. Without `lan`, only
    this machine can connect.
    """
    if not read_secret():
        renew_secret()
    ports = range(USUAL_PORT, USUAL_PORT + PORTS_TRIED) if port is None else range(port, port + 1)
    listener = _listen_on_first_free_port(EVERY_INTERFACE if lan else LOOPBACK, ports)
    _, own_port = listener.getsockname()
    hosts = own_addresses() if lan else []
    notes = []
    if port is None and own_port != USUAL_PORT:
        notes.append(f"Port {USUAL_PORT} is in use, so the address has {own_port} in its place.")
    if lan and not hosts:
        notes.append("This machine is on no network, so only its own browser can open the page.")
    if not hosts:
        hosts = [LOOPBACK]
    return listener, Listening(hosts, own_port, notes)
