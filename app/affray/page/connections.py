"""Bounding how many connections the page's server holds, and how long it waits on each."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

SECONDS_TO_ASK = 5
"""A connection that has not made its request by then is closed."""
# Together these stay well under 256, which is all the files that macOS lets a process open.
MOST_CONNECTIONS = 140
TAKEN_AT_ONCE = 16


class Connection(H11Protocol):
    """One HTTP connection, which is closed if it stays silent or there is no room for it."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._deadline = self.loop.call_later(SECONDS_TO_ASK, self._close_if_silent)
        if len(self.connections) > MOST_CONNECTIONS:
            # The one that has kept us waiting longest goes, so that idle ones lock no phone out.
            all_open = (each for each in self.connections if isinstance(each, Connection))
            waiting = [each for each in all_open if each._is_silent]
            min(waiting, key=lambda each: each._deadline.when()).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)

    @property
    def _is_silent(self) -> bool:
        return self.cycle is None and not self.transport.is_closing()

    def _close_if_silent(self) -> None:
        if self._is_silent:
            self.transport.abort()
