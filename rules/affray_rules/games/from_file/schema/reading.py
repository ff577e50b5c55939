"""Reading a game file, and finding all that is wrong with it at once.

One fault would stop the rest of a file from being checked. So the faulty parts are taken out, one
at a time, until what is left can be read.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from affray_rules.engine.model import Raw
from affray_rules.errors import hint, quoted
from affray_rules.language.reading import Place, Problem, Problems, read, with_model_keys
from affray_rules.words import plain_key

from .contradictions import contradictions
from .game_file import GameFile
from .game_models import BUILT_IN_STATS, problems_with_stats
from .vocabulary import HEALTH_NAMES, Vocabulary

MORE_MAY_FOLLOW = Problem((), "More problems may follow once these are mended.")
MOST_TAKEN_OUT = 40
STANDALONE_KEYS = {
    *("title", "about", "label", "sleep_heals", "foes", "players", "killed_by", "by"),
    *("every_round", "lowest_first", "always_hits", "always_misses", "critical"),
    *("critical_damage", "adds", "least_damage", "uses", "refill", "who", "off_turn", "resists"),
}
"""The keys without which the rest of a file can still be checked."""
TABLES_THAT_SHEETS_DO_WITHOUT = {"check", "condition", "zero", "armor", "initiative", "sleep"}
TABLES_OF_SEPARATE_ENTRIES = {"check", "condition"}
"""The tables in which a fault in one entry has no bearing on the others."""
SHELVES = {"combatant": "combatant", "weapon": "attack", "spell": "spell", "trait": "trait"}
"""The library's shelf for each key of a file. Attacks go by `weapon`, as `attack` is the roll."""


class Findings(NamedTuple):
    """As much of a game file as could be read, and the problems that were found in it."""

    rules: GameFile
    own_library: Raw
    problems: list[Problem]
    is_incomplete: bool  # Parts were taken out whose absence may hide further problems.


def read_rules(name: str, document: Raw) -> tuple[GameFile, Raw]:
    """Return the rules and the library of a file, without looking for contradictions."""
    raw, own_library = _split_off_library(document)
    return _read_tables(name, raw, Vocabulary.from_rules(raw)), own_library


def examine(name: str, document: Raw, libraries: Sequence[str]) -> Findings:
    """Read as much of a file as can be read, and collect the problems of its rules.

    If too little is sound to make sheets from, the problems are raised instead. `libraries` are
    the games whose monsters the file may use.
    """
    raw, own_library = _split_off_library(document)
    vocabulary = Vocabulary.from_rules(raw)
    problems = _problems_with_names(raw, vocabulary, libraries)
    faulty_places = [problem.place for problem in problems]
    rules = _read_sound_parts(name, deepcopy(raw), vocabulary, problems, faulty_places)

    spoilt_tables = {place[0] for place in faulty_places if place[-1] not in STANDALONE_KEYS}
    # A table that has lost a part may seem to contradict itself for that reason alone.
    passed_over = spoilt_tables - TABLES_OF_SEPARATE_ENTRIES
    for problem in contradictions(rules, vocabulary, spoilt_tables):
        if problem.place[0] not in passed_over:
            problems.append(problem)
    for key, shelf in SHELVES.items():
        if shelf in own_library and shelf != "combatant" and not rules.has_attacks:
            problems.append(Problem((key,), "does nothing while has_attacks is false."))
            del own_library[shelf]

    cannot_make_sheets = (
        bool(spoilt_tables - TABLES_THAT_SHEETS_DO_WITHOUT)
        or ("initiative", "lair") in faulty_places
        or any(problem.place in (("armor", "wears"), ("experience",)) for problem in problems)
    )
    if cannot_make_sheets:
        raise Problems([*problems, MORE_MAY_FOLLOW])
    return Findings(rules, own_library, problems, is_incomplete=bool(spoilt_tables))


def _split_off_library(document: Raw) -> tuple[Raw, Raw]:
    """Return a file's rules, and apart from them its own combatants and weapons."""
    raw = with_model_keys(GameFile, document)
    own_library = {shelf: raw.pop(key) for key, shelf in SHELVES.items() if key in raw}
    return raw, own_library


def _read_tables(name: str, raw: Raw, vocabulary: Vocabulary) -> GameFile:
    return read(GameFile, {"title": name} | raw, context=vocabulary)


def _problems_with_names(
    raw: Raw, vocabulary: Vocabulary, libraries: Sequence[str]
) -> list[Problem]:
    """Return the problems with the names of the file's stats, and of the library that it uses."""
    stats = [name for name in vocabulary.stats if name not in (*HEALTH_NAMES, *BUILT_IN_STATS)]
    problems = list(problems_with_stats(stats))
    if "library" in raw and raw["library"] not in libraries:
        near = hint(str(raw["library"]), libraries)
        reason = f"{quoted(raw['library'])} is no built-in game file. {near}"
        problems.append(Problem(("library",), reason))
    return problems


def _read_sound_parts(
    name: str, raw: Raw, vocabulary: Vocabulary, problems: list[Problem], faulty_places: list[Place]
) -> GameFile:
    """Return the rules without their faulty parts, which are taken out of `raw`.

    The faults are added to `problems`, and the places that were taken out to `faulty_places`.
    """
    for attempt in range(MOST_TAKEN_OUT):
        try:
            return _read_tables(name, raw, vocabulary)
        except Problems as found:
            if attempt == 0:  # Any new problem in a later attempt comes of taking parts out.
                problems.extend(found.problems)
            place = _take_out(raw, found.problems[0].place)
            if not place:
                break
            faulty_places.append(place)
    raise Problems([*problems, MORE_MAY_FOLLOW])


def _take_out(raw: Raw, place: Place) -> Place:
    """Remove the innermost key on the way to this place, and return where that key was."""
    if len(place) > 1 and place[0] == "check" and isinstance(raw["check"], list):
        # A harmless check stands in, so that the others keep their numbers.
        raw["check"][int(place[1])] = {"name": f"#{place[1]}", "roll": 1, "at_least": 1}
        return place[:2]
    value: Any = raw
    steps = []
    for part in place:
        if not isinstance(value, dict):
            break
        key = next((key for key in value if plain_key(key) == plain_key(part)), None)
        if key is None:
            break
        steps.append((value, key))
        value = value[key]
    if steps:
        table, key = steps[-1]
        del table[key]
    return place[: len(steps)]
