"""Serving the page, and pushing each change to it as a server-sent event."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import suppress
from hmac import compare_digest
from importlib.resources import files

import uvicorn
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from affray.page import address, connections
from affray.page.feed import Feed

TICKS_BETWEEN_HEARTBEATS = 35  # Of a tenth of a second. A page that misses two says so.
MOST_PAGES = 100
SCRIPTS = ("page", "parts", "turn", "story", "card", "people", "connection")
# The file and its media type, by the name that follows the secret in an address.
FILES = {
    "": ("index.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "board.css": ("board.css", "text/css"),
    **{f"{name}.js": (f"{name}.js", "text/javascript") for name in SCRIPTS},
    "icon.svg": ("icon.svg", "image/svg+xml"),
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Connection": "close",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(uvicorn.Server):
    """A read-only web server for the page's files, its state, and a stream of its changes."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        # Each of these is set when its page is to be sent something.
        self._pages: set[asyncio.Event] = set()
        config = uvicorn.Config(
            self._handle,
            interface="asgi3",
            lifespan="off",
            http=connections.Connection,
            backlog=connections.TAKEN_AT_ONCE,
            ws="none",
            log_level="critical",
            server_header=False,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)

    def serve_on(self, listener: socket.socket) -> None:
        """Serve until `should_exit` is set, or the process is interrupted."""
        with suppress(KeyboardInterrupt):
            self.run([listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Start listening, with a longer queue than the few connections that are taken at once."""
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(socket.SOMAXCONN)

    async def on_tick(self, counter: int) -> bool:
        """Check for news if any page is open, and now and then have each sent a heartbeat.

        uvicorn calls this ten times a second anyway, so checking here costs least.
        """
        if self._pages:
            self._check_for_news()
            if counter % TICKS_BETWEEN_HEARTBEATS == 0:
                self._wake_the_pages()
        return await super().on_tick(counter)

    def _check_for_news(self) -> None:
        """Bring the feed up to date, and wake the pages if it changed or the server is stopping."""
        if self._feed.read_changes() or self.should_exit:
            self._wake_the_pages()

    def _wake_the_pages(self) -> None:
        for page in self._pages:
            page.set()

    async def _handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request, with the security headers. This is the ASGI application."""
        page = asyncio.Event()
        try:
            response = self._respond(Request(scope), page)
            response.headers.update(HEADERS)
            await response(scope, receive, send)
        finally:
            self._pages.discard(page)

    def _respond(self, request: Request, page: asyncio.Event) -> Response:
        """Return the response to a request for `/SECRET/NAME`. A wrong secret is not found.

        If it is a stream of events, `page` is counted among the open pages at once.
        """
        given_secret, slash, name = request.scope["path"].removeprefix("/").partition("/")
        secret = address.read_secret()
        has_the_secret = secret != "" and compare_digest(given_secret.encode(), secret.encode())
        is_known = name in (*FILES, "state.json", "events")
        if not (has_the_secret and is_known):
            return PlainTextResponse("Not found", 404)
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("This page is read-only.", 405, {"Allow": "GET, HEAD"})
        if not slash:
            return RedirectResponse(f"/{secret}/")
        if name in FILES:
            file, media_type = FILES[name]
            return Response((files("affray.page") / file).read_bytes(), media_type=media_type)
        self._check_for_news()
        if name == "state.json":
            return Response(self._feed.state, media_type="application/json")
        if len(self._pages) >= MOST_PAGES:
            return PlainTextResponse("Too many pages are open.", 503)
        self._pages.add(page)
        return StreamingResponse(self._stream_events(secret, page), media_type="text/event-stream")

    async def _stream_events(self, secret: str, page: asyncio.Event) -> AsyncIterator[bytes]:
        """Yield the state whenever it changes, and heartbeats between, until the secret changes.

        Nothing is queued: a slow phone is sent the newest state when it can take more.
        """
        sent = b""
        while self._feed.secret == secret and not self.should_exit:
            page.clear()
            if sent == self._feed.state:
                yield b"event: heartbeat\ndata:\n\n"
            else:
                sent = self._feed.state
                yield b"data: %b\n\n" % sent
            await page.wait()
