"""Knowing by name the kinds of file that are not read, so as to say what to do instead."""

from affray_saves.importing.formats.tables import as_table

PASTE = "Copy its stat block as text, and paste it in the Library or give it to `affray import -`."
FOUNDRYS_TABLES = ("system", "prototypeToken", "data")
ADVICE_BY_SUFFIX = {
    **dict.fromkeys((".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm"), PASTE),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or as CSV."),
    **dict.fromkeys((".zip", ".gz", ".7z", ".rar", ".tar"), "Unpack it, and give the folder."),
}


def from_another_program(program: str) -> str:
    """Return the reason for refusing a file of this program's."""
    return f"is from {program}, whose files are not read. {PASTE}"


def program_of_entry(entry: object) -> str:
    """Return the name of the program that wrote some JSON, if it is one that is not read."""
    table = as_table(entry)
    has_its_tables = any(isinstance(table.get(key), dict) for key in FOUNDRYS_TABLES)
    if "items" in table and has_its_tables:
        return "Foundry"
    if (table.keys() | as_table(table.get("data")).keys()) & {"baseHitPoints", "averageHitPoints"}:
        return "D&D Beyond"
    return "Tetra-cube" if "strPoints" in table else ""


def why_xml_is_unread(text: str) -> str:
    """Return the reason for refusing a file of XML."""
    if "<monster>" in text or "<compendium" in text:
        return from_another_program("Fight Club")
    return f"is XML, which is not read. {PASTE}"
