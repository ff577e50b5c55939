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


def fights() -> Path:
    return _home("user_data_dir") / "fights"


def library() -> Path:
    return _home("user_data_dir") / "library"


def games() -> Path:
    return _home("user_data_dir") / "games"


def encounters() -> Path:
    return _home("user_data_dir") / "encounters"


def parties() -> Path:
    return _home("user_data_dir") / "parties"


def returns() -> Path:
    return parties() / ".returns"


def trash() -> Path:
    return _home("user_data_dir") / ".trash"


def exports() -> Path:
    if os.environ.get("AFFRAY_HOME"):
        return _home("user_data_dir") / "exports"
    import platformdirs

    return platformdirs.user_documents_path() / "Affray"


def demos() -> Path:
    return _home("user_data_dir") / "demos"


def playing() -> Path:
    return _home("user_data_dir") / ".playing"


def party_in_hand() -> Path:
    return _home("user_data_dir") / ".party"


def asking() -> Path:
    return _home("user_data_dir") / ".asking"


def page_secret() -> Path:
    return _home("user_data_dir") / ".page-secret"


def checked() -> Path:
    return _home("user_data_dir") / ".checked"


def theme() -> Path:
    return _home("user_data_dir") / ".theme"


def moves() -> Path:
    return _home("user_data_dir") / ".moves"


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
