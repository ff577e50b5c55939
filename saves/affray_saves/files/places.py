"""Where things are kept, and what their files are called."""

import os
import re
from pathlib import Path

SUFFIX = ".toml"
RECORD = ".record"


def _home(usual: str) -> Path:
    if home := os.environ.get("AFFRAY_HOME"):
        return Path(home).expanduser().absolute()
    import platformdirs

    return Path(getattr(platformdirs, usual)("affray", appauthor=False))


def home() -> Path:
    """Return the folder that holds all the others, apart from the config and the error log."""
    return _home("user_data_dir")


def fights() -> Path:
    return home() / "fights"


def library() -> Path:
    return home() / "library"


def games() -> Path:
    return home() / "games"


def encounters() -> Path:
    return home() / "encounters"


def parties() -> Path:
    return home() / "parties"


def returns() -> Path:
    return parties() / ".returns"


def trash() -> Path:
    return home() / ".trash"


def exports() -> Path:
    if os.environ.get("AFFRAY_HOME"):
        return home() / "exports"
    import platformdirs

    return platformdirs.user_documents_path() / "Affray"


def demos() -> Path:
    return home() / "demos"


def playing() -> Path:
    return home() / ".playing"


def party_in_hand() -> Path:
    return home() / ".party"


def asking() -> Path:
    return home() / ".asking"


def page_secret() -> Path:
    return home() / ".page-secret"


def checked() -> Path:
    return home() / ".checked"


def theme() -> Path:
    return home() / ".theme"


def moves() -> Path:
    return home() / ".moves"


def config() -> Path:
    return _home("user_config_dir") / "config.toml"


def error_log() -> Path:
    return _home("user_log_dir") / "errors.log"


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """By name, with `goblin-10` after `goblin-2`."""

    def naturally(path: Path) -> list[str]:
        return [part.zfill(9) for part in re.split("([0-9]+)", path.stem) if part]

    found = (
        path for path in folder.glob("[!.]*") if path.suffix.lower() in (suffixes or (SUFFIX,))
    )
    return sorted(found, key=naturally)


def is_file(path: Path) -> bool:
    """Never raises, whatever the name."""
    return os.path.isfile(path)  # noqa: PTH113


def is_in_fights(real: Path) -> bool:
    """Whether a save is where the list of fights finds it by itself."""
    return real.parent == fights().resolve() and real.suffix == SUFFIX
