"""Making, renaming and deleting a party, with its file and its record together."""

from contextlib import nullcontext
from pathlib import Path

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, quoted
from affray_rules.text import listed
from affray_saves.content.encounters import Encounter
from affray_saves.edits import undoable
from affray_saves.edits.spellings import with_key
from affray_saves.fights import save_format
from affray_saves.fights.savefile import format_save
from affray_saves.files import disk, locks, places
from affray_saves.files.disk import FileProblem
from affray_saves.files.file_names import slug
from affray_saves.party import founding, parties, records
from affray_saves.party.parties import PartyFiles


def create(title: str, game: Game) -> str:
    """Make a party with no members and no fights, and return the name of its files."""
    path, text = parties.new_file(title, game)
    record = founding.first_record(path.stem, Encounter(game, title), [], [])
    record.header = record.header.replace(title=title)
    files = {path: text, path.with_suffix(places.RECORD): format_save(record)}
    undoable.make("parties", f"create {title}", files)
    return path.stem


def rename(name: str, title: str) -> list[str]:
    """Rename a party, in the encounters that name it too, and return any warnings."""
    from affray_saves.files.toml_editor import edit_file  # tomlkit is slow to import.

    _check_new_title(_find(name), title)
    if not parties.is_bare_roster(name):
        records.read_and_record(name)
    party = _find(name)  # It may have a record now.
    new_name = parties.free_name(title, own=party)
    files: dict[Path, bytes | None] = {}
    warnings: list[str] = []

    def with_the_title_as(key: str, path: Path) -> bytes:
        edited = edit_file(path, lambda document: with_key(document, key, title))
        warnings.extend(edited.warnings)
        return edited.data

    for path in filter(None, (party.file, party.record)):
        if path.suffix == places.SUFFIX:
            data = with_the_title_as("title", path)
        elif path == party.record:
            data = records.renamed(path, new_name)
        else:
            data = disk.read(path, save_format.MOST_BYTES)
        files[path] = None
        files[path.with_stem(new_name)] = data
    for encounter in parties.encounters_for(name):
        try:
            files[encounter.path] = with_the_title_as("party", encounter.path)
        except Refusal as refusal:
            warnings.append(f"{encounter.title} still names {name}: {refusal}")
    with locks.holding_lock(party.record) if party.record else nullcontext():
        undoable.make("parties", f"rename {name}", files)
    return warnings


def _check_new_title(party: PartyFiles, title: str) -> None:
    parties.check_name(title)
    if (other := parties.find(title)) and other != party and other.is_called(title):
        raise Refusal(f"There is already a party called {quoted(title)}.")
    if title == party.title:
        raise Refusal(f"It is already called {title}.")
    if party.file and party.file.is_symlink():
        raise FileProblem(party.file, "is a link. Rename it yourself, and the party will follow.")
    can_hold_a_title = party.file and party.file.suffix == places.SUFFIX
    if not can_hold_a_title and parties.free_name(title, own=party) != slug(title):
        raise Refusal(f"{quoted(title)} would have another party's file name. Choose another.")


def delete(name: str) -> list[str]:
    """Delete a party, and return a warning if any encounters name it."""
    party = _find(name)
    titles = listed([encounter.title for encounter in parties.encounters_for(name)], most=20)
    paths = filter(None, (party.file, party.record))
    with locks.holding_lock(party.record) if party.record else nullcontext():
        undoable.make("parties", f"delete {party.title}", dict.fromkeys(paths))
    return [f"These encounters name it, and need another party: {titles}."] if titles else []


def _find(name: str) -> PartyFiles:
    if party := parties.find(name):
        return party
    raise parties.no_such(name)
