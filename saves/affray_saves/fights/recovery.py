"""Getting what can be had from a damaged save."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from random import randrange

from pydantic import ValidationError

from affray_rules.engine.event import Event
from affray_rules.engine.events.roster import Configured
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.games import FROM_FILES, TITLES
from affray_saves.fights import game_files, save_format, upgrades
from affray_saves.fights.replaying import BadEntry, Saved, replay
from affray_saves.fights.save_format import Header
from affray_saves.files import decoding, disk, toml_reader
from affray_saves.files.decoding import BadLine
from affray_saves.files.disk import FileProblem


def salvage(path: Path) -> Saved:
    """The fight up to the last whole step before the damage."""
    text = decoding.decode_loosely(disk.read(path, save_format.MOST_BYTES))
    save_format.check_readable(path, text)
    return _salvage(path, text)


def has_a_line_up(path: Path, data: bytes) -> bool:
    """Whether anything at all can be salvaged."""
    beginning = save_format.ENTRY_START.split(decoding.decode_loosely(data), maxsplit=2)[:2]
    with suppress(Refusal):
        return bool(_salvage(path, "".join(beginning)))
    return False


def _salvage(path: Path, text: str) -> Saved:
    body, *summary = save_format.SUMMARY_START.split(text, maxsplit=1)
    head, *blocks = save_format.ENTRY_START.split(body)
    entries = _whole_entries(path, blocks, bool(summary))
    header, warnings = _header(path, head, entries[:1])
    upgrades.upgrade(entries, header.format)
    while entries:
        try:
            saved = replay(header, list(entries), [])
        except BadEntry as bad:
            del entries[bad.number :]
        else:
            saved.warnings = warnings
            return saved
    raise FileProblem(
        path, "is damaged before the end of its line-up, so no step can be recovered."
    )


def _whole_entries(path: Path, blocks: list[str], has_its_end: bool) -> list[object]:
    entries: list[Raw] = []
    for block in blocks:
        # Cut inside the next heading, the block before it is still whole.
        whole = re.sub(r"\n\[[\[a-z\]]*\Z", "\n", block)
        try:
            entries += toml_reader.parse(path, whole)["history"]
        except BadLine:
            break
    if entries and not has_its_end and "events" not in entries[-1] and not whole.endswith("\n\n"):
        entries.pop()  # Its last number may have lost a digit.
    return list(entries)


def _header(path: Path, head: str, line_up: list[object]) -> tuple[Header, list[str]]:
    """Each of its lines that is whole, and stand-ins for the rest. Also says what stood in."""
    stand_ins: Raw = {
        "title": decoding.storable(path.stem),
        "rules": "",
        "seed": randrange(10**9),
        "created": datetime.now(UTC).replace(microsecond=0),
    }
    found: Raw = {}
    for line in head.splitlines():
        with suppress(BadLine, ValidationError):
            Header.model_validate(stand_ins | (fields := toml_reader.parse(path, line)))
            found |= fields
    warnings = _mend_the_game(found)
    if found.get("rules") not in TITLES and not found.get("game"):
        found.pop("rules", None)
        stand_ins["rules"] = _game_that_fits(Header(**stand_ins), line_up)
    return Header(**stand_ins | found), [
        f"The header's {key} was damaged, and is now {quoted(value)}."
        for key, value in stand_ins.items()
        if key not in found
    ] + warnings


def _mend_the_game(found: Raw) -> list[str]:
    """If the save's copy of a user's game is damaged, take the file of that name."""
    name, copy = found.get("rules", "recovered"), found.pop("game", "")
    with suppress(Refusal):
        if game_files.saved_game(name, copy).source:
            found |= {"rules": name, "game": copy}
        return []
    with suppress(Refusal):
        found["game"] = game_files.game_named(name).source
        return [f"Its copy of the game was damaged, so {name} is taken as its file now reads."]
    return []


def _game_that_fits(header: Header, line_up: list[object]) -> str:
    for name in sorted(TITLES, key=lambda name: name in FROM_FILES and name != "freeform"):
        with suppress(BadEntry):
            history = replay(header.replace(rules=name), list(line_up)).history
            all_fit = not any(getattr(one.sheet, "set_aside", None) for one in history.now)
            if all_fit and any(_gives_every_setting(name, e) for e in history.steps[0].events):
                return name
    return next(iter(TITLES))


def _gives_every_setting(rules: str, event: Event) -> bool:
    """Whether this event sets that game's settings, which is all that an empty line-up has."""
    had_none = rules == "freeform"  # In format 1.
    return isinstance(event, Configured) and (bool(event.settings) or had_none)
