"""The theme that was chosen on the screen. The user's config file is never rewritten for it."""

from affray_rules.errors import Refusal
from affray_saves.content.config import Config
from affray_saves.files import disk, places


def current_theme(config: Config) -> str:
    """Return the theme that was chosen last, unless the config's own has been changed since."""
    try:
        lines = disk.read(places.theme(), disk.MEGABYTE).decode().split("\n")
        config_theme_then, theme = lines[:2]
    except (Refusal, ValueError):
        return config.theme
    return theme if config_theme_then == config.theme and theme else config.theme


def remember_theme(theme: str, config: Config) -> None:
    """Note the theme that was chosen, along with the config's theme that it overrules."""
    disk.remove(places.theme())
    disk.create(places.theme(), f"{config.theme}\n{theme}\n".encode())
