"""The one optional config file."""

import re
from dataclasses import dataclass, field

from pydantic import Field

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.model import Model, Name, Raw
from affray_rules.errors import Refusal
from affray_rules.language.reading import Problem, Problems, read
from affray_rules.language.shapes import plain_key
from affray_saves.content.encounters import given_settings
from affray_saves.fights.game_files import game_named
from affray_saves.files import decoding, places, toml_reader
from affray_saves.files.disk import FileProblem


class _Written(Model):
    theme: Name = "textual-dark"
    dice: DiceMode = "app"
    keys: dict[str, Name] = Field(default={})


@dataclass
class Config:
    theme: str = "textual-dark"
    dice: DiceMode = "app"
    keys: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Raw] = field(default_factory=dict)  # By game.
    warnings: list[str] = field(default_factory=list)
    text: str = ""

    def complain(self, key: object, message: str) -> None:
        """Warn about a key, with the line that it is on."""
        spelt = "[-_ ]*".join(map(re.escape, re.split("[-_ ]+", str(key))))
        line = toml_reader.line_of(self.text, rf"^[^#\n]*?\b{spelt}\b[\"' ]*[=\].]")
        self.warnings.append(f"{places.config()}: line {line}: {message} Using the defaults.")


def load(data: bytes | None = None) -> Config:
    """The file, or `data` in its place. If anything is wrong, the defaults, with warnings."""
    path, config = places.config(), Config()
    if data is None and not path.exists():
        return config
    try:
        config.text = toml_reader.read_text(path) if data is None else decoding.decode(path, data)
        document = toml_reader.parse_written(path, config.text)
    except FileProblem as problem:
        config.warnings.append(f"{problem} Using the defaults.")
        return config
    tables = [document.pop(key) for key in list(document) if plain_key(key) == "settings"]
    settings = {game: given for table in tables for game, given in _settings(config, table).items()}
    try:
        written = read(_Written, document)
    except Problems as problems:
        _complain_of(config, problems.problems)
    if not config.warnings:
        config.theme, config.dice, config.settings = written.theme, written.dice, settings
        config.keys = {plain_key(action): key for action, key in written.keys.items()}
    return config


def _complain_of(config: Config, problems: list[Problem], within: str = "") -> None:
    for problem in problems:
        config.complain(problem.place[-1] if problem.place else within, str(problem))


def _settings(config: Config, table: object) -> dict[str, Raw]:
    if not isinstance(table, dict):
        config.complain("settings", "settings should be tables, such as [settings.terrisi].")
        return {}
    settings = {}
    for name, raw in table.items():
        try:
            game = game_named(name)
            settings[game.name] = given_settings(game, raw)
        except Problems as problems:
            _complain_of(config, problems.problems, name)
        except Refusal as refusal:
            config.complain(name, f"Settings go under a game, as in [settings.terrisi]. {refusal}")
    return settings
