"""Getting what can be had from a damaged save."""

import re
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime
from pathlib import Path
from random import randrange
from typing import NamedTuple

from pydantic import ValidationError

from affray_rules.engine.event import Event
from affray_rules.engine.events.roster import Configured
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.games import FROM_FILES, TITLES
from affray_saves.fights import game_files, save_format, upgrades
from affray_saves.fights.replaying import BadEntry, SavedFight, replay
from affray_saves.fights.save_format import Header, SaveSummary
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.decoding import BadLine
from affray_saves.files.disk import FileProblem

CUT_OFF_HEADING = re.compile(r"\n(#[^\n]*\n?)?(\[[\[a-z\]]*)?\Z")
"""The next table's comment and the start of its heading, at the very end of the text."""


class Salvaged(NamedTuple):
    """The whole part of a damaged save."""

    saved: SavedFight
    entries: list[Raw]  # As they were written, with the ids that a party knows them by.

    def as_a_save(self) -> bytes:
        """Return a sound save that has those same entries."""
        header, fight = self.saved.header, self.saved.history.now
        texts = [save_format.format_entry_table(entry) for entry in self.entries]
        if header.format < save_format.FORMAT:
            texts.append(save_format.entry_text("upgrade", from_format=header.format))
        return save_format.save_bytes(header, texts, SaveSummary.of(fight, self.saved.party))


def salvage(path: Path) -> Salvaged:
    """Return the fight in a damaged save, up to the last whole step before the damage."""
    text = decoding.decode_loosely(disk.read(path, save_format.MOST_BYTES))
    save_format.check_readable(path, text)
    return _salvage_text(path, text)


def has_a_line_up(path: Path, data: bytes) -> bool:
    """Say whether a save's line-up is whole, without which nothing can be salvaged."""
    text = decoding.decode_loosely(data)
    header_and_line_up = save_format.ENTRY_START.split(text, maxsplit=2)[:2]
    with suppress(Refusal):
        return bool(_salvage_text(path, "".join(header_and_line_up)))
    return False


def _salvage_text(path: Path, text: str) -> Salvaged:
    body, *summary = save_format.SUMMARY_START.split(text, maxsplit=1)
    head, *blocks = save_format.ENTRY_START.split(body)
    entries = _whole_entries(path, blocks, has_its_end=bool(summary))
    header, warnings = _salvage_header(path, head, list(entries[:1]))
    upgraded: list[object] = list(deepcopy(entries))
    upgrades.upgrade(upgraded, header.format)
    while entries:
        try:
            saved = replay(header, upgraded[: len(entries)], doubts=[])
        except BadEntry as bad:
            del entries[bad.number :]
        else:
            saved.warnings = warnings
            return Salvaged(saved, entries)
    raise FileProblem(
        path, "is damaged before the end of its line-up, so no step can be recovered."
    )


def _whole_entries(path: Path, blocks: list[str], has_its_end: bool) -> list[Raw]:
    """Parse the text of each entry, and stop before the first that is damaged or cut off."""
    entries: list[Raw] = []
    for block in blocks:
        # Cut inside the next heading, the block before it is still whole.
        whole = CUT_OFF_HEADING.sub("\n", block)
        try:
            entries += toml_reader.parse(path, whole)["history"]
        except BadLine:
            break
    ends_in_events = bool(entries) and not {"events", "step"}.isdisjoint(entries[-1])
    if entries and not (has_its_end or ends_in_events or whole.endswith("\n\n")):
        entries.pop()  # Its last number may have lost a digit.
    return entries


def _salvage_header(path: Path, head: str, line_up: list[object]) -> tuple[Header, list[str]]:
    """Return a header made of the lines that are whole, with stand-ins for the rest.

    With it come warnings that say what stood in.
    """
    stand_ins: Raw = {
        "title": decoding.storable(path.stem),
        "rules": "",
        "seed": randrange(save_format.SEEDS),
        "created": datetime.now(UTC).replace(microsecond=0),
    }
    found: Raw = {}
    for line in head.splitlines():
        with suppress(BadLine, ValidationError):
            fields = toml_reader.parse(path, line)
            Header.model_validate(stand_ins | fields)
            found |= fields
    game_warnings = _mend_the_game(found)
    if found.get("rules") not in TITLES and not found.get("game"):
        found.pop("rules", None)
        stand_ins["rules"] = _game_that_fits(Header(**stand_ins), line_up)
    warnings = [
        f"The header's {key} was damaged, and is now {quoted(value)}."
        for key, value in stand_ins.items()
        if key not in found
    ]
    return Header(**stand_ins | found), warnings + game_warnings


def _mend_the_game(found: Raw) -> list[str]:
    """Mend the game among a header's fields, in place, and return any warning.

    If the save's copy of a user's game is damaged, the file of that name is taken instead.
    """
    name = found.get("rules", "recovered")
    copy = found.pop("game", "")
    with suppress(Refusal):
        if game_files.saved_game(name, copy).source:
            found |= {"rules": name, "game": copy}
        return []
    with suppress(Refusal):
        found["game"] = game_files.game_named(name).source
        return [f"Its copy of the game was damaged, so {name} is taken as its file now reads."]
    return []


def _game_that_fits(header: Header, line_up: list[object]) -> str:
    """Return the name of the first shipped game that can read this line-up, or the default."""

    def is_tried_last(name: str) -> bool:
        return name in FROM_FILES and name != "freeform"

    for name in sorted(TITLES, key=is_tried_last):
        with suppress(BadEntry):
            history = replay(header.replace(rules=name), list(line_up)).history
            all_fit = not any(getattr(one.sheet, "set_aside", None) for one in history.now)
            events = history.steps[0].events
            if all_fit and any(_sets_the_settings(name, event) for event in events):
                return name
    return next(iter(TITLES))


def _sets_the_settings(rules: str, event: Event) -> bool:
    """Say whether this event sets that game's settings, which is all an empty line-up has."""
    may_have_none = rules == "freeform"  # It has no settings in format 1.
    return isinstance(event, Configured) and (bool(event.settings) or may_have_none)
