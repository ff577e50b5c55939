"""Where things are kept, and what their files are called."""

import os
import re
from pathlib import Path

SUFFIX = ".toml"
RECORD = ".record"  # The suffix of a party's record.


def _base_folder(platformdirs_function: str) -> Path:
    """Return AFFRAY_HOME if it is set, and otherwise the system's usual folder of this kind."""
    if home := os.environ.get("AFFRAY_HOME"):
        return Path(home).expanduser().absolute()
    import platformdirs

    return Path(getattr(platformdirs, platformdirs_function)("affray", appauthor=False))


def home() -> Path:
    """Return the folder that holds all the others, apart from the config and the error log."""
    return _base_folder("user_data_dir")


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
    """Return the folder of the notes that fights leave for their parties."""
    return parties() / ".returns"


def trash() -> Path:
    """Return the folder that keeps what is needed to undo changes to files."""
    return home() / ".trash"


def exports() -> Path:
    if os.environ.get("AFFRAY_HOME"):
        return home() / "exports"
    import platformdirs

    return platformdirs.user_documents_path() / "Affray"


def demos() -> Path:
    return home() / "demos"


def playing_note() -> Path:
    """Return the file that says which fight the GM is playing."""
    return home() / ".playing"


def party_note() -> Path:
    """Return the file that says which party the GM has open between fights."""
    return home() / ".party"


def asking_note() -> Path:
    """Return the file that says which dice the GM is waiting for."""
    return home() / ".asking"


def page_secret() -> Path:
    """Return the file that keeps the secret part of the address of the players' page."""
    return home() / ".page-secret"


def checked_libraries() -> Path:
    """Return the folder that notes which large libraries have been found sound."""
    return home() / ".checked"


def import_report() -> Path:
    """Return the file that keeps the whole report of the last import."""
    return home() / ".import-report"


def theme() -> Path:
    """Return the file that keeps the theme that was chosen on the screen."""
    return home() / ".theme"


def moves() -> Path:
    """Return the file that lists each move of a save, for the players' view to follow."""
    return home() / ".moves"


def config() -> Path:
    return _base_folder("user_config_dir") / "config.toml"


def error_log() -> Path:
    return _base_folder("user_log_dir") / "errors.log"


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """Return a folder's files with these suffixes, or its TOML files if none is given.

    Hidden files are left out. The rest are sorted by name, with `goblin-10` after `goblin-2`.
    """

    def with_numbers_padded(path: Path) -> list[str]:
        return [part.zfill(9) for part in re.split("([0-9]+)", path.stem) if part]

    wanted = suffixes or (SUFFIX,)
    found = (path for path in folder.glob("[!.]*") if path.suffix.lower() in wanted)
    return sorted(found, key=with_numbers_padded)


def is_file(path: Path) -> bool:
    """Say whether there is an ordinary file at this path. It never raises, whatever the name."""
    return os.path.isfile(path)  # noqa: PTH113


def is_in_fights(real: Path) -> bool:
    """Say whether a save's real path is where the list of fights finds it by itself."""
    return real.parent == fights().resolve() and real.suffix == SUFFIX
