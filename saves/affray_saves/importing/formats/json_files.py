"""Finding the entries in a file of JSON, and telling which program wrote each."""

import json

from affray_rules.errors import Refusal, quoted
from affray_saves.importing.block import Block, refuse_if_too_large
from affray_saves.importing.formats import (
    five_e_bits,
    five_etools,
    improved_initiative,
    obsidian,
    open5e,
    unread,
)
from affray_saves.importing.formats.tables import unpack_json


def parse(text: str) -> object:
    """Parse JSON, or refuse with the reason."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Refusal(f"line {error.lineno}: is not JSON: {error.msg}.") from None
    except RecursionError:
        raise Refusal("is nested too deeply.") from None
    except ValueError:
        raise Refusal("has a number that is far too long.") from None


def list_entries(document: object, remarks: list[str]) -> list[object] | dict[str, object]:
    """Return the entries of a list, an export or a page from an API. An export's have keys."""
    if program := unread.program_of_entry(document):
        raise Refusal(unread.from_another_program(program))
    if isinstance(document, dict):
        if keys := [key for key in document if improved_initiative.EXPORTED_KEY.fullmatch(key)]:
            remarks.append("Only an export's creatures and characters are read.")
            return {quoted(key): document[key] for key in keys}
        if document.get("next") and "results" in document:
            remarks.append("It is one page of a longer list, and the others are not fetched.")
        for key in ("results", "monster", "monsters"):
            if isinstance(entries := document.get(key), list):
                return entries
    return document if isinstance(document, list) else [document]


def read_entry(entry: object) -> tuple[str, Block]:
    """Return the name of the program that wrote an entry, and the entry as a block."""
    entry = unpack_json(entry)
    if program := unread.program_of_entry(entry):
        raise Refusal(unread.from_another_program(program))
    refuse_if_too_large(entry)
    match entry:
        case [str() as name, dict() as table]:  # As the plugin's own data file has them.
            return obsidian.PROGRAM, obsidian.read(table, name)
        case dict() if improved_initiative.fits(entry):
            return "Improved Initiative", improved_initiative.read(entry)
        case dict() if five_e_bits.fits(entry):
            return "5e-bits", five_e_bits.read(entry)
        case dict() if five_etools.fits(entry):
            return "5etools", five_etools.read(entry)
        case dict() if open5e.fits_version_2(entry):
            return "Open5e", open5e.read_version_2(entry)
        case {"stats": list(), "name": str() as name}:
            return obsidian.PROGRAM, obsidian.read(entry, name)
        case dict():
            block = open5e.read_version_1(entry)
            return "Open5e" if "armor_class" in block.values else "JSON", block
    raise Refusal("is not a stat block.")
