"""Changing the config file. `changes.undo("settings")` takes each change back."""

from collections.abc import Callable
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.game import Game
from affray_rules.errors import Refusal
from affray_rules.language.shapes import key_for, plain_key
from affray_saves.content import config
from affray_saves.content.encounters import given_settings
from affray_saves.edits import undoable
from affray_saves.fights.game_files import is_called
from affray_saves.files import places, toml_editor
from affray_saves.files.toml_editor import before_closing_lines, put, spelling


def _check(found: config.Config, heading: str) -> None:
    if problems := [each.removesuffix(" Using the defaults.") for each in found.warnings]:
        raise Refusal("\n".join([heading, *problems]))


def _change(words: str, edit: Callable[[tomlkit.TOMLDocument], object]) -> list[str]:
    _check(config.load(), "The config file is not in use until these are mended:")
    new = toml_editor.rewritten(places.config(), edit)
    _check(config.load(new.data), "That would spoil the config file:")
    undoable.make("settings", words, {places.config(): new.data})
    return new.warnings


def set_dice(mode: DiceMode) -> list[str]:
    return _change(f"set dice to {mode}", lambda document: put(document, "dice", mode))


def set_house_rule(game: Game, key: str, value: object) -> list[str]:
    """The value is read as the config file's would be. The game's default removes the key."""
    key = key_for(game.settings, key)
    wanted = given_settings(game, {key: value})[key]
    is_default = wanted == game.settings().to_dict()[key]

    def edit(document: Any) -> None:
        tables = [
            document[settings][name]
            for settings in document
            if plain_key(settings) == "settings"
            for name in document[settings]
            if is_called(game, name)
        ]
        if tables:  # Of two for one game, only the last is read.
            put(tables[-1], key, None if is_default else wanted, game.settings)
        elif not is_default:
            outer = spelling(document, "settings")
            settings = document.setdefault(outer, tomlkit.table(is_super_table=True))
            dotted = any(k and k.key == outer and k.is_dotted() for k, _ in document.body)
            on_one_line = dotted or isinstance(settings, InlineTable)
            table = tomlkit.inline_table() if on_one_line else tomlkit.table()
            put(table, key, wanted)
            with before_closing_lines(settings):
                settings[game.name] = table

    return _change(f"set {key.replace('_', ' ')} for {game.name}", edit)
