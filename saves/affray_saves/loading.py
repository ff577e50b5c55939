"""Opening a save, and getting what can be had from a damaged one."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from shlex import quote
from typing import Annotated, Any, Union

from pydantic import Field, TypeAdapter, ValidationError

from affray_rules import limits
from affray_rules.dice.cups import DiceMode
from affray_rules.engine.event import Event
from affray_rules.engine.events import COMMON
from affray_rules.engine.fight import GM
from affray_rules.engine.game import Game
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.games import game_named
from affray_rules.language.reading import first_problem
from affray_saves import disk, documents, layout
from affray_saves.disk import FileProblem
from affray_saves.documents import BadLine
from affray_saves.layout import Entry, Header

ENTRY_START = re.compile(r"^(?=[ \t]*\[\[[ \t]*history[ \t]*\]\])", re.MULTILINE)
SUMMARY_START = re.compile(r"^[ \t]*\[[ \t]*summary[ \t]*\]", re.MULTILINE)
MOVE = re.compile(r"^[ \t]*(?:to[ \t]*=[ \t]*([0-9]{1,9})|events[ \t]*=)", re.MULTILINE)
FORMAT_LINE = re.compile(r"^[ \t]*format[ \t]*=[ \t]*([0-9]{1,9})", re.MULTILINE)


class Damaged(FileProblem):
    def __init__(self, path: Path, line: int, reason: str) -> None:
        super().__init__(
            path,
            f"damaged at line {line}: {reason} To copy the fight up to its last whole step "
            f"into a new file, run: affray recover {quote(str(path))}",
        )
        self.line, self.reason = line, reason


class _BadEntry(Exception):
    def __init__(self, number: int, reason: str) -> None:
        self.number, self.reason = number, reason


@dataclass
class Saved:
    header: Header
    history: History
    mode: DiceMode
    party: str


def is_save(path: Path) -> bool:
    """As opposed to an encounter, which people write."""
    with disk.reporting(path, "read"):
        if not path.is_file():
            disk.read(path, 0)
        with path.open("rb") as file:
            start = file.read(1 << 16)
    text = documents.with_plain_line_ends(start.decode(documents.encoding_of(start), "replace"))
    return bool(text.startswith(layout.BANNER[:16]) or FORMAT_LINE.search(text))


def load(path: Path) -> Saved:
    return load_bytes(path, disk.read(path, layout.MOST_BYTES))


def load_bytes(path: Path, data: bytes) -> Saved:
    with _no_collections():
        try:
            text = documents.decode(path, data)
            _check_format(path, text)
            _check_length(path, text)
            document = documents.parse(path, text)
        except BadLine as error:
            raise Damaged(path, error.line, error.reason) from None
        header, entries = _header(path, document, text), document.get("history")
        summary = document.get("summary")
        if not (isinstance(summary, dict) and "checksum" in summary and isinstance(entries, list)):
            raise Damaged(path, text.count("\n") + 1, "the file is cut off.")
        try:
            return _replay(path, header, entries, suspect=not layout.untouched(data))
        except _BadEntry as bad:
            before = "".join(ENTRY_START.split(text)[: bad.number + 1])
            raise Damaged(path, before.count("\n") + 1, bad.reason) from None


@contextmanager
def _no_collections() -> Iterator[None]:
    # Loading makes no cycles, and the collector would walk the growing history again and again.
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _check_format(path: Path, text: str) -> None:
    if not (found := FORMAT_LINE.search(text)):
        if layout.BANNER.startswith(text[: len(layout.BANNER)]):
            raise FileProblem(path, "is damaged: it is cut off at line 1, before its first step.")
        raise FileProblem(path, "is not a saved fight. If it is an encounter, run: affray FILE")
    if int(found[1]) > layout.FORMAT:
        raise FileProblem(
            path,
            f"is in format {found[1]}, from a newer Affray; this one reads format "
            f"{layout.FORMAT}. Upgrade to open it.",
        )


def _check_length(path: Path, text: str) -> None:
    """Before parsing, which for an overlong history would take a great deal of memory."""
    if text.count("events") <= limits.STEPS:
        return
    position = -1
    for found in MOVE.finditer(text):
        position = int(found[1]) if found[1] else position + 1
        if position > limits.STEPS:
            raise FileProblem(path, f"has too many steps; the limit is {limits.STEPS:,}.")


def _header(path: Path, document: Raw, text: str) -> Header:
    fields = {key: value for key, value in document.items() if key not in ("history", "summary")}
    try:
        header = Header.model_validate(fields)
        game_named(header.rules)
    except ValidationError as error:
        line = documents.line_of(text, f"^{re.escape(str(error.errors()[0]['loc'][0]))}")
        raise BadLine(path, line, f"the header is damaged: {_reason(error)}") from None
    except Refusal as refusal:
        raise BadLine(path, documents.line_of(text, "^rules"), str(refusal)) from None
    return header


def _reason(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return f"a step does not fit the fight ({type(error).__name__}: {error})."
    unknown = error.errors()[0]["type"] == "union_tag_invalid"
    return "an event is of no known kind." if unknown else first_problem(error)


@cache
def events_of(game: Game[Any]) -> TypeAdapter[list[Event]]:
    union: Any = Union[(*COMMON, *game.events)]
    return TypeAdapter(list[Annotated[union, Field(discriminator="kind")]])


def _replay(path: Path, header: Header, entries: list[Any], suspect: bool) -> Saved:
    saved = Saved(header, History(game_named(header.rules)), header.dice, header.party)
    steps, position = _steps(saved, entries)
    history = saved.history
    for number, command, events in steps:
        try:
            history.replay(command, events)
            if suspect:
                _check_tags(history, events)
        except (LookupError, ValueError, TypeError) as error:
            raise _BadEntry(number, _reason(error)) from None
    if position != history.position:
        history.go_to(position)
    return saved


def _steps(saved: Saved, entries: list[Any]) -> tuple[list[tuple[int, str, list[Event]]], int]:
    """Undo and redo are worked out first, so that each surviving step is folded only once."""
    read_events = events_of(saved.history.game).validate_python
    steps: list[tuple[int, str, list[Event]]] = []
    position = -1
    for number, raw in enumerate(entries):
        try:
            entry = Entry.model_validate(raw)
            events = None if entry.events is None else read_events(entry.events)
        except ValidationError as error:
            raise _BadEntry(number, _reason(error)) from None
        entries[number] = None  # The raw tables are the larger copy.
        if entry.to is not None:
            if entry.to >= len(steps):
                raise _BadEntry(number, f"there is no step {entry.to} to go to.")
            position = entry.to
        if events is not None:
            position += 1
            steps[position:] = [(number, entry.command, events)]
        elif entry.to is None and not entry.dice and entry.party is None:
            raise _BadEntry(number, "a step has no events.")
        saved.mode, saved.party = entry.dice or saved.mode, entry.party or saved.party
    if not steps:
        raise _BadEntry(0, "the line-up is missing.")
    return steps, position


def _check_tags(history: History, events: list[Event]) -> None:
    fight = history.now
    for tag in {tag for event in events for tag in event.concerns()} - {GM}:
        if tag not in fight.everyone:
            raise LookupError(f"nobody has the tag {tag}")
    if len(set(fight.lineup)) != len(fight.lineup) or len(fight.lineup) > limits.COMBATANTS:
        raise ValueError(f"the list has someone twice, or more than {limits.COMBATANTS}")


def salvage(path: Path) -> Saved:
    """The fight up to the last whole step before the damage."""
    data = disk.read(path, layout.MOST_BYTES)
    text = documents.with_plain_line_ends(data.decode(documents.encoding_of(data), "replace"))
    _check_format(path, text)
    _check_length(path, text)
    body, *summary = SUMMARY_START.split(text, maxsplit=1)
    head, *blocks = ENTRY_START.split(body)
    header = _header(path, documents.parse(path, head), head)
    entries: list[Any] = []
    for block in blocks:
        # Cut inside the next heading, the block before it is still whole.
        whole = re.sub(r"\n\[[\[a-z\]]*\Z", "\n", block)
        try:
            entries += documents.parse(path, whole)["history"]
        except BadLine:
            break
    if entries and not summary and "events" not in entries[-1] and not whole.endswith("\n\n"):
        entries.pop()  # Its last number may have lost a digit.
    while entries:
        try:
            return _replay(path, header, list(entries), suspect=True)
        except _BadEntry as bad:
            del entries[bad.number :]
    raise FileProblem(
        path, "is damaged before the end of its line-up, so no step can be recovered."
    )
