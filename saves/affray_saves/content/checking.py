"""Saying whether a file that someone wrote is sound, whatever kind it is."""

from pathlib import Path

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.language.library import Library, written_entries
from affray_rules.language.shapes import plain_key
from affray_rules.text import counted
from affray_saves.content import encounters
from affray_saves.content.libraries import UserLibrary, misfiled, problems_of, rules_and_rest
from affray_saves.fights import game_files, loading
from affray_saves.files import places, toml_reader
from affray_saves.files.disk import FileProblem

OF_A_LIBRARY = {"weapon", "armor", "armour", "spell", "attack", "counter"}
OF_A_GAME = {"stats", "initiative", "zero", "check", "checks", "damage_types", "has_attacks"}


def check(path: Path, game: Game | None, encoding: str = "") -> tuple[str, list[str]]:
    """A verdict and any warnings. If it is not sound, every problem is raised at once."""
    if not encounters.is_spreadsheet(path):
        if loading.is_save(path):
            return "a sound save.", loading.load(path).warnings
        document = toml_reader.read_document(path)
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
    rules, document = rules_and_rest(toml_reader.read_document(path))
    is_in_a_games_folder = path.resolve().parent.parent == places.library().resolve()
    if not (rules or game or is_in_a_games_folder):
        raise FileProblem(path, "rules: is missing.")
    try:
        if rules or not game:
            game = game_files.game_named(rules or path.parent.name, path.parent, game)
        entries, files = written_entries(game, document), UserLibrary(game).files
        if rules and is_in_a_games_folder and path.resolve() not in map(Path.resolve, files):
            raise misfiled(game, path.resolve())
    except Refusal as refusal:
        raise FileProblem(path, *str(refusal).splitlines()) from None
    others = [e for at, found in files.items() if at.resolve() != path.resolve() for e in found]
    if problems := problems_of(entries, Library(game, lambda: [*others, *entries])):
        raise FileProblem(path, *problems)
    return f"a sound library, with {counted(len(entries), 'entry', 'entries')} for {game.title}."
