"""Making a playable game of a game file, and checking the sheets that the game has."""

from collections.abc import Iterator, Sequence
from typing import cast

from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.language.library import Library, written_entries
from affray_rules.language.reading import Problem, Problems

from .game import FileGame
from .schema.abilities import Effects
from .schema.ability_faults import faults_of
from .schema.contradictions import edges_with_no_die
from .schema.game_file import LONGEST_QUOTED_NAME, GameFile
from .schema.reading import MORE_MAY_FOLLOW, SHELVES, examine, read_rules

UNREAD = ("attacks.", "spells.", "traits.", "counters")
"""How the faults begin that keep a combatant's abilities from being checked."""


def build_game(name: str, document: Raw, source: str) -> Game:
    """Make the game of a file that has passed `check_game`, today or in the past.

    It is not checked again, because the copy in a save must open whatever today's checks say.
    """
    rules, own_library = read_rules(name, document)
    return cast("Game", FileGame(name, rules, source, own_library))


def check_game(
    name: str, document: Raw, source: str, libraries: Sequence[str], is_strict: bool
) -> None:
    """Raise all of a file's problems. `libraries` are the games whose monsters it may use.

    Only a strict check refuses a rule that does no harm by doing nothing, so that a file which has
    been played with one goes on opening.
    """
    findings = examine(name, document, libraries)
    game = cast("Game", FileGame(name, findings.rules, source, findings.own_library))
    problems = [*findings.problems, *_sheet_problems(game, findings.rules, findings.own_library)]
    if is_strict:
        problems += edges_with_no_die(findings.rules)
    if not problems:
        return
    if findings.is_incomplete:
        problems.append(MORE_MAY_FOLLOW)
    raise Problems(dict.fromkeys(problems))


def _sheet_problems(game: Game, rules: GameFile, own_library: Raw) -> Iterator[Problem]:
    """Yield the problems of a sheet of defaults, and of the file's own weapons and combatants."""
    library = Library(game)
    try:
        library.read(game.sheet, game.sheet.model_construct(name="?").to_dict())
        entries = written_entries(game, own_library)
    except Refusal as refusal:
        place = ("stats",) if isinstance(refusal, Problems) else ()
        for message in str(refusal).splitlines():
            yield Problem(place, message)
        yield MORE_MAY_FOLLOW
        return
    for key, shelf in reversed(SHELVES.items()):
        names = [entry.name for entry in entries if entry.shelf == shelf]
        for index, name in enumerate(names):
            try:
                found = library.entry(shelf, name)
                faults = []
                if isinstance(found, Effects):
                    faults = list(map(str, faults_of(found, rules, counters=())))
            except Refusal as refusal:
                faults = str(refusal).splitlines()
                # An attack that cannot be read has not yet been checked against the game's rules.
                if shelf != "combatant" or any(fault.startswith(UNREAD) for fault in faults):
                    yield MORE_MAY_FOLLOW
            for fault in faults:
                yield Problem((key, index), f"{name[:LONGEST_QUOTED_NAME]}: {fault}")
