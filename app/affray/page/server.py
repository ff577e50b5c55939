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

from affray import error_log
from affray.page import address
from affray.page.feed import Feed

SECONDS_BETWEEN_HEARTBEATS = 10
MOST_PAGES = 100
# The file and its media type, by the name that follows the secret in an address.
FILES = {
    "": ("index.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
    "icon.svg": ("icon.svg", "image/svg+xml"),
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class PageServer(uvicorn.Server):
    """A read-only web server for the page's files, its state, and a stream of its changes."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._last_failure = ""
        self._pages: set[asyncio.Event] = set()  # Each is set when its page has news waiting.
        config = uvicorn.Config(
            self._handle,
            interface="asgi3",
            lifespan="off",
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

    async def on_tick(self, counter: int) -> bool:
        """Check for news, if any page is open.

        uvicorn calls this ten times a second anyway, so checking here costs least.
        """
        if self._pages:
            self._check_for_news()
        return await super().on_tick(counter)

    def _check_for_news(self) -> None:
        """Bring the feed up to date, and wake the pages if it changed or the server is stopping."""
        try:
            has_news = self._feed.read_changes()
        except Exception as error:  # The pages keep the last good state.
            if repr(error) != self._last_failure:
                self._last_failure = repr(error)
                error_log.log_error(error)
            has_news = False
        if has_news or self.should_exit:
            for news in self._pages:
                news.set()

    async def _handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request, with the security headers. This is the ASGI application."""
        response = self._respond(Request(scope))
        response.headers.update(HEADERS)
        await response(scope, receive, send)

    def _respond(self, request: Request) -> Response:
        """Return the response to a request for `/SECRET/NAME`. A wrong secret is not found."""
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
        return StreamingResponse(self._stream_events(secret), media_type="text/event-stream")

    async def _stream_events(self, secret: str) -> AsyncIterator[bytes]:
        """Yield the state whenever it changes, and heartbeats between, until the secret changes.

        Nothing is queued: a slow phone is sent the newest state when it can take more.
        """
        news = asyncio.Event()
        news.set()
        self._pages.add(news)
        try:
            while self._feed.secret == secret and not self.should_exit:
                if news.is_set():
                    news.clear()
                    yield b"data: %b\n\n" % self._feed.state
                else:
                    yield b"event: heartbeat\ndata:\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), SECONDS_BETWEEN_HEARTBEATS)
        finally:
            self._pages.discard(news)
