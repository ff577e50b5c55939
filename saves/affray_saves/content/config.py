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
    """The keys of the config file, apart from the games' settings."""

    theme: Name = "textual-dark"
    dice: DiceMode = "app"
    keys: dict[str, Name] = Field(default={})


@dataclass
class Config:
    """What the config file says, or the defaults if there is none or it has a fault."""

    theme: str = "textual-dark"
    dice: DiceMode = "app"
    keys: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Raw] = field(default_factory=dict)  # By game.
    warnings: list[str] = field(default_factory=list)
    text: str = ""  # The file as written, for finding the line of a key.

    def complain(self, key: object, message: str) -> None:
        """Warn about a key, with the line that it is on."""
        any_spelling = "[-_ ]*".join(map(re.escape, re.split("[-_ ]+", str(key))))
        key_outside_a_comment = rf"^[^#\n]*?\b{any_spelling}\b[\"' ]*[=\].]"
        line = toml_reader.line_of(self.text, key_outside_a_comment)
        self.warnings.append(f"{places.config()}: line {line}: {message} Using the defaults.")


def load(data: bytes | None = None) -> Config:
    """Return the config in the file, or in `data` if that is given.

    If anything is wrong with it, return the defaults, with warnings.
    """
    path = places.config()
    config = Config()
    if data is None and not path.exists():
        return config
    try:
        config.text = toml_reader.read_text(path) if data is None else decoding.decode(path, data)
        document = toml_reader.parse_written(path, config.text)
    except FileProblem as problem:
        config.warnings.append(f"{problem} Using the defaults.")
        return config
    settings: dict[str, Raw] = {}
    for key in list(document):
        if plain_key(key) == "settings":
            settings |= _read_settings(config, document.pop(key))
    try:
        written = read(_Written, document)
    except Problems as problems:
        _complain_of(config, problems.problems)
    if not config.warnings:
        config.theme = written.theme
        config.dice = written.dice
        config.settings = settings
        config.keys = {plain_key(action): key for action, key in written.keys.items()}
    return config


def _complain_of(config: Config, problems: list[Problem], within: str = "") -> None:
    """Warn of each problem at the line of its key, or at that of `within` if it has no key."""
    for problem in problems:
        config.complain(problem.place[-1] if problem.place else within, str(problem))


def _read_settings(config: Config, table: object) -> dict[str, Raw]:
    """Return each game's house rules from a `settings` table, and warn of any faults."""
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
