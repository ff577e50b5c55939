"""Opening a save, and saying so if it is damaged or has been edited."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from affray_rules.engine.game import Game
from affray_rules.engine.history import History
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, quoted
from affray_saves.fights import game_files, recovery, save_format, upgrades
from affray_saves.fights.replaying import (
    BadEntry,
    Doubt,
    SavedFight,
    apply_entry,
    reason_for,
    replay,
)
from affray_saves.fights.save_format import Header, HistoryEntry
from affray_saves.files import decoding, disk, places, toml_reader
from affray_saves.files.decoding import BadLine
from affray_saves.files.disk import FileProblem

MOST_DOUBTS = 5
"""So many doubtful entries get a warning each. The rest are only counted."""
BYTES_TO_RECOGNISE = 64 * 1024
BANNER_START = save_format.BANNER[:16]


class Damaged(FileProblem):
    """A save that cannot be loaded. The message advises `recover` only where that will work."""

    def __init__(self, path: Path, data: bytes, line: int, reason: str) -> None:
        if recovery.has_a_line_up(path, data):
            advice = (
                "To copy the fight up to its last whole step into a new file, run: "
                f"affray recover {disk.shell_quoted(path)}"
            )
        else:
            advice = (
                "Its line-up is not whole, so no step can be recovered. "
                "Mend that line in an editor, or restore a backup."
            )
        super().__init__(path, f"damaged at line {line}: {reason} {advice}")


def is_save(path: Path) -> bool:
    """Say whether a file is a saved fight, and not one that people write, like an encounter."""
    text = decoding.decode_loosely(disk.read_start(path, BYTES_TO_RECOGNISE))
    return bool(text.startswith(BANNER_START) or save_format.FORMAT_LINE.search(text))


def load(path: Path) -> SavedFight:
    """Return the fight in a save, without taking its lock."""
    return load_bytes(path, disk.read(path, save_format.MOST_BYTES))


def load_bytes(path: Path, data: bytes) -> SavedFight:
    """Return the fight in a save's bytes, or refuse them with the line that is damaged.

    A save that has been edited by hand is checked step by step, and comes with warnings.
    """
    with _garbage_collector_off():
        try:
            text = decoding.decode(path, data)
            save_format.check_readable(path, text)
            is_as_written = save_format.is_untouched(data)
            document = toml_reader.parse(path, text)
            header, game = _header_and_game(path, document, text)
        except BadLine as error:
            raise Damaged(path, data, error.line, error.reason) from None
        entries, summary = document.get("history"), document.get("summary")
        if not (isinstance(summary, dict) and "checksum" in summary and isinstance(entries, list)):
            raise Damaged(path, data, text.count("\n") + 1, "the file is cut off.")
        is_edited = not is_as_written and not save_format.is_only_resaved(text, document)
        upgrades.upgrade(entries, header.format)
        doubts: list[Doubt] = []
        try:
            game, warnings = _game_to_play(path, game)
            saved = replay(header, entries, doubts if is_edited else None, game)
        except BadEntry as bad:
            line = save_format.line_of_entry(text, bad.number)
            raise Damaged(path, data, line, bad.reason) from None
        if is_edited:
            saved.warnings = _edit_warnings(path, text, sorted(doubts))
        saved.warnings += warnings
        return saved


def entry_by_entry(path: Path) -> Iterator[tuple[HistoryEntry, SavedFight]]:
    """Yield each entry of a save, with the fight as it stood just after that entry was written."""
    data = disk.read(path, save_format.MOST_BYTES)
    whole = load_bytes(path, data)  # This refuses a damaged file, and says why.
    entries = toml_reader.parse(path, decoding.decode(path, data))["history"]
    upgrades.upgrade(entries, whole.header.format)
    saved = SavedFight(whole.header, History(whole.history.game), whole.header.dice, whole.party)
    for raw in entries:
        yield apply_entry(saved, raw), saved


def _game_to_play(path: Path, game: Game) -> tuple[Game, list[str]]:
    """Return the game to replay a save with, and any warning.

    A fight keeps to its own copy of its game. A party goes on with the game as it now is.
    """
    if path.suffix != places.RECORD:
        return game, []
    try:
        return game_files.current_version_of(game), []
    except Refusal as refusal:
        return game, [f"The party's own copy of its game is used, because: {refusal}"]


@contextmanager
def _garbage_collector_off() -> Iterator[None]:
    """Keep the garbage collector off meanwhile.

    Loading makes no cycles, and the collector would walk the growing history again and again.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _header_and_game(path: Path, document: Raw, text: str) -> tuple[Header, Game]:
    """Return a save's header and the game that it names, or refuse the line at fault."""
    fields = save_format.header_fields(document)
    try:
        header = Header.model_validate(fields)
        return header, game_files.saved_game(header.rules, header.game)
    except ValidationError as error:
        faulty_key = str(error.errors()[0]["loc"][0])
        line = toml_reader.line_of(text, f"^{re.escape(faulty_key)}")
        raise BadLine(path, line, f"in the header, {reason_for(error)}") from None
    except Refusal as refusal:
        line = toml_reader.line_of(text, "^game" if fields.get("game") else "^rules")
        raise BadLine(path, line, str(refusal)) from None


def _edit_warnings(path: Path, text: str, doubts: list[Doubt]) -> list[str]:
    """Return the warnings for a save that was edited by hand, naming the doubtful entries."""
    warnings = [f"{path.name} has been edited outside Affray, and is taken as it now reads."]
    warnings += [
        f"Line {save_format.line_of_entry(text, number)}, {quoted(command)}, "
        f"does not add up: {reason}."
        for number, command, reason in doubts[:MOST_DOUBTS]
    ]
    more = len(doubts) - MOST_DOUBTS
    if more > 0:
        warnings.append(f"Nor do {more:,} later ones.")
    return warnings
