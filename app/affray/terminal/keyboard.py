"""From what the terminal sends to the names of keys."""

import re
import sys
from encodings.utf_8 import IncrementalDecoder
from typing import Any

from textual import constants, events

# Enter typed before the first paint arrives as ctrl+j.
SAME_AS = {"ctrl+j": "enter", "ctrl+m": "enter", "ctrl+h": "backspace", "ctrl+i": "tab"}
LONE_ESCAPE = re.compile(r"\x1b(?=[^\[O\x7f])")
NO_SUCH_KEY = re.compile(r"\x1b\[[0-9;:]*[0-9]{7}[0-9;:]*[u~A-Z]")


class ForgivingDecoder(IncrementalDecoder):
    """Drops bytes that are not UTF-8, and keeps Esc apart from the key that follows it."""

    def __init__(self) -> None:
        super().__init__(errors="ignore")

    def decode(self, input: Any, final: bool = False) -> str:
        text = NO_SUCH_KEY.sub("", super().decode(input, final))
        return text if constants.DISABLE_KITTY_KEY else LONE_ESCAPE.sub("\x1b[27u", text)


def forgive_stray_bytes() -> None:
    """Textual's driver decodes strictly, dies on a stray byte, and offers no setting for it."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda encoding: ForgivingDecoder


def keys_of(event: events.Key) -> list[str]:
    """Esc and a letter in quick succession can arrive as alt and the letter."""
    if found := re.fullmatch(r"alt\+(shift\+)?(.)", event.key):
        return ["escape", found[2].upper() if found[1] else found[2]]
    if event.character and event.character != " " and event.is_printable:
        return [event.character]
    return [SAME_AS.get(event.key, event.key)]
