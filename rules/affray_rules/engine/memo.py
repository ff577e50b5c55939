"""Keeping what has been worked out about a fight, until an event may have made it untrue.

A rule needs none of this to be right. `event.evolve` is what drops the outdated answers.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar


class Memo:
    """The answers that are being kept for one fight."""

    def __init__(self) -> None:
        self.answers: dict[object, Any] = {}  # These last until the next event.
        self.lasting_answers: dict[object, Any] = {}  # These last until the line-up changes.
        self.beats: list[Any] = []  # The turns to come, last first. Some may no longer be due.
        self.census: Any = None
        self.uncounted: set[str] = set()  # The tags that the census has to look at again.


class HasMemo(Protocol):
    memo: Memo


AnyFight = TypeVar("AnyFight", bound=HasMemo)
T = TypeVar("T")


def _cached(work_out: Callable[[AnyFight], T], is_lasting: bool) -> Callable[[AnyFight], T]:
    def ask(fight: AnyFight) -> T:
        answers = fight.memo.lasting_answers if is_lasting else fight.memo.answers
        if work_out not in answers:
            answers[work_out] = work_out(fight)
        answer: T = answers[work_out]
        return answer

    return ask


def cached_until_event(work_out: Callable[[AnyFight], T]) -> Callable[[AnyFight], T]:
    """Keep a function's answer until the next event, since every pane asks the same things."""
    return _cached(work_out, is_lasting=False)


def cached_until_lineup_changes(work_out: Callable[[AnyFight], T]) -> Callable[[AnyFight], T]:
    """Keep a function's answer until someone joins or leaves, or a sheet or a setting is edited.

    The answer must not depend on anything that play changes, such as health, status or orders.
    """
    return _cached(work_out, is_lasting=True)
