"""Finding the entries in a file or a folder."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from affray_rules.engine.model import Sheet
from affray_rules.errors import Refusal, quoted
from affray_rules.text import counted
from affray_saves.content import encounters
from affray_saves.files import decoding, disk
from affray_saves.files.disk import FileProblem
from affray_saves.importing import obsidian, programs, spreadsheets
from affray_saves.importing.block import Block, Report, check_size, some_of

NOTES, YAML = (".md", ".markdown"), (".yaml", ".yml")
SUFFIXES = (".json", *NOTES, *YAML, *encounters.SPREADSHEETS)
MOST_BYTES = 64 * disk.MEGABYTE
EXPORTED = re.compile(r"(?:ImprovedInitiative\.)?(?:Creatures|PersistentCharacters)\..+")


class Source:
    """What cannot be read is named in the report, and the rest goes on."""

    def __init__(self, model: type[Sheet], encoding: str, report: Report) -> None:
        self._model, self._encoding, self._report = model, encoding, report
        self._read: Counter[str] = Counter()
        self._bare_notes: list[str] = []

    def blocks(self, path: Path) -> Iterator[tuple[str, Block]]:
        """Each with its place."""
        yield from self._in_folder(path) if path.is_dir() else self._in_file(path)
        remarks = self._report.remarks
        remarks[:0] = [f"Read {counted(n, kind)}." for kind, n in self._read.items()]
        if self._bare_notes:
            remarks.append(
                f"No stat block is in {some_of(self._bare_notes)}. "
                "A note needs one inside a ```statblock fence, as lines such as `hp: 22`."
            )

    def _in_folder(self, folder: Path) -> Iterator[tuple[str, Block]]:
        others = []
        for path in sorted(folder.rglob("*.*")):
            if any(part.startswith(".") for part in path.relative_to(folder).parts):
                continue  # Obsidian's own settings, and its trash.
            if path.suffix.lower() in SUFFIXES:
                try:
                    yield from self._in_file(path)
                except Refusal as refusal:
                    self._report.skipped.append(str(refusal))
            elif not path.is_dir():
                others.append(path.name)
        if others:
            self._report.remarks.append(f"Other kinds of file were not read: {some_of(others)}.")

    def _in_file(self, path: Path) -> Iterator[tuple[str, Block]]:
        data, suffix = disk.read(path, MOST_BYTES), path.suffix.lower()
        text = decoding.decode_foreign(path, data, self._encoding, self._report.remarks)
        if suffix in encounters.SPREADSHEETS:
            for row in spreadsheets.rows_of(path, text, self._model, self._report):
                self._read["spreadsheet row"] += 1
                yield row
        elif suffix == ".json":
            for place, entry in self._entries(path, text):
                yield from self._block(f"{path}, {place}", partial(programs.unpacked, entry))
        else:
            found = obsidian.blocks_in(text) if suffix in NOTES else [(1, text)]
            self._bare_notes += [path.name] * (not found)
            for line, yaml in found:
                yield from self._block(str(path), partial(obsidian.parsed, yaml, line), path.stem)

    def _entries(self, path: Path, text: str) -> list[tuple[str, object]]:
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            raise FileProblem(path, f"line {error.lineno}: is not JSON: {error.msg}.") from None
        except RecursionError:
            raise FileProblem(path, "is nested too deeply.") from None
        except ValueError:
            raise FileProblem(path, "has a number that is far too long.") from None
        if isinstance(document, dict):
            if keys := list(filter(EXPORTED.fullmatch, document)):
                self._report.remarks.append("Only an export's creatures and characters are read.")
                return [(quoted(key), document[key]) for key in keys]
            if document.get("next") and "results" in document:
                self._report.remarks.append(f"{path}: is one page of a longer list.")
            document = document.get("results", document)
        entries = document if isinstance(document, list) else [document]
        return [(f"entry {number}", entry) for number, entry in enumerate(entries, 1)]

    def _block(
        self, place: str, parse: Callable[[], object], note: str = ""
    ) -> Iterator[tuple[str, Block]]:
        try:
            check_size(entry := parse())
            program, block = programs.block_of(entry, note)
        except Refusal as refusal:
            self._report.skipped.append(f"{place}: {refusal}")
        else:
            self._read[f"{program} stat block"] += 1
            yield place, block
