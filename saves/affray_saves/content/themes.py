"""The theme that was chosen on the screen. The user's config file is never rewritten for it."""

from affray_rules.errors import Refusal
from affray_saves.content.config import Config
from affray_saves.files import disk, places


def chosen(config: Config) -> str:
    """The theme chosen last, unless the config's own has been changed since."""
    try:
        over, theme = disk.read(places.theme(), disk.MEGABYTE).decode().split("\n")[:2]
    except (Refusal, ValueError):
        return config.theme
    return theme if over == config.theme and theme else config.theme


def remember(theme: str, config: Config) -> None:
    disk.remove(places.theme())
    disk.create(places.theme(), f"{config.theme}\n{theme}\n".encode())
