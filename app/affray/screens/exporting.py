"""The questions that lead to a report, a chronicle or character sheets in a file."""

import webbrowser
from collections.abc import Callable
from functools import partial
from pathlib import Path

from affray.export import destination, documents
from affray.export.documents import Form
from affray.routes import Answer, Outcome, Question
from affray_rules.errors import Refusal
from affray_saves.fights.replaying import Saved
from affray_saves.files import disk, file_names, places
from affray_saves.party.records import Party

FORMS: dict[Form, tuple[str, str]] = {
    "html": ("A web page", "to read or print in a browser"),
    "md": ("Markdown", "plain text, for notes or a chat"),
    "csv": ("CSV", "for a spreadsheet"),
}
Say = Callable[[str], None]


def report_of(saved: Saved, say: Say) -> Question:
    def answer(name: str, about: str, players: bool) -> Answer:
        write = partial(documents.report, saved, players=players)
        stem = f"{saved.header.title[:36]}{' players' * players}"
        return Answer(name, about, partial(_which_form, ("html", "md", "csv"), stem, write, say))

    answers = [
        answer("Your report", "everything, blow by blow", players=False),
        answer("The players' report", "only what their view shows", players=True),
    ]
    return Question("Export what?", answers)


def take_home(party: Party, say: Say) -> Question:
    def answers(name: str, about: str, write: Callable[..., str]) -> list[Answer]:
        return [
            Answer(
                f"{name}, for {'the players' if players else 'you'}",
                about if players else "with what the players do not see",
                partial(
                    _which_form,
                    ("html", "md"),
                    f"{party.title[:20]} {name} {'' if players else 'gm'}",
                    partial(write, party, players=players),
                    say,
                ),
            )
            for players in (True, False)
        ]

    evening = partial(documents.chronicle_of, evening=True)
    return Question(
        "Take home what?",
        [
            *answers("Sheets", "one character to a page", documents.sheets_of),
            *answers("Evening", "a chronicle of the last evening's fights", evening),
            *answers("Campaign", "a chronicle of every fight", documents.chronicle_of),
        ],
    )


def _which_form(
    forms: tuple[Form, ...], stem: str, write: Callable[[Form], str], say: Say
) -> Question:
    def which_file(form: Form, browse: bool = False) -> Question:
        offered = places.exports() / f"{file_names.slug(stem)}.{form}"
        return Question("Save it as", offered=str(offered), take_text=partial(named, form, browse))

    def named(form: Form, browse: bool, typed: str) -> Outcome:
        if not typed:
            raise Refusal("It needs a file's name.")
        path = places.exports() / destination.expanded(typed)
        path = path if path.suffix else path.with_name(f"{path.name}.{form}")
        replace = Answer("Replace it", "", partial(save, form, browse, path))
        return (
            Question(f"{path.name} is there already", [replace])
            if places.is_file(path)
            else replace.take()
        )

    def save(form: Form, browse: bool, path: Path) -> None:
        if path.parent == places.exports():
            with disk.reporting(path, "written"):
                path.parent.mkdir(parents=True, exist_ok=True)
        destination.write(path, documents.encoded(write(form), form))
        say(f"Wrote {path}")
        if browse and not webbrowser.open(path.as_uri()):
            say("No browser could be started.")

    first, *rest = (Answer(*FORMS[form], partial(which_file, form)) for form in forms)
    opened = Answer(
        "A web page, opened", "in your browser, ready to print", partial(which_file, "html", True)
    )
    return Question("As what?", [first, opened, *rest])
