"""Running an import from start to finish: read the sheets, add them to the library, and report."""

from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.games import TITLES
from affray_rules.text import counted, listed
from affray_saves.content import encounters, libraries
from affray_saves.edits import shelving, undoable
from affray_saves.files import decoding, disk, file_names, places
from affray_saves.files.disk import FileProblem
from affray_saves.importing import overlaying
from affray_saves.importing.fitting import Share, make_monsters
from affray_saves.importing.formats import finder, unread
from affray_saves.importing.report import ImportReport
from affray_saves.importing.sheets import Monster

CHANGE = "import"
"""The first word of an import's name, among the changes that can be undone."""


class Haul(NamedTuple):
    """What has been read, and is not in the library yet."""

    library: libraries.UserLibrary
    monsters: list[Monster]
    report: ImportReport
    title: str  # What its file is to be named after.
    warnings: list[str]  # About the library as it is, or about an encounter that was read.


class Imported(NamedTuple):
    """What to tell the user once an import is done."""

    opening: list[str]  # How many can fight, and where they are.
    report: ImportReport
    warnings: list[str]

    def in_full(self) -> list[str]:
        return [*self.opening, *self.report.in_full()]


def locate_source(given: str) -> Path:
    """Return the file or folder that the user typed. A bare name may also be an encounter's."""
    path = file_names.locate(given, places.encounters())
    if given and not places.is_file(path) and Path(given).is_dir():
        return Path(given)
    return path


def read_path(
    path: Path, game: Game | None, encoding: str = "", share: Share | None = None
) -> Haul:
    """Read the combatants of a file or a folder, or refuse if there are none."""
    report = ImportReport()
    title = decoding.storable(path.resolve().name if path.is_dir() else path.stem)
    is_foreign = path.suffix.lower() in (*finder.SUFFIXES, *unread.ADVICE_BY_SUFFIX)
    if not (is_foreign or path.is_dir()):
        encounter = encounters.load(path, game, encoding)
        library = libraries.UserLibrary(encounter.game)
        monsters = [Monster(row.sheet) for row in encounter.combatants]
        return _checked(Haul(library, monsters, report, title, encounter.warnings), str(path))
    library = libraries.UserLibrary(game_or_refusal(game, str(path)))
    blocks = finder.BlockFinder(library.game.sheet, encoding, report).in_path(path)
    monsters = make_monsters(blocks, library, report, share)
    return _checked(Haul(library, monsters, report, title, library.warnings), str(path))


def read_bytes(data: bytes, game: Game, encoding: str, source: str, share: Share) -> Haul:
    """Read the combatants in some bytes of text, or refuse if there are none."""
    if len(data) > finder.MOST_BYTES:
        raise FileProblem(source, f"is too large; the limit is {finder.MOST_BYTES >> 20} MB.")
    remarks: list[str] = []
    haul = read_text(
        decoding.decode_foreign(Path(source), data, encoding, remarks), game, source, share
    )
    haul.report.remarks[:0] = remarks
    return haul


def read_text(text: str, game: Game, source: str, share: Share | None = None) -> Haul:
    """Read the combatants in some text, or refuse if there are none. `source` says whose it is."""
    report = ImportReport()
    library = libraries.UserLibrary(game)
    text = decoding.with_plain_line_ends(decoding.storable(text))
    blocks = finder.BlockFinder(game.sheet, "", report).in_text(text, source, _free_name(library))
    monsters = make_monsters(blocks, library, report, share)
    title = monsters[0].sheet.name if len(monsters) == 1 else "pasted"
    return _checked(Haul(library, monsters, report, title, library.warnings), source)


def _free_name(library: libraries.UserLibrary) -> str:
    """Return what to call a monster that has no name, so that it takes no other's place."""
    names = chain(["Monster"], (f"Monster {number}" for number in count(2)))
    return next(name for name in names if not library.has("combatant", name))


