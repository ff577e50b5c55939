"""Everything that can be exported, as text, for the shell and the screens alike."""

from typing import Literal

from affray.export import chronicle, csv, html, markdown, sheets
from affray.export.report import for_the_gm, for_the_players
from affray_rules.errors import Refusal
from affray_saves.fights.replaying import Saved
from affray_saves.party import past_fights
from affray_saves.party.records import Party

Form = Literal["md", "html", "csv"]


def report(saved: Saved, form: Form, players: bool) -> str:
    write = {"md": markdown.format_report, "html": html.format_report, "csv": csv.format_rolls}[
        form
    ]
    return write((for_the_players if players else for_the_gm)(saved))


def _no_csv(form: Form) -> Literal["md", "html"]:
    if form == "csv":
        raise Refusal("A party's sheets and chronicle come as md or html, not as csv.")
    return form


def sheets_of(party: Party, form: Form, players: bool) -> str:
    return sheets.format_sheets(party.title, party.saved.history.now, _no_csv(form), players)


def chronicle_of(party: Party, form: Form, players: bool, evening: bool = False) -> str:
    found, missing = past_fights.find(party)
    if evening:
        found, missing = past_fights.of_the_last_evening(found), []
    fights, damaged = past_fights.loaded(found)
    return chronicle.format_chronicle(
        party.title, fights, missing + damaged, _no_csv(form), players
    )


def encoded(text: str, form: Form) -> bytes:
    """Without a BOM, Excel takes a CSV to be in the local code page."""
    return text.encode("utf-8-sig" if form == "csv" else "utf-8")
