"""The log of errors that nobody expected."""

import traceback
from datetime import datetime

from affray_saves.files import places


def log_error(error: BaseException) -> str:
    """Add an error's traceback to the log, if that can be written, and return a short message."""
    message = f"Something went wrong ({type(error).__name__}). Every saved step is safe."
    path = places.error_log()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="replace") as log:
            log.write(f"\n{datetime.now():%Y-%m-%d %H:%M:%S}\n")
            traceback.print_exception(error, file=log)
    except OSError:
        return message
    return f"{message} The details are in {path}"
