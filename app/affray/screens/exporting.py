"""The questions that lead to a report, a chronicle or character sheets in a file."""

import webbrowser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from affray.export import destination, documents
from affray.export.documents import Form
from affray.export.report import format_date
from affray.routes import Answer, Outcome, Question
from affray_rules.errors import Refusal
from affray_rules.readers.players.view import title_for_players
from affray_saves.fights.replaying import SavedFight
from affray_saves.files import disk, file_names, places
from affray_saves.party.records import Party

# The name and the description of the answer for each form.
FORMS: dict[Form, tuple[str, str]] = {
    "html": ("A web page", "to read or print in a browser"),
    "md": ("Markdown", "plain text, for notes or a chat"),
    "csv": ("CSV", "for a spreadsheet"),
}
Say = Callable[[str], None]
"""Shows the user a message."""

# A title is cut to this length in a file's name, to leave room for the words that follow it.
FIGHT_TITLE_LENGTH = 36
PARTY_TITLE_LENGTH = 20


class _Export(NamedTuple):
    """A document that the user has chosen, and that waits for its form and its file."""

    stem: str  # The file's name that is offered, before it is made a slug.
    render: Callable[[Form], str]
    say: Say
    opens_in_browser: bool = False


def which_report(saved: SavedFight, say: Say) -> Question:
    """Return the first of the questions that export a fight's report."""

    def answer(name: str, about: str, *, for_players: bool) -> Answer:
        stem = saved.header.title[:FIGHT_TITLE_LENGTH]
        if for_players:  # They will see the file's name too.
            title = title_for_players(saved.history.now, otherwise=format_date(saved))
            stem = f"{title[:FIGHT_TITLE_LENGTH]} players"
        export = _Export(stem, partial(documents.format_report, saved, players=for_players), say)
        return Answer(name, about, partial(_which_form, export, ("html", "md", "csv")))

    answers = [
        answer("Your report", "everything, blow by blow", for_players=False),
        answer("The players' report", "only what their view shows", for_players=True),
    ]
    return Question("Export what?", answers)


def which_party_document(party: Party, say: Say) -> Question:
    """Return the first of the questions that export a party's sheets or its chronicle."""

    def both_editions(name: str, about: str, render: Callable[..., str]) -> list[Answer]:
        stem = f"{party.title[:PARTY_TITLE_LENGTH]} {name} "
        for_players = _Export(stem, partial(render, party, players=True), say)
        for_the_gm = _Export(f"{stem}gm", partial(render, party, players=False), say)
        ask_form = partial(_which_form, forms=("html", "md"))
        with_secrets = "with what the players do not see"
        return [
            Answer(f"{name}, for the players", about, partial(ask_form, for_players)),
            Answer(f"{name}, for you", with_secrets, partial(ask_form, for_the_gm)),
        ]

    evening = partial(documents.format_chronicle, evening=True)
    return Question(
        "Take home what?",
        [
            *both_editions("Sheets", "one character to a page", documents.format_sheets),
            *both_editions("Evening", "a chronicle of the last evening's fights", evening),
            *both_editions("Campaign", "a chronicle of every fight", documents.format_chronicle),
        ],
    )


def _which_form(export: _Export, forms: tuple[Form, ...]) -> Question:
    """Ask in which form to write it. The second answer is a web page that is opened at once."""
    answers = [Answer(*FORMS[form], partial(_which_file, export, form)) for form in forms]
    to_browser = partial(_which_file, export._replace(opens_in_browser=True), "html")
    answers.insert(1, Answer("A web page, opened", "in your browser, ready to print", to_browser))
    return Question("As what?", answers)


def _which_file(export: _Export, form: Form) -> Question:
    offered = places.exports() / f"{file_names.slug(export.stem)}.{form}"
    return Question("Save it as", offered=str(offered), take_text=partial(_save_as, export, form))


def _save_as(export: _Export, form: Form, typed: str) -> Outcome:
    """Write the file whose name was typed, or ask first if that would replace one."""
    if not typed:
        raise Refusal("It needs a file's name.")
    path = places.exports() / destination.expand_path(typed)
    if not path.suffix:
        path = path.with_name(f"{path.name}.{form}")
    if places.is_file(path):
        replace = Answer("Replace it", "", partial(_write, export, form, path))
        return Question(f"{path.name} is there already", [replace])
    _write(export, form, path)
    return None


def _write(export: _Export, form: Form, path: Path) -> None:
    """Write the document, tell the user where it is, and open it in a browser if they asked."""
    if path.parent == places.exports():
        with disk.reporting_errors(path, "written"):
            path.parent.mkdir(parents=True, exist_ok=True)
    destination.write(path, documents.encode(export.render(form), form))
    export.say(f"Wrote {path}")
    if export.opens_in_browser and not webbrowser.open(path.as_uri()):
        export.say("No browser could be started.")
