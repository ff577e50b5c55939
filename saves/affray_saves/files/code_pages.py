"""The text of a CSV file, which spreadsheets often save in a regional code page.

Nothing in such a file says which one. Windows-1252 is taken if the result reads like a Western
language, and anything else is asked about.
"""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from affray_rules.errors import Refusal, quoted
from affray_rules.text import listed
from affray_saves.files import decoding
from affray_saves.files.decoding import BadLine

WESTERN = "windows-1252"
OFFERED = ("windows-1251", "windows-1250", "mac-roman", WESTERN)
ALPHABETS = (
    "àâçéèêëîïôœùûü",  # French
    "äöüßéå",  # German, Swedish and Finnish
    "áéíñóúü",  # Spanish
    "áàâãçéêíóôõúü",  # Portuguese
    "àèéìíòóùúïüç",  # Italian and Catalan
    "æøåé",  # Danish and Norwegian
    "áðéíóúýþæö",  # Icelandic
    "áéíóúýäëïöüÿâêîôû",  # Dutch, Welsh and Elvish
    "šžáéíóúýäöüõ",  # Estonian, and the letters that Windows-1250 shares
)
# A word with something in it that is not ASCII.
WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*")
LETTER = "[A-Za-zÀ-ÖØ-öø-ÿŒœŠšŽžŸ]"
CAPITAL = "[À-ÖØ-ÞŒŠŽŸ]"
SIGN = "[ƒˆ‰‡˜¢£¤¥¦§¨¬¯±³µ¶¸¹¼¾]"
GARBLED = re.compile(
    "|".join(
        (
            "\ufffd",  # Bytes that Windows-1252 does not use.
            "[À-ÿ]{4}|^[À-ÿ]{2,}$",  # Another alphabet altogether.
            f"[a-zà-ÿ]{CAPITAL}|{LETTER}{CAPITAL}[A-Z]?[a-z]",  # A capital inside a word.
            f"^{CAPITAL}[A-Z][a-z]",
            f"{SIGN}{LETTER}|{LETTER}({SIGN}|[¡¿])",  # Where others have letters.
            f"{LETTER}[‚„‹›•†‘“]{LETTER}|{LETTER}[‘‚„‹•]$",  # Punctuation inside a word.
            f"{LETTER}–[a-z]|{LETTER}—[b-z]$",
            "(?<![aeiouáéíóúAEIOU])[šž](?![aeiouáéíóúýkt])",  # Where MacRoman has vowels.
        )
    )
)


def check_name(encoding: str) -> None:
    try:
        b"name".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise Refusal(
            f"There is no encoding {quoted(encoding)}. Usual ones are {listed(OFFERED)}."
        ) from None


def decode(path: Path, data: bytes, encoding: str, warnings: list[str]) -> str:
    """`encoding` is the one asked for, if any. A guess is owned up to in `warnings`."""
    try:
        text = decoding.decode(path, data)
    except BadLine:
        if data.startswith(codecs.BOM_UTF8) or decoding.encoding_of(data) != "utf-8-sig":
            raise
    else:
        # One option serves both a roster and a party, and perhaps only one of them needs it.
        with suppress(ValueError):
            if encoding and _in(encoding, data).removeprefix("\ufeff") != text:
                warnings.append(f"{path}: is in Unicode, so it was not read as {encoding}.")
        return text
    if not encoding:
        _check_western(path, data, warnings)
    try:
        return _in(encoding or WESTERN, data)
    except ValueError as error:
        line = _line_at(data, getattr(error, "start", 0))
        raise BadLine(path, line, f"is not {encoding} text. Try another --encoding.") from None


def _in(encoding: str, data: bytes) -> str:
    return decoding.storable(decoding.with_plain_line_ends(data.decode(encoding)))


def _line_at(data: bytes, place: int) -> int:
    return len(data[: place + 1].splitlines())


def _reads_as_western(word: bytes) -> bool:
    text = word.decode(WESTERN, "replace")
    accented = (
        {letter for letter in part.lower() if not letter.isascii()}
        for part in re.findall(f"{LETTER}+", text)
    )
    return not GARBLED.search(text) and all(
        any(letters <= set(alphabet) for alphabet in ALPHABETS) for letters in accented
    )


def _check_western(path: Path, data: bytes, warnings: list[str]) -> None:
    words: list[bytes] = list(dict.fromkeys(WORD.findall(data)))
    from_an_old_mac = b"\r" in data and b"\n" not in data
    if odd := next((word for word in words if from_an_old_mac or not _reads_as_western(word)), b""):
        readings = (f"{name} for {quoted(odd.decode(name, 'replace'))}" for name in OFFERED)
        raise BadLine(
            path,
            _line_at(data, data.index(odd)),
            "is not UTF-8, and its encoding is unclear. "
            f"Save it as UTF-8, or give --encoding: {listed(readings, 'or')}.",
        )
    examples = listed(quoted(word.decode(WESTERN)) for word in words[:3])
    warnings.append(
        f"{path}: was read as Windows-1252, which gives {examples}. "
        "If that is wrong, save it as UTF-8 or give --encoding."
    )
