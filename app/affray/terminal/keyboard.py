"""From what the terminal sends to the names of keys."""

import re
import sys
from encodings.utf_8 import IncrementalDecoder
from typing import TYPE_CHECKING

from textual import events

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

ESC = "\x1b"
# Enter typed before the first paint arrives as ctrl+j.
SAME_AS = {"ctrl+j": "enter", "ctrl+m": "enter", "ctrl+h": "backspace", "ctrl+i": "tab"}
# "The window has the focus", which changes nothing, but ends an Esc before it as a key of its own.
BREAK = f"{ESC}[I"
LONE_ESCAPE = re.compile(r"\x1b(?=[^\[O\x7f\x1b])")
# A Mac's Option+← and Option+→ are the same bytes as Esc then b, and Esc then f. In the middle of
# a burst only the screen can tell which was meant, so they travel as two keys that nobody has.
ESC_B, ESC_F = f"{ESC}b", f"{ESC}f"
WORD_MOVES = {ESC_B: f"{ESC}[1;5D", ESC_F: f"{ESC}[1;5C"}
AMBIGUOUS = {ESC_B: f"{ESC}[33~", ESC_F: f"{ESC}[34~"}
MEANINGS = {"f19": ("ctrl+left", "b"), "f20": ("ctrl+right", "f")}
EXTENDED_KEY = re.compile(r"\x1b\[([0-9][0-9:]*)(?:;([0-9:]*))?(?:;([0-9:]*))?u")
NO_SUCH_KEY = re.compile(r"\x1b\[[0-9;:]*[0-9]{7}[0-9;:]*[u~A-Z]")
RUSSIAN = str.maketrans("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm")
SHIFT, ALT, CTRL, COMMAND = 1, 2, 4, 8


def _character(code: str) -> str:
    """Nothing for the private codes that stand for Shift, Cmd and the like."""
    number = int(code or 0)
    return chr(number) if 0 < number < 0xD800 or 0xF8FF < number <= sys.maxunicode else ""


def _as_any_terminal_sends_it(key: re.Match[str]) -> str:
    """A key in the kitty protocol, which Affray does not ask for, but a terminal may be left in."""
    code, *alternates = key[1].split(":")
    modifiers, _, action = (key[2] or "").partition(":")
    held, letter = int(modifiers or 1) - 1, _character(code)
    if action == "3" or held & COMMAND:  # Released, or the system's.
        return ""
    if held & CTRL:
        letter = _character("".join(alternates[1:2])) or letter.translate(RUSSIAN)
        return chr(ord(letter) & 0x1F) if "a" <= letter <= "z" else ""
    if key[3]:
        return "".join(map(_character, key[3].split(":")))
    special = {ESC: ESC + BREAK, "\t": f"{ESC}[Z" if held & SHIFT else "\t"}
    return ESC * bool(held & ALT) + special.get(letter, letter.upper() if held & SHIFT else letter)


class ForgivingDecoder(IncrementalDecoder):
    """Drops bytes that are not UTF-8, and keeps Esc apart from the key that follows it."""

    def __init__(self) -> None:
        super().__init__(errors="ignore")
        self._after_escape = False

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        text = NO_SUCH_KEY.sub("", super().decode(input, final))
        text = EXTENDED_KEY.sub(_as_any_terminal_sends_it, text)
        if not text:
            return ""
        before = BREAK if self._after_escape and text[0] not in "[O" else ""
        self._after_escape = text.endswith(ESC)
        alone = not text.replace(ESC_B, "").replace(ESC_F, "")
        for pair, stand_in in (WORD_MOVES if alone else AMBIGUOUS).items():
            text = text.replace(pair, stand_in)
        return before + LONE_ESCAPE.sub(ESC + BREAK, text)


def prepare_the_keyboard() -> None:
    """Put our decoder in Textual's driver, whose own dies on a stray byte."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda encoding: ForgivingDecoder


def keys_of(event: events.Key, typing: bool) -> list[str]:
    """The keys that an event stands for. `typing` says whether text is being edited."""
    if event.key in MEANINGS:
        word_move, letter = MEANINGS[event.key]
        return [word_move] if typing else ["escape", letter]
    if found := re.fullmatch(r"alt\+(shift\+)?(.)", event.key):  # Esc and a letter, on Windows.
        return ["escape", found[2].upper() if found[1] else found[2]]
    if event.character and event.character != " " and event.is_printable:
        return [event.character]
    return [SAME_AS.get(event.key, event.key)]


def event_for(key: str) -> events.Key:
    """A key's event, for Textual's own widgets."""
    return events.Key(key, " " if key == "space" else key if len(key) == 1 else None)
