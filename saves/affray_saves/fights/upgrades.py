"""Bringing the entries of an older save up to today's format as it is loaded.

An entry is upgraded by the number of the format that it was written in, and never by how it looks.
The file keeps its old entries. When a step is added to it, an entry with `from_format` goes in
first, to say which format all those before it are in.
"""

import re
from collections.abc import Callable

from affray_rules.engine.model import Raw

ADDS_IN_A_LABEL = re.compile(r"(.*) \(then ([-+][0-9]+)\)")
"""A label such as "Damage (then +2)"."""


def _events_of(entry: Raw, kind: str) -> list[Raw]:
    """Return the entry's events of one kind. Any damage is left for replay to name."""
    events = entry.get("events")
    if not isinstance(events, list):
        return []
    return [event for event in events if isinstance(event, dict) and event.get("kind") == kind]


def _from_format_1(entry: Raw) -> None:
    """Format 1 kept a roll's adds in its label, and indented a remark's own text."""
    for roll in _events_of(entry, "rolled"):
        if found := ADDS_IN_A_LABEL.fullmatch(str(roll.get("label"))):
            roll["label"], roll["adds"] = found[1], int(found[2])
    for remark in _events_of(entry, "remarked"):
        text = str(remark.get("text"))
        if text.startswith("  "):
            remark["text"], remark["under"] = text[2:], 1


def _from_format_2(entry: Raw) -> None:
    """A party's record in format 2 did not list what it had heard, nor say who had been felled."""
    if returns := _events_of(entry, "returned"):
        entry["notes"] = [str(event.get("fight")) for event in returns]
    for dispute in _events_of(entry, "disputed"):
        dispute["fight"] = entry["notes"][0] if returns else ""
        is_down = dispute.get("status", "fighting") != "fighting"
        new = dispute.get("new")
        dispute["felled"] = is_down and isinstance(new, dict) and "hurt" in new


UPGRADES: dict[int, Callable[[Raw], None]] = {1: _from_format_1, 2: _from_format_2}
"""Each changes an entry in place, from the format of its number to the next."""


def upgrade(entries: list[object], last_format: int) -> None:
    """Upgrade a save's entries in place. `last_format` is the one that its header gives."""
    written_in = last_format
    for entry in reversed(entries):
        if not isinstance(entry, dict):
            continue
        if isinstance(earlier := entry.get("from_format"), int):
            written_in = earlier
        for number, step_up in UPGRADES.items():
            if number >= written_in:
                step_up(entry)
