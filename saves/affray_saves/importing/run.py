"""An import from start to finish."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from affray_rules.engine.game import Game
from affray_rules.engine.model import Sheet
from affray_rules.errors import Refusal
from affray_rules.games import TITLES
from affray_rules.language.library import Library
from affray_rules.text import counted, listed
from affray_saves.content import encounters, libraries
from affray_saves.edits import shelving
from affray_saves.files import decoding, file_names, places
from affray_saves.files.disk import FileProblem
from affray_saves.importing import sources
from affray_saves.importing.block import Block, Report
from affray_saves.importing.sheets import Fitting

MOST_NAMED = 20


class Imported(NamedTuple):
    lines: list[str]
    warnings: list[str]  # Of the library as it was, or of one of Affray's own files.


def located(given: str) -> Path:
    """A file or a folder; or a bare name, among the encounters."""
    path = file_names.locate(given, places.encounters())
    return Path(given) if given and not places.is_file(path) and Path(given).is_dir() else path


def sheets_in(
    path: Path, library: Library, encoding: str, report: Report
) -> Iterator[tuple[Block, Sheet]]:
    respelt = encounters.side_speller()
    for place, block in sources.Source(library.game.sheet, encoding, report).blocks(path):
        fitting = Fitting(block, library)
        try:
            sheet = fitting.sheet()
        except Refusal as refusal:
            report.skipped.append(f"{place}{fitting.name and f' ({fitting.name})'}: {refusal}")
            continue
        report.kept |= dict.fromkeys([*fitting.kept, *map(str.lower, block.sections)])
        for guess in dict.fromkeys(block.guesses):
            report.guesses.setdefault(guess, []).append(fitting.name)
        yield block, respelt(sheet)


def import_combatants(
    path: Path, game: Game | None, encoding: str = "", undoable: bool = False
) -> Imported:
    """Put the combatants of a file or a folder in the library. Refuses if there are none."""
    report = Report()
    if not (path.suffix.lower() in sources.SUFFIXES or path.is_dir()):
        encounter = encounters.load(path, game, encoding)
        game, warnings = encounter.game, encounter.warnings
        sheets = [sheet for sheet, _ in encounter.combatants]
    elif game is None:
        raise FileProblem(path, f"does not name its game, so give --rules: {listed(TITLES, 'or')}.")
    else:
        library = libraries.UserLibrary(game)
        sheets = [sheet for _, sheet in sheets_in(path, library, encoding, report)]
        warnings = library.warnings
    if not sheets:
        why = [*report.lines()[:MOST_NAMED], *warnings]
        raise Refusal("\n".join([f"{path}: has no combatants that can be read.", *why]))
    title = decoding.storable(path.resolve().name if path.is_dir() else path.stem)
    (first, *more), replaced = shelving.shelve(game, sheets, title, f"import {title}" * undoable)
    if len(replaced) > MOST_NAMED + 1:
        replaced[MOST_NAMED:] = [f"{len(replaced) - MOST_NAMED:,} more replace others likewise."]
    lines = [f"{counted(len(sheets), 'combatant')} now in your library: {first}"]
    lines += [f"They go on in {each}" for each in more]
    return Imported([*lines, *report.lines(), *replaced], warnings)
