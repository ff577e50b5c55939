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

PATIENCE = 20.0
"""Seconds. It outlasts any stall of a busy machine, so that only a stuck widget runs it out."""


async def wait_idle(app: App[None]) -> None:
    """Return once no message is waiting, the screen is laid out, and the focus holds still."""
    deadline, calm = monotonic() + PATIENCE, 0
    while calm < 2 and monotonic() < deadline and app.screen_stack:
        screen, focused = app.screen, app.focused
        path = (focused or screen).ancestors_with_self
        for node in (*_with_messages(app), *reversed(path), *path):
            await _answers(node, node.call_later, deadline)
        await _answers(screen, screen.call_after_refresh, deadline)
        searching = any(
            isinstance(w.node, CommandPalette) and not w.is_finished for w in app.workers
        )
        if searching:
            await asyncio.sleep(0.005)
        still = app.screen_stack and (screen, focused) == (app.screen, app.focused)
        calm = calm + 1 if still and not searching and not _with_messages(app) else 0


def _with_messages(app: App[None]) -> list[MessagePump]:
    nodes = app.screen.walk_children(with_self=True) if app.screen_stack else []
    return [node for node in nodes if node.message_queue_size or not node.is_running]


async def _answers(
    node: MessagePump, call: Callable[[Callable[[], None]], bool], deadline: float
) -> None:
    """Wait for a call to come back out of a queue. A widget that is removed never answers."""
    answer = asyncio.get_running_loop().create_future()
    asked = call(lambda: None if answer.done() else answer.set_result(None))
    while asked and not answer.done() and node.is_attached and monotonic() < deadline:
        await asyncio.wait([answer], timeout=0.01)
