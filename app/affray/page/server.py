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

SECONDS_A_HEARTBEAT = 10
MOST_PAGES = 100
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
    def __init__(self, feed: Feed) -> None:
        self._feed, self._last_failure = feed, ""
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
        """uvicorn wakes ten times a second anyway, so looking then costs least."""
        if self._pages:
            self._look()
        return await super().on_tick(counter)

    def _look(self) -> None:
        try:
            has_news = self._feed.catch_up()
        except Exception as error:  # The pages keep the last good state.
            if repr(error) != self._last_failure:
                self._last_failure = repr(error)
                error_log.report(error)
            has_news = False
        if has_news or self.should_exit:
            for news in self._pages:
                news.set()

    async def _handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = self._respond(Request(scope))
        response.headers.update(HEADERS)
        await response(scope, receive, send)

    def _respond(self, request: Request) -> Response:
        given, slash, name = request.scope["path"].removeprefix("/").partition("/")
        secret = address.secret()
        is_known = name in (*FILES, "state.json", "events")
        if not (secret and compare_digest(given.encode(), secret.encode()) and is_known):
            return PlainTextResponse("Not found", 404)
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("This page is read-only.", 405, {"Allow": "GET, HEAD"})
        if not slash:
            return RedirectResponse(f"/{secret}/")
        if name in FILES:
            file, kind = FILES[name]
            return Response((files("affray.page") / file).read_bytes(), media_type=kind)
        self._look()
        if name == "state.json":
            return Response(self._feed.state, media_type="application/json")
        if len(self._pages) >= MOST_PAGES:
            return PlainTextResponse("Too many pages are open.", 503)
        return StreamingResponse(self._events(secret), media_type="text/event-stream")

    async def _events(self, secret: str) -> AsyncIterator[bytes]:
        """Nothing is queued: a slow phone is sent the newest state when it can take more."""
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
                    await asyncio.wait_for(news.wait(), SECONDS_A_HEARTBEAT)
        finally:
            self._pages.discard(news)
