"""Changing the config file. `undoable.undo("settings")` takes each change back."""

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.game import Game
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal
from affray_rules.language.shapes import key_for, plain_key
from affray_saves.content import config
from affray_saves.content.encounters import given_settings
from affray_saves.edits import undoable
from affray_saves.edits.spellings import spelling_of, with_key
from affray_saves.fights.game_files import is_called
from affray_saves.files import places
from affray_saves.files.toml_editor import Edit, edit_file


def set_dice(mode: DiceMode) -> list[str]:
    """Set who rolls the dice in new fights, and return any warnings."""
    return _change(f"set dice to {mode}", lambda document: with_key(document, "dice", mode))


def set_house_rule(game: Game, key: str, value: object) -> list[str]:
    """Set a house rule for new fights, and return any warnings. The default removes the key."""
    key = key_for(game.settings, key)
    wanted = given_settings(game, {key: value})[key]
    if wanted == game.settings().to_dict()[key]:
        wanted = None

    def edit(document: Raw) -> Raw:
        if found := _table_for(game, document):
            settings, name = found
            settings[name] = with_key(settings[name], key, wanted, game.settings)
        elif wanted is not None:
            settings = document.setdefault(spelling_of(document, "settings"), {})
            settings[game.name] = {key: wanted}
        return document

    return _change(f"set {key.replace('_', ' ')} for {game.name}", edit)


def _table_for(game: Game, document: Raw) -> tuple[Raw, str] | None:
    """Find a game's house rules: the table that holds them, and their key in it."""
    found = [
        (settings, name)
        for key, settings in document.items()
        if plain_key(key) == "settings"
        for name in settings
        if is_called(game, name)
    ]
    return found[-1] if found else None  # Of two for one game, only the last is read.


def _change(words: str, edit: Edit) -> list[str]:
    _refuse_if_faulty(config.load(), "The config file is not in use until these are mended:")
    edited = edit_file(places.config(), edit)
    _refuse_if_faulty(config.load(edited.data), "That would spoil the config file:")
    undoable.make("settings", words, {places.config(): edited.data})
    return edited.warnings


def _refuse_if_faulty(loaded: config.Config, heading: str) -> None:
    if problems := [each.removesuffix(" Using the defaults.") for each in loaded.warnings]:
        raise Refusal("\n".join([heading, *problems]))
