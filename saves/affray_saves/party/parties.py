"""Finding parties: the file of starting sheets that people write, and the record beside it."""

import re
from contextlib import suppress
from pathlib import Path

from affray_rules import limits
from affray_rules.engine.fight import Fight
from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, hint, quoted
from affray_saves.content import encounters
from affray_saves.content.encounters import Described, Encounter
from affray_saves.fights import catalog, save_format
from affray_saves.fights.catalog import Listed
from affray_saves.fights.game_files import as_it_now_is, saved_game
from affray_saves.files import disk, file_names, places


def _files() -> list[Path]:
    return places.files_in(places.parties(), places.SUFFIX, *encounters.SPREADSHEETS)


def records() -> list[Path]:
    return places.files_in(places.parties(), places.RECORD)


def names() -> list[str]:
    """A party has a file, a record or both."""
    by_slug = {file_names.slug(path.stem): path.stem for path in (*records(), *_files())}
    return sorted(by_slug.values(), key=str.casefold)


def _called(name: str, paths: list[Path]) -> Path | None:
    return next(
        (path for path in paths if file_names.slug(path.stem) == file_names.slug(name)), None
    )


def file_of(name: str) -> Path | None:
    """By the party's name, or by its path."""
    path = _called(name, _files()) or file_names.locate(name, places.parties())
    return path if places.is_file(path) and path.suffix != places.RECORD else None


def record_of(name: str) -> Path | None:
    return _called(name, records())


def exists(name: str) -> bool:
    return bool(file_of(name) or record_of(name))


def rules_of(name: str) -> Game | None:
    """None if neither its record nor its file can say."""
    record, file = record_of(name), file_of(name)
    if header := record and catalog.describe(record).header:
        with suppress(Refusal):
            return as_it_now_is(saved_game(header.rules, header.game))
    return encounters.rules_of(file) if file else None


def is_bare_roster(name: str) -> bool:
    """A spreadsheet does not say which game it is for, until the party has a record."""
    file = file_of(name)
    return bool(file and encounters.is_spreadsheet(file) and not record_of(name))


def title_of(name: str) -> str:
    """Its name as it was typed, which a file's name cannot always hold."""
    title = encounters.describe(file).title if (file := file_of(name)) else name
    return title if file_names.slug(title) == file_names.slug(name) else name


def encounters_for(name: str) -> list[Described]:
    described = map(encounters.describe, encounters.files())
    return [
        each
        for each in described
        if each.party and file_names.slug(each.party) == file_names.slug(name)
    ]


def no_such(name: str) -> Refusal:
    return Refusal(f"There is no party {quoted(name)} in {places.parties()}. {hint(name, names())}")


def load(path: Path, game: Game | None, encoding: str = "") -> Encounter:
    party = encounters.load(path, game, encoding)
    party.combatants = [(sheet.replace(player=True), count) for sheet, count in party.combatants]
    return party


def _party_of(fight: Listed) -> str:
    """A damaged fight counts too, so that a party is never quietly taken from the one before."""
    if fight.header and fight.summary:
        return "" if fight.header.forked_from else fight.summary.party
    with suppress(Refusal):
        text = disk.read(fight.path, save_format.MOST_BYTES).decode(errors="replace")
        if "\nforked_from = " not in text:
            return str(max(re.findall(r'^party = "(.*)"', text, re.MULTILINE), key=len, default=""))
    return ""


def fights_by_party() -> dict[str, list[Listed]]:
    """The fights that name a party but know no record of it, oldest first, by the party's slug."""
    found: dict[str, list[Listed]] = {}
    # A recovered or moved copy has its original's date, and is the one played last.
    for fight in sorted(catalog.saved_fights(), key=lambda fight: (fight.when, fight.last_played)):
        if (name := _party_of(fight)) and not (fight.header and fight.header.party_id):
            found.setdefault(file_names.slug(name), []).append(fight)
    return found


def check_name(name: str) -> None:
    if not re.search(r"[^\W_]", name) or len(name) > limits.TEXT:
        raise Refusal("A party needs a name, with a letter or a digit in it.")


def new_file(name: str, game: Game, fight: Fight | None = None) -> tuple[Path, bytes]:
    """The path and the text for a new party, with the starting sheets of a fight's characters."""
    check_name(name)
    members = [
        one.sheet.fresh().replace(name=one.member) for one in fight or () if one.sheet.player
    ]
    if fight and not members:
        raise Refusal("There are no player characters here to make a party of.")
    if exists(name):
        raise Refusal(f"There is already a party called {quoted(name)}. Choose another name.")
    path = next(file_names.names_in(places.parties(), name))
    return path, encounters.text_of({"title": name, "rules": game.name}, members)
