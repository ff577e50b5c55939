"""Turning what the terminal sends into the names of keys.

It takes two stages. `KeyboardDecoder` rewrites the terminal's bytes before Textual parses them, and
`key_names` names the keys that each of Textual's events then stands for.
"""

import re
import sys
from encodings.utf_8 import IncrementalDecoder
from typing import TYPE_CHECKING

from textual import events

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

ESC = "\x1b"
SHIFT_TAB = f"{ESC}[Z"
FOCUS_REPORT = f"{ESC}[I"
"""It says that the window has the focus, and changes nothing. An Esc before it stays a key."""

ESC_BEFORE_A_KEY = re.compile(r"\x1b(?=[^\[O\x7f\x1b])")
"""An Esc with more after it, but not a sequence's `[` or `O`, a Backspace or another Esc."""
OVERSIZED_SEQUENCE = re.compile(r"\x1b\[[0-9;:]*[0-9]{7}[0-9;:]*[u~A-Z]")
"""A key's sequence that holds a number of seven digits or more, which no real key has."""
KITTY_KEY = re.compile(
    r"\x1b\[(?P<codes>[0-9][0-9:]*)(?:;(?P<modifiers>[0-9:]*))?(?:;(?P<text>[0-9:]*))?u"
)
"""A key in the kitty protocol: `Esc [ code:shifted:base ; modifiers:action ; text u`."""
ALT_AND_CHARACTER = re.compile(r"alt\+(?P<shift>shift\+)?(?P<character>.)")
"""Textual's name for an Esc that is followed by a character, on Windows."""

# A Mac's Option+← and Option+→ are the same bytes as Esc then b, and Esc then f. By themselves they
# are taken as moves by a word. In the middle of a burst only the screen can tell which was meant,
# so they travel as F19 and F20, which nobody presses, until `key_names` decides.
ESC_B, ESC_F = f"{ESC}b", f"{ESC}f"
AS_CTRL_ARROWS = {ESC_B: f"{ESC}[1;5D", ESC_F: f"{ESC}[1;5C"}
AS_F19_AND_F20 = {ESC_B: f"{ESC}[33~", ESC_F: f"{ESC}[34~"}
WORD_MOVE_OR_LETTER = {"f19": ("ctrl+left", "b"), "f20": ("ctrl+right", "f")}

# Enter typed before the first paint arrives as ctrl+j.
KEY_ALIASES = {"ctrl+j": "enter", "ctrl+m": "enter", "ctrl+h": "backspace", "ctrl+i": "tab"}
RUSSIAN_TO_QWERTY = str.maketrans("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm")
SHIFT, ALT, CTRL, COMMAND = 1, 2, 4, 8  # The kitty protocol's bit for each modifier.
KEY_RELEASED = "3"
SURROGATES_AND_PRIVATE_USE = range(0xD800, 0xF900)


class KeyboardDecoder(IncrementalDecoder):
    """Decodes the terminal's bytes as UTF-8, and rewrites what Textual would misread.

    In this order, it:

    1. drops bytes that are not UTF-8;
    2. drops key sequences whose numbers are too large for any key;
    3. turns keys in the kitty protocol into what an ordinary terminal sends, or drops them;
    4. turns Esc b and Esc f into Ctrl+← and Ctrl+→ if nothing else was read with them, and
       otherwise into F19 and F20;
    5. puts a focus report between an Esc and the key after it, even if that key comes in the next
       read, so that Textual does not join the two into Alt and a key.

    It does not tell pasted text from keys, so a paste is rewritten in the same way.
    """

    def __init__(self) -> None:
        super().__init__(errors="ignore")
        self._last_read_ended_in_esc = False

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        text = super().decode(input, final)
        text = OVERSIZED_SEQUENCE.sub("", text)
        text = KITTY_KEY.sub(_translate_kitty_key, text)
        if not text:
            return ""
        follows_an_esc = self._last_read_ended_in_esc and text[0] not in "[O"
        self._last_read_ended_in_esc = text.endswith(ESC)
        text = _replace_option_arrows(text)
        text = ESC_BEFORE_A_KEY.sub(ESC + FOCUS_REPORT, text)
        return FOCUS_REPORT + text if follows_an_esc else text


