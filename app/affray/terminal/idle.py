"""Waiting until Textual has finished with one key, so that the next cannot overtake it.

Each widget has its own queue. Without this, keys typed in one burst reach a widget that is about
to lose the focus, or a screen that is about to close.
"""

import asyncio
from collections.abc import Callable
from time import monotonic

from textual.app import App
from textual.command import CommandPalette
from textual.message_pump import MessagePump

TIMEOUT_SECONDS = 20.0
"""This outlasts any stall of a busy machine, so that only a stuck widget runs it out."""
CALM_PASSES = 2
"""Textual is idle when this many passes in a row have found nothing going on."""


async def wait_idle(app: App[None]) -> None:
    """Return once no message is waiting, the screen is laid out, and the focus holds still."""
    deadline = monotonic() + TIMEOUT_SECONDS
    calm_passes = 0
    while calm_passes < CALM_PASSES and monotonic() < deadline and app.screen_stack:
        screen, focused = app.screen, app.focused
        # A key goes down from the app to the focused widget, and then bubbles back up.
        way_up = (focused or screen).ancestors_with_self
        for node in (*_busy_nodes(app), *reversed(way_up), *way_up):
            await _wait_for_queue(node, node.call_later, deadline)
        await _wait_for_queue(screen, screen.call_after_refresh, deadline)
        is_searching = _palette_is_searching(app)
        if is_searching:
            await asyncio.sleep(0.005)
        focus_held_still = bool(app.screen_stack) and (screen, focused) == (app.screen, app.focused)
        if focus_held_still and not is_searching and not _busy_nodes(app):
            calm_passes += 1
        else:
            calm_passes = 0


def _palette_is_searching(app: App[None]) -> bool:
    return any(
        isinstance(worker.node, CommandPalette) and not worker.is_finished for worker in app.workers
    )


def _busy_nodes(app: App[None]) -> list[MessagePump]:
    """Return the top screen's widgets that have messages waiting, or are not running yet."""
    nodes = app.screen.walk_children(with_self=True) if app.screen_stack else []
    return [node for node in nodes if node.message_queue_size or not node.is_running]


async def _wait_for_queue(
    node: MessagePump, enqueue: Callable[[Callable[[], None]], bool], deadline: float
) -> None:
    """Put a call at the end of a node's queue, and wait until it is made.

    A widget that is removed never makes the call, so its removal ends the wait too.
    """
    called = asyncio.get_running_loop().create_future()

    def note_the_call() -> None:
        if not called.done():
            called.set_result(None)

    if not enqueue(note_the_call):
        return
    while not called.done() and node.is_attached and monotonic() < deadline:
        await asyncio.wait([called], timeout=0.01)
