"""Encounter files: what a GM writes before the game. They are rewritten only when asked."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from affray_rules import limits
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game
from affray_rules.engine.model import Model, Raw, Sheet
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.games import TITLES
from affray_rules.language.library import Library
from affray_rules.language.reading import FLAGS, read, read_number, read_text, with_model_keys
from affray_rules.language.shapes import plain_key
from affray_rules.text import listed
from affray_rules.words import folded, matches, pick, whole_number
from affray_saves.content import rosters
from affray_saves.content.libraries import UserLibrary
from affray_saves.fights.game_files import game_named, is_called, is_game_file
from affray_saves.files import decoding, disk, file_names, places, toml_reader
from affray_saves.files.disk import FileProblem
from affray_saves.files.toml_writer import format_document

KEYS = ("title", "rules", "party", "seed", "settings", "combatant")
SPREADSHEETS = (".csv", ".tsv", ".txt")


class TopLevel(Model):
    SYNONYMS: ClassVar[Mapping[str, str]] = {"combatants": "combatant", "setting": "settings"}


@dataclass
class Encounter:
    game: Game
    title: str = ""
    party: str = ""
    seed: int | None = None
    settings: Raw = field(default_factory=dict)  # Only those that it gives.
    combatants: list[tuple[Sheet, int]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Described(NamedTuple):
    path: Path
    title: str
    rules: str = ""  # The game's name, if the file gives one that is known.
    party: str = ""
    foes: str = ""
    problem: str = ""


def is_spreadsheet(path: Path) -> bool:
    return path.suffix.lower() in SPREADSHEETS


def files() -> list[Path]:
    found = places.files_in(places.encounters(), places.SUFFIX, *SPREADSHEETS)
    return [path for path in found if not is_game_file(path)]


def describe(path: Path) -> Described:
    """A quick look, for a list. It never raises, and `load` may find problems that it does not."""
    found = Described(path, decoding.storable(path.stem))
    if is_spreadsheet(path):
        return found
    try:
        top = top_of(path, toml_reader.read_document(path))
        found = found._replace(foes=_foes(top.get("combatant", [])))
        title, party = (str(top.get(key, "")).strip() for key in ("title", "party"))
        found = found._replace(title=title or found.title, party=party)
        return found._replace(rules=_game_of(path, top, None, []).name)
    except FileProblem as problem:
        return found._replace(problem=problem.problems[0])


def with_a_row_for(encounter: Encounter, name: str) -> tuple[list[tuple[Sheet, int]], int]:
    """Its rows, and the place of the one so named. One from the library is added if need be."""
    rows, library = [*encounter.combatants], UserLibrary(encounter.game)
    own = [sheet.name for sheet, _ in rows]
    others = [each for each in library.names("combatant") if each not in own]
    is_exact = folded(name) in map(folded, others) and folded(name) not in map(folded, own)
    found = pick(name, own if matches(name, own) and not is_exact else own + others, "monster")
    if found in own:
        return rows, own.index(found)
    sheet = library.entry("combatant", found)
    assert isinstance(sheet, Sheet)
    return [*rows, (sheet, 0)], len(rows)


def _foes(entries: object) -> str:
    counts: Counter[str] = Counter()
    for entry in entries if isinstance(entries, list) else [entries]:
        raw = entry if isinstance(entry, dict) else {"from": entry}
        row = {plain_key(key): str(value).strip() for key, value in raw.items()}
        if not FLAGS.get(folded(row.get("player", ""))) and folded(row.get("side", "")) != "party":
            counts[row.get("name") or row.get("from") or "?"] += whole_number(row.get("count")) or 1
    return ", ".join(name if count == 1 else f"{count} {name}" for name, count in counts.items())


def load(
    path: Path, game: Game | None = None, encoding: str = "", library: Library | None = None
) -> Encounter:
    """`game` is the one asked for, if any. The file may not disagree with it."""
    if not is_spreadsheet(path):
        return from_document(path, toml_reader.read_document(path), game, library)
    if game is None:
        raise FileProblem(path, f"a spreadsheet needs --rules: {listed(TITLES, 'or')}.")
    rows, problems, warnings = rosters.read_rows(path, game.sheet, encoding)
    encounter = Encounter(game, title=decoding.storable(path.stem), warnings=warnings)
    return _with_combatants(path, encounter, rows, problems, library)


def rules_of(path: Path) -> Game | None:
    """The game that a file says it is for, if it can be read that far."""
    with suppress(Refusal, KeyError):
        written = with_model_keys(TopLevel, toml_reader.read_document(path))["rules"]
        return game_named(read_text(written), path.parent)
    return None


def demo(game: Game) -> Encounter:
    path = Path("demo.toml")
    document = toml_reader.parse(path, game.data(path.name)) | {"rules": game.name}
    return from_document(path, document, game, Library(game))


def top_of(path: Path, document: Raw) -> Raw:
    try:
        top = with_model_keys(TopLevel, document)
    except Refusal as refusal:
        raise FileProblem(path, refusal) from None
    if "format" in top and "history" in top:
        raise FileProblem(path, "is a saved fight, not an encounter. Use --after to follow it.")
    if "stats" in top and "rules" not in top:
        raise FileProblem(path, "is a game file, not an encounter. Give it to --rules.")
    return top


def from_document(
    path: Path, document: Raw, game: Game | None, library: Library | None = None
) -> Encounter:
    top = top_of(path, document)
    problems = [
        f"{key[:60]}: is not a known key. {hint(key, KEYS)}" for key in top if key not in KEYS
    ]
    encounter = Encounter(_game_of(path, top, game, problems), decoding.storable(path.stem))
    for key, reader in (("title", _read_title), ("party", _read_title), ("seed", read_number)):
        try:
            if key in top:
                setattr(encounter, key, reader(top[key]))
        except Refusal as refusal:
            problems.append(f"{key}: {refusal}")
    try:
        encounter.settings = given_settings(encounter.game, top.get("settings", {}))
    except Refusal as refusal:
        problems += [f"settings: {problem}" for problem in str(refusal).splitlines()]
    entries = top.get("combatant", [])
    numbered = enumerate(entries if isinstance(entries, list) else [entries], 1)
    rows = [(f"combatant {number}", entry) for number, entry in numbered]
    return _with_combatants(path, encounter, rows, problems, library)


def _read_title(value: object) -> str:
    if len(title := read_text(value)) > limits.TEXT:
        raise Refusal(f"is too long; the limit is {limits.TEXT:,} characters.")
    return title


def given_settings(game: Game, raw: object) -> Raw:
    settings: Raw = read(game.settings, raw).model_dump(mode="json", exclude_unset=True)
    return settings


def _game_of(path: Path, top: Raw, asked: Game | None, problems: list[str]) -> Game:
    try:
        game, written = asked, read_text(top.get("rules", ""))
        if "rules" in top and not (asked and is_called(asked, written)):
            game = game_named(written, path.parent)
        if game is None:
            raise Refusal(f"is missing. It should be {listed(map(quoted, TITLES), 'or')}.")
        if asked not in (None, game):
            raise Refusal(
                f"this file is for {game.name}, but the fight is for {asked and asked.name}."
            )
    except Refusal as refusal:
        said = (f"rules: {line}" for line in str(refusal).splitlines())
        raise FileProblem(path, *problems, *said) from None
    return game


def side_speller() -> Callable[[Sheet], Sheet]:
    """Make a function that spells each side as it first was: "Guards" must not fight "guards"."""
    sides = {"party": "party", "foes": "foes"}

    def respelt(sheet: Sheet) -> Sheet:
        side = sheet.side
        return sheet.replace(side=sides.setdefault(folded(side), side)) if side else sheet

    return respelt


def _with_combatants(
    path: Path,
    encounter: Encounter,
    rows: list[tuple[str, Any]],
    problems: list[str],
    library: Library | None,
) -> Encounter:
    if library is None or library.game is not encounter.game:
        library = UserLibrary(encounter.game)
    respelt = side_speller()
    for place, entry in rows[: limits.COMBATANTS]:
        raw = dict(entry) if isinstance(entry, dict) else {"from": entry}
        names = {plain_key(key): value for key, value in raw.items()}
        name = str(names.get("name") or names.get("from") or "").strip()
        found: list[str] = []
        count = _count([raw.pop(key) for key in list(raw) if plain_key(key) == "count"], found)
        try:
            encounter.combatants.append((respelt(library.read(encounter.game.sheet, raw)), count))
        except Refusal as refusal:
            found += str(refusal).splitlines()
        problems += [f"{place}{name and f' ({name[:60]})'}: {problem}" for problem in found]
    if max(len(rows), sum(count for _, count in encounter.combatants)) > limits.COMBATANTS:
        problems.append(f"has too many combatants; the limit is {limits.COMBATANTS}.")
    encounter.warnings += library.warnings
    if problems:
        raise FileProblem(path, *problems, *encounter.warnings)
    return encounter


def _count(given: list[object], problems: list[str]) -> int:
    try:
        if len(given) > 1:
            raise Refusal("is given twice.")
        count = read_number(given[0]) if given else 1
        if not 1 <= count <= limits.COMBATANTS:
            raise Refusal(f"should be from 1 to {limits.COMBATANTS}, not {count}.")
    except Refusal as refusal:
        problems.append(f"count: {refusal}")
        return 1
    return count


def text_of(top: Raw, sheets: Iterable[Sheet]) -> bytes:
    return format_document(top, (("combatant", sheet.to_short_dict()) for sheet in sheets)).encode()


def write(fight: Fight, title: str) -> Path:
    top: Raw = {"title": title, "rules": fight.game.name}
    if settings := fight.settings.to_short_dict():
        top["settings"] = settings
    data = text_of(top, (one.sheet for one in fight))
    return disk.create_first_free(file_names.names_in(places.encounters(), title), data)