def _replace_option_arrows(text: str) -> str:
    """Replace each Esc b and Esc f with the sequence of the key that stands in for it."""
    has_other_keys = text.replace(ESC_B, "").replace(ESC_F, "") != ""
    stand_ins = AS_F19_AND_F20 if has_other_keys else AS_CTRL_ARROWS
    for pair, stand_in in stand_ins.items():
        text = text.replace(pair, stand_in)
    return text


def _translate_kitty_key(key: re.Match[str]) -> str:
    """Return what an ordinary terminal sends for this key, which may be nothing.

    Affray does not ask for the kitty protocol, but another program may leave a terminal in it.
    """
    code, _, alternates = key["codes"].partition(":")
    modifiers, _, action = (key["modifiers"] or "").partition(":")
    held = int(modifiers or 1) - 1  # The protocol adds one to the bits.
    character = _character_with_code(code)
    if action == KEY_RELEASED or held & COMMAND:  # Keys with Cmd belong to the system.
        return ""
    if held & CTRL:
        return _control_character(character, alternates)
    if key["text"]:
        return "".join(map(_character_with_code, key["text"].split(":")))
    if character == ESC:
        sent = ESC + FOCUS_REPORT
    elif not held & SHIFT:
        sent = character
    elif character == "\t":
        sent = SHIFT_TAB
    else:
        sent = character.upper()
    return ESC + sent if held & ALT else sent


def _control_character(character: str, alternates: str) -> str:
    """Return what Ctrl sends with the Latin letter on this key, or "" if the key has none.

    `alternates` is the kitty protocol's `shifted:base`, where the base is the code of the same key
    on a US layout. If the terminal leaves that out, a Russian letter is looked up instead.
    """
    codes = alternates.split(":")
    on_us_layout = _character_with_code(codes[1]) if len(codes) > 1 else ""
    letter = on_us_layout or character.translate(RUSSIAN_TO_QWERTY)
    if "a" <= letter <= "z":
        return chr(ord(letter) - ord("a") + 1)
    return ""


def _character_with_code(code: str) -> str:
    """Return the character with this decimal code, or "" if there is none.

    The kitty protocol gives private codes to Shift, Cmd and the like, and those count as none.
    """
    number = int(code or 0)
    if 0 < number <= sys.maxunicode and number not in SURROGATES_AND_PRIVATE_USE:
        return chr(number)
    return ""


def install_keyboard_decoder() -> None:
    """Put `KeyboardDecoder` in Textual's driver, in place of one that dies on a stray byte.

    Windows has another driver, which is left as it is.
    """
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        vars(linux_driver)["getincrementaldecoder"] = lambda encoding: KeyboardDecoder


def key_names(event: events.Key, *, is_typing: bool) -> list[str]:
    """Name the keys that an event stands for. `is_typing` says whether text is being edited."""
    if event.key in WORD_MOVE_OR_LETTER:
        word_move, letter = WORD_MOVE_OR_LETTER[event.key]
        return [word_move] if is_typing else ["escape", letter]
    if alt_key := ALT_AND_CHARACTER.fullmatch(event.key):
        character = alt_key["character"]
        return ["escape", character.upper() if alt_key["shift"] else character]
    if event.character and event.character != " " and event.is_printable:
        return [event.character]
    return [KEY_ALIASES.get(event.key, event.key)]


def event_for(key: str) -> events.Key:
    """Make an event of the key with this name, for Textual's own widgets to take."""
    if key == "space":
        return events.Key(key, " ")
    return events.Key(key, key if len(key) == 1 else None)