def game_or_refusal(game: Game | None, source: str) -> Game:
    """Return the game that the user chose, or refuse if they chose none."""
    if game is None:
        raise FileProblem(
            source, f"does not name its game, so give --rules: {listed(TITLES, 'or')}."
        )
    return game


def _checked(haul: Haul, source: str) -> Haul:
    """Refuse a haul with nobody in it, and otherwise note in its report whom it would replace."""
    report = haul.report
    if not haul.monsters:
        opening = f"{source}: has no combatants that can be read."
        if report.pointers:
            opening = f"{source}: has nothing that the library lacks."
        lines = report.for_one_screen([opening], closing="Nothing is imported.")
        raise Refusal("\n".join([*lines, *haul.warnings]))
    sheets = [monster.sheet for monster in haul.monsters]
    report.replaced = shelving.describe_replacements(haul.library, sheets)
    for sheet in sheets:
        if haul.library.has("combatant", sheet.name):
            old = haul.library.entry("combatant", sheet.name)
            if sheet.name in report.laid_over and overlaying.differ_only_in_text(old, sheet):
                del report.laid_over[sheet.name]
            if lost := overlaying.what_is_lost(old, sheet):
                report.losses[sheet.name] = lost
    return haul


def keep_pasted(haul: Haul) -> None:
    """Put what was pasted in the library. It can be undone, but does not count as an import."""
    sheets = [monster.sheet for monster in haul.monsters]
    names = listed((sheet.name for sheet in sheets), most=3)
    shelving.shelve(haul.library, sheets, haul.title, f"paste {names}")


def keep(haul: Haul) -> Imported:
    """Put a haul in the library, as one change that can be undone."""
    sheets = [monster.sheet for monster in haul.monsters]
    paths = shelving.shelve(haul.library, sheets, haul.title, f"{CHANGE} {haul.title}")
    first_file, *further_files = paths
    total = f"{counted(len(sheets), 'combatant')} now in your library"
    if haul.monsters[0].can_fight is None:
        opening = [f"{total}: {first_file}"]
    else:
        opening = [f"{total}: {_count_fighters(haul)}", f"The file is {first_file}"]
    if further_files:
        opening.append(f"They go on in {listed((path.name for path in further_files), most=3)}")
    imported = Imported(opening, haul.report, haul.warnings)
    with suppress(OSError):  # The import stands, even if its details cannot be kept.
        details = decoding.storable("\n".join(imported.in_full()))
        places.import_report().write_text(details, encoding="utf-8")
    return imported


def _count_fighters(haul: Haul) -> str:
    unarmed = len(haul.report.with_no_attack)
    fighters = f"{len(haul.monsters) - unarmed:,} can fight"
    if unarmed:
        return f"{fighters}, and {counted(unarmed, 'has', 'have')} no attack."
    return f"{fighters}."


def details_of_the_last() -> list[str]:
    """Return the whole report of the last import."""
    path = places.import_report()
    if not places.is_file(path):
        raise Refusal("There is no import to report on.")
    return decoding.decode_loosely(disk.read(path, finder.MOST_BYTES)).split("\n")


def undo_the_last() -> list[str]:
    """Take back the last import, if nothing else in the library has been changed since."""
    words = undoable.last_change("library")
    if not words:
        raise Refusal("There is no import to undo.")
    if not words.startswith(f"{CHANGE} "):
        raise Refusal(
            f"The library's last change was no import, but: {words}. "
            "On the Library screen, ctrl+u takes back one change after another."
        )
    opened_before = _files_that_open()
    said = [undoable.undo("library")]
    disk.remove(places.import_report())
    if broken := sorted(opened_before - _files_that_open()):
        names = listed((path.name for path in broken), most=5)
        said.append(f"These use what it brought, and open once it is imported again: {names}.")
    return said


def _files_that_open() -> set[Path]:
    """Return the user's encounters and parties that open with the library as it is."""
    paths = set()
    for folder in (places.encounters(), places.parties()):
        for path in places.files_in(folder, places.SUFFIX):
            with suppress(Refusal):
                encounters.load(path, None, "")
                paths.add(path)
    return paths
