"""Renaming and deleting saved fights. `undoable.undo("fights")` takes each change back."""

import re
from contextlib import nullcontext, suppress
from pathlib import Path

from affray_rules.errors import Refusal
from affray_saves.edits import undoable
from affray_saves.fights import catalog, loading, save_format
from affray_saves.files import decoding, disk, file_names, locks, places, toml_reader, toml_writer
from affray_saves.files.disk import FileProblem
from affray_saves.files.toml_editor import edit_text, encode_like
from affray_saves.party import identity, records

CHECKSUM = re.compile(r"""^([ \t]*checksum[ \t]*=[ \t]*["'])[0-9a-f]{8}""", re.MULTILINE)
"""A save's checksum line, with all that comes before the digits captured."""


def _with_title(path: Path, data: bytes, title: str) -> bytes:
    """Return a save's bytes with a new title.

    The checksum fits only if it did before, so that a save edited by hand still says so.
    """
    text = decoding.decode(path, data)
    head = save_format.ENTRY_START.split(text, maxsplit=1)[0]
    new = edit_text(path, head, lambda header: header | {"title": title}) + text[len(head) :]
    covered = _text_to_checksum(path, text, new, title)
    if covered is not None:
        new = CHECKSUM.sub(rf"\g<1>{save_format.checksum_of(covered.encode()):08x}", new)
    return encode_like(data, new)


def _text_to_checksum(path: Path, old: str, new: str, title: str) -> str | None:
    """Return the text that the new checksum is to cover, or None if the old one did not fit."""
    if save_format.is_untouched(f"{old.rstrip()}\n".encode()):
        return new[: new.rindex("checksum = ")]
    document = toml_reader.parse(path, old)
    if not save_format.is_only_resaved(old, document):
        return None
    del document["summary"]["checksum"]
    body = save_format.body_text(document | {"title": title})
    return body + save_format.SUMMARY + toml_writer.format_pairs(document["summary"])


def _update_its_party(path: Path) -> None:
    """Have a fight's party take all that it needs from the file, which is about to change or go."""
    fight = catalog.describe(path)
    if fight.header and fight.summary:
        with suppress(Refusal):
            if name := identity.party_of(fight.header, fight.summary.party):
                records.read_and_record(name)


def rename(path: Path, title: str) -> Path:
    """Change the title. In the fights folder, the file's name changes to match."""
    title = file_names.checked_title(title)
    with locks.holding_lock(path):
        data = disk.read(path, save_format.MOST_BYTES)
        last_played = disk.date_of(path)
        header = loading.load_bytes(path, data).header
        new = _with_title(path, data, title)
        if loading.load_bytes(path, new).header != header.replace(title=title):
            raise FileProblem(path, "cannot be renamed safely, and is left as it is.")
        real = path.resolve()
        may_move = places.is_in_fights(real) and not path.is_symlink()
        target = file_names.renamed_path(path, title) if may_move else path
        moved = None if target == path else (str(real), str(target.resolve()))
        target_lock = locks.holding_lock(target) if moved else nullcontext()
        with target_lock:
            _update_its_party(path)
            words = f"rename {header.title} to {title}"
            undoable.make("fights", words, {path: None, target: new}, moved)
            disk.set_date(target, last_played)
    return target


def delete(path: Path) -> None:
    """Delete a save, whole or damaged, and whatever lists it."""
    with locks.holding_lock(path):
        disk.read(path, save_format.MOST_BYTES)  # What cannot be read could not be brought back.
        _update_its_party(path)
        real = path.resolve()
        pointers = [pointer.file for pointer in catalog.pointers() if pointer.path == real]
        words = f"delete {catalog.describe(path).title}"
        undoable.make("fights", words, dict.fromkeys([path, *pointers]))
