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
from affray_saves.importing.block import Block, ImportReport, list_first_few, refuse_if_too_large

NOTES = (".md", ".markdown")
YAML = (".yaml", ".yml")
SUFFIXES = (".json", *NOTES, *YAML, *encounters.SPREADSHEETS)
MOST_BYTES = 64 * disk.MEGABYTE
# The keys under which Improved Initiative's export of everything has its stat blocks.
EXPORTED_KEY = re.compile(r"(?:ImprovedInitiative\.)?(?:Creatures|PersistentCharacters)\..+")


def _parse_json(path: Path, text: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise FileProblem(path, f"line {error.lineno}: is not JSON: {error.msg}.") from None
    except RecursionError:
        raise FileProblem(path, "is nested too deeply.") from None
    except ValueError:
        raise FileProblem(path, "has a number that is far too long.") from None


class BlockFinder:
    """Finds stat blocks and rows. What cannot be read is named in the report, and passed over."""

    def __init__(self, model: type[Sheet], encoding: str, report: ImportReport) -> None:
        self._model = model
        self._encoding = encoding
        self._report = report
        self._count_by_kind: Counter[str] = Counter()
        self._notes_with_no_block: list[str] = []

    def find_blocks(self, path: Path) -> Iterator[tuple[str, Block]]:
        """Yield each block of a file or a folder with its place, such as `swamp.json, entry 3`.

        After the last one, it puts a count of what was read at the top of the report.
        """
        if path.is_dir():
            yield from self._in_folder(path)
        else:
            yield from self._in_file(path)
        totals = [f"Read {counted(count, kind)}." for kind, count in self._count_by_kind.items()]
        self._report.remarks = totals + self._report.remarks
        if self._notes_with_no_block:
            self._report.remarks.append(
                f"No stat block is in {list_first_few(self._notes_with_no_block)}. "
                "A note needs one inside a ```statblock fence, as lines such as `hp: 22`."
            )

    def _in_folder(self, folder: Path) -> Iterator[tuple[str, Block]]:
        """Yield the blocks of every file in a folder, at any depth, but for hidden ones."""
        unread = []
        for path in sorted(folder.rglob("*.*")):
            if any(part.startswith(".") for part in path.relative_to(folder).parts):
                continue  # Obsidian's own settings, and its trash.
            if path.suffix.lower() in SUFFIXES:
                try:
                    yield from self._in_file(path)
                except Refusal as refusal:
                    self._report.skipped.append(str(refusal))
            elif not path.is_dir():
                unread.append(path.name)
        if unread:
            self._report.remarks.append(
                f"Other kinds of file were not read: {list_first_few(unread)}."
            )

    def _in_file(self, path: Path) -> Iterator[tuple[str, Block]]:
        data, suffix = disk.read(path, MOST_BYTES), path.suffix.lower()
        text = decoding.decode_foreign(path, data, self._encoding, self._report.remarks)
        if suffix in encounters.SPREADSHEETS:
            for row in spreadsheets.read_rows(path, text, self._model, self._report):
                self._count_by_kind["spreadsheet row"] += 1
                yield row
        elif suffix == ".json":
            for place, entry in self._list_json_entries(path, text):
                parse = partial(programs.unpack_json, entry)
                yield from self._read_entry(f"{path}, {place}", parse)
        else:
            yield from self._in_note_or_yaml(path, text)

    def _in_note_or_yaml(self, path: Path, text: str) -> Iterator[tuple[str, Block]]:
        if path.suffix.lower() in NOTES:
            found = obsidian.find_stat_blocks(text)
        else:
            found = [obsidian.YamlText(first_line=1, text=text)]
        if not found:
            self._notes_with_no_block.append(path.name)
        for yaml in found:
            parse = partial(obsidian.parse_yaml, yaml.text, yaml.first_line)
            yield from self._read_entry(str(path), parse, note_name=path.stem)

    def _list_json_entries(self, path: Path, text: str) -> list[tuple[str, object]]:
        """Return the place and value of each entry in a list, an export or a page from an API."""
        document = _parse_json(path, text)
        if isinstance(document, dict):
            if keys := [key for key in document if EXPORTED_KEY.fullmatch(key)]:
                self._report.remarks.append("Only an export's creatures and characters are read.")
                return [(quoted(key), document[key]) for key in keys]
            if document.get("next") and "results" in document:
                self._report.remarks.append(f"{path}: is one page of a longer list.")
            document = document.get("results", document)
        entries = document if isinstance(document, list) else [document]
        return [(f"entry {number}", entry) for number, entry in enumerate(entries, 1)]

    def _read_entry(
        self, place: str, parse: Callable[[], object], note_name: str = ""
    ) -> Iterator[tuple[str, Block]]:
        """Yield the block of the entry that `parse` returns, or else report why it has none."""
        try:
            entry = parse()
            refuse_if_too_large(entry)
            program, block = programs.read_block(entry, note_name)
        except Refusal as refusal:
            self._report.skipped.append(f"{place}: {refusal}")
        else:
            self._count_by_kind[f"{program} stat block"] += 1
            yield place, block
