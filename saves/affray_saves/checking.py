"""Saying whether a file that someone wrote is sound, whatever kind it is."""

from pathlib import Path

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.language.library import Library, written_entries
from affray_rules.language.shapes import plain_key
from affray_rules.text import counted
from affray_saves import documents, encounters, game_files, loading, places
from affray_saves.disk import FileProblem
from affray_saves.libraries import UserLibrary

OF_A_LIBRARY = {"weapon", "armor", "armour", "spell", "attack", "counter"}
OF_A_GAME = {"stats", "initiative", "zero", "check", "checks", "damage_types", "has_attacks"}


def check(path: Path, game: Game | None, encoding: str = "") -> tuple[str, list[str]]:
    """A verdict and any warnings. If it is not sound, every problem is raised at once."""
    if path.suffix.lower() not in encounters.SPREADSHEETS:
        if loading.is_save(path):
            return "a sound save.", loading.load(path).warnings
        document = documents.read_document(path)
        keys = set(map(plain_key, document))
        if "rules" not in keys and (keys & OF_A_GAME or game_files.is_game_file(path)):
            return f"a sound game file, for {game_files.load(path).title}.", []
        is_shelved = path.resolve().is_relative_to(places.library().resolve())
        if is_shelved or {key.removesuffix("s") for key in keys} & OF_A_LIBRARY:
            return _library(path, game), []
    encounter = encounters.load(path, game, encoding)
    many = counted(sum(count for _, count in encounter.combatants), "combatant")
    return f"sound, with {many} for {encounter.game.title}.", encounter.warnings


def _library(path: Path, game: Game | None) -> str:
    document = documents.read_document(path)
    rules = [str(document.pop(key)) for key in list(document) if plain_key(key) == "rules"]
    if not rules and not game and path.resolve().parent.parent != places.library().resolve():
        raise FileProblem(path, "rules: is missing.")
    try:
        if rules or not game:
            game = game_files.game_named(rules[0] if rules else path.parent.name, path.parent, game)
        entries = written_entries(game, document)
    except Refusal as refusal:
        raise FileProblem(path, *str(refusal).splitlines()) from None
    others = [
        e
        for at, found in UserLibrary(game).files.items()
        if at.resolve() != path.resolve()
        for e in found
    ]
    library, problems = Library(game, lambda: [*others, *entries]), list[str]()
    for entry in entries:
        try:
            library.check(entry)
        except Refusal as refusal:
            problems += [
                f"{entry.shelf} {entry.name[:60]}: {line}" for line in str(refusal).splitlines()
            ]
    if problems:
        raise FileProblem(path, *problems)
    return f"a sound library, with {counted(len(entries), 'entry', 'entries')} for {game.title}."
