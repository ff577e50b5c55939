"""Finding the entries in a file, a folder or some pasted text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from affray_rules.engine.model import Raw, Sheet
from affray_rules.errors import Refusal
from affray_rules.text import counted
from affray_rules.words import folded
from affray_saves.content import encounters, rosters
from affray_saves.files import decoding, disk
from affray_saves.files.disk import FileProblem
from affray_saves.importing.block import Block
from affray_saves.importing.formats import (
    json_files,
    obsidian,
    open5e,
    spreadsheets,
    unread,
    workbooks,
)
from affray_saves.importing.report import NO_BLOCK_ADVICE, ImportReport, list_first_few
from affray_saves.importing.written import blocks

NOTES = (".md", ".markdown")
YAML = (".yaml", ".yml")
WORKBOOKS = (".xlsx", ".xlsm")
JSON = (".json", ".monster")
SUFFIXES = (*JSON, ".xml", *NOTES, *YAML, *WORKBOOKS, *encounters.SPREADSHEETS)
MOST_BYTES = 64 * disk.MEGABYTE
MOST_ENTRIES = 20_000
START_OF_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{])')
START_OF_YAML = re.compile(r"\s*(?:name|layout): .*\n(?:.*\n){0,40}?\w+: *(?:\[|\n *- name:)")
START_SEARCHED_FOR_A_HEADER = 20_000


class TooMany(Refusal):
    """A refusal of a whole import, and not of one file in a folder."""


@contextmanager
def _naming(source: Path | str) -> Iterator[None]:
    """Put the name of the source at the start of any refusal that names no file yet."""
    try:
        yield
    except FileProblem:
        raise
    except Refusal as refusal:
        raise FileProblem(source, refusal) from None


class BlockFinder:
    """Gathers stat blocks and rows. What cannot be read is named in the report, and passed over."""

    def __init__(self, model: type[Sheet], encoding: str, report: ImportReport) -> None:
        self._model = model
        self._encoding = encoding
        self._report = report
        self._found: list[tuple[str, Block]] = []  # Each after its place, as `a.json, entry 3`.
        self._is_in_a_folder = False  # There, a list of names could as well be loot.
        self._count_by_kind: Counter[str] = Counter()
        self._open5e_rows: list[Raw] = []  # They are joined once every file has been read.

    def in_path(self, path: Path) -> list[tuple[str, Block]]:
        """Return each block of a file or a folder, after its place."""
        if path.is_dir():
            self._read_folder(path)
        else:
            with _naming(path):
                self._read_file(path, path.name)
        return self._finish()

    def in_text(self, text: str, source: str, usual_name: str) -> list[tuple[str, Block]]:
        """Return each block of some text of any kind. `source` says where the text is from."""
        with _naming(source):
            self._read_any_text(text, source, usual_name)
        return self._finish()

    def _finish(self) -> list[tuple[str, Block]]:
        self._join_open5e_rows()
        self._report.read = [counted(count, kind) for kind, count in self._count_by_kind.items()]
        return self._found

    def _read_folder(self, folder: Path) -> None:
        """Read every file in a folder, at any depth. Of hidden ones, only the plugin's data."""
        self._is_in_a_folder = True
        others = []
        paths = [
            path
            for path in sorted(folder.rglob("*.*"))
            if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        ]
        for path in [*filter(_has_monsters, sorted(folder.glob(obsidian.DATA_FILES))), *paths]:
            place = decoding.storable(path.relative_to(folder).as_posix())
            if path.is_dir():
                continue
            if path.suffix.lower() not in SUFFIXES:
                others.append(place)
                continue
            try:
                self._read_file(path, place)
            except TooMany:
                raise
            except Refusal as refusal:
                self._report.skip(place, " ".join(getattr(refusal, "problems", [str(refusal)])))
        self._report.other_files = others

    def _read_file(self, path: Path, place: str) -> None:
        suffix = path.suffix.lower()
        if advice := unread.ADVICE_BY_SUFFIX.get(suffix):
            raise Refusal(f"is a {suffix} file, which is not read. {advice}")
        data = disk.read(path, MOST_BYTES)
        if suffix in WORKBOOKS:
            self._read_workbook(data, place)
            return
        text = decoding.decode_foreign(path, data, self._encoding, self._report.remarks)
        note_name = decoding.storable(path.stem)
        if suffix in JSON:
            self._read_json(text, place)
        elif suffix == ".xml":
            raise Refusal(unread.why_xml_is_unread(text))
        elif suffix in YAML:
            self._read_yaml(obsidian.YamlText(first_line=1, text=text), place, note_name)
        elif suffix in NOTES:
            self._read_note(text, place, note_name)
        elif suffix == ".txt":
            self._read_any_text(text, place, note_name)
        else:
            self._read_table(rosters.from_the_header_on(path, text, self._model), place)

    def _read_any_text(self, text: str, place: str, usual_name: str) -> None:
        """Read text that could be JSON, a spreadsheet, or stat blocks."""
        if START_OF_JSON.match(text):
            self._read_json(text, place)
        elif text.lstrip().startswith(("<?xml", "<compendium", "<monster>")):
            raise Refusal(unread.why_xml_is_unread(text))
        elif START_OF_YAML.match(text):
            self._read_yaml(obsidian.YamlText(first_line=1, text=text), place, usual_name)
        elif self._has_a_header(text):
            self._read_table(rosters.from_the_header_on(Path(place), text, self._model), place)
        else:
            self._read_note(text, place, usual_name)

    def _has_a_header(self, text: str) -> bool:
        """Say whether text starts as a spreadsheet does, with a row that names its columns."""
        start = text[:START_SEARCHED_FOR_A_HEADER].replace('"', "")
        with suppress(Refusal):
            (_, header), *_ = rosters.from_the_header_on(Path(), start, self._model)
            _, known = rosters.find_header([(1, header)], self._model)
            return known > 1 or not any(blocks.find_blocks(start, "Monster"))
        return False

    def _read_note(self, text: str, place: str, note_name: str) -> None:
        """Read a note's blocks of Fantasy Statblocks, or if it has none, its written ones."""
        written = []
        if not re.search(r"(?:```|~~~) ?statblock", text):
            written = list(blocks.find_blocks(obsidian.without_front_matter(text), note_name))
        in_yaml = obsidian.find_stat_blocks(text, has_one_in_words=bool(written))
        if written and in_yaml:  # It is the front matter, which may sum up the same monster.
            name = obsidian.name_in(in_yaml[0]) or note_name
            others = [each for each in written if folded(each[1].name) != folded(name)]
            if obsidian.MARKED_AS_STAT_BLOCK.search(in_yaml[0].text):
                written = others
            elif len(others) < len(written):
                in_yaml = []
        for yaml in in_yaml:
            self._read_yaml(yaml, place, note_name)
        for line, block in written:
            self._add(f"{place}, line {line}", "written stat block", block)
        if in_yaml or written:
            return
        if lacking := blocks.what_it_lacks(text):
            self._report.skip(place, f"has no {lacking}. {NO_BLOCK_ADVICE}")
        else:
            self._report.with_no_block.append(place)

    def _read_yaml(self, yaml: obsidian.YamlText, place: str, note_name: str) -> None:
        def read() -> tuple[str, Block]:
            entry = obsidian.parse_yaml(yaml.text, yaml.first_line)
            return obsidian.PROGRAM, obsidian.read(entry, note_name)

        self._read_entry(place, read)

    def _read_json(self, text: str, place: str) -> None:
        entries = json_files.list_entries(json_files.parse(text), self._report.remarks)
        if isinstance(entries, list) and entries and all(map(open5e.is_a_row, entries)):
            self._open5e_rows += [row for row in entries if isinstance(row, dict)]
            return
        self._check_room(len(entries))
        if isinstance(entries, list):
            entries = {f"entry {number}": entry for number, entry in enumerate(entries, 1)}
        for key, entry in entries.items():
            self._read_entry(f"{place}, {key}", partial(json_files.read_entry, entry))

    def _join_open5e_rows(self) -> None:
        if not self._open5e_rows:
            return
        creatures = list(open5e.join_rows(self._open5e_rows))
        self._check_room(len(creatures))
        if not any(creature["actions"] for creature in creatures):
            self._report.remarks.append(
                "Open5e keeps creatures, actions and traits in separate files. "
                "To have them all, import the folder that holds Creature.json."
            )
        for creature in creatures:
            self._read_entry("Creature.json", partial(json_files.read_entry, creature))

    def _read_workbook(self, data: bytes, place: str) -> None:
        sheets = workbooks.read_sheets(data, self._report.remarks)
        headerless = []
        for title, rows in sheets.items():
            start, known = rosters.find_header(rows, self._model)
            if known:
                self._read_table(rows[start:], f"{place}, {title}" if len(sheets) > 1 else place)
            elif rows:
                headerless.append(title)
        if headerless:
            self._report.remarks.append(
                f'{place}: no header row has a "name" column in {list_first_few(headerless)}.'
            )

    def _read_table(self, table: rosters.Rows, place: str) -> None:
        self._check_room(len(table) - 1)
        if self._is_in_a_folder and rosters.find_header(table[:1], self._model)[1] == 1:
            self._report.skip(place, "has names, but no column of figures such as hp.")
            return
        for row_place, block in spreadsheets.read_rows(place, table, self._model, self._report):
            self._add(row_place, "spreadsheet row", block)

    def _read_entry(self, place: str, read: Callable[[], tuple[str, Block]]) -> None:
        """Add the block that `read` returns, or else report why there is none."""
        try:
            program, block = read()
        except Refusal as refusal:
            self._report.skip(place, str(refusal))
        else:
            self._add(place, f"{program} stat block", block)

    def _add(self, place: str, kind: str, block: Block) -> None:
        self._check_room(1)
        self._count_by_kind[kind] += 1
        self._found.append((place, block))

    def _check_room(self, more: int) -> None:
        if len(self._found) + more > MOST_ENTRIES:
            raise TooMany(
                f"There are too many entries for one import; the limit is {MOST_ENTRIES:,}."
            )


def _has_monsters(path: Path) -> bool:
    """Say whether a plugin's data file has a list of monsters that is not empty."""
    with suppress(Refusal):
        return bool(re.search(rb'"monsters":\s*\[\s*\[', disk.read(path, MOST_BYTES)))
    return False
