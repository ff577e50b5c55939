"""Renaming and deleting a party: its file and its record together."""

from contextlib import nullcontext, suppress
from pathlib import Path

from affray_rules.engine.game import Game
from affray_rules.errors import Refusal, quoted
from affray_rules.text import listed
from affray_saves.content.encounters import Encounter
from affray_saves.edits import undoable
from affray_saves.edits.spellings import with_key
from affray_saves.fights import save_format
from affray_saves.fights.savefile import whole_file
from affray_saves.files import disk, file_names, locks, places, toml_editor
from affray_saves.files.disk import FileProblem
from affray_saves.party import parties, records
from affray_saves.party.records import Party, first_record


def rename(name: str, new_name: str) -> list[str]:
    """The encounters that name the party follow it. Gives any warnings."""
    parties.check_name(new_name)
    if file_names.slug(new_name) != file_names.slug(name) and parties.exists(new_name):
        raise Refusal(f"There is already a party called {quoted(new_name)}.")
    if new_name == parties.title_of(name):
        raise Refusal(f"It is already called {new_name}.")
    if (file := parties.file_of(name)) and file.is_symlink():
        raise FileProblem(file, "is a link. Rename it yourself, and the party will follow.")
    is_played = not parties.is_bare_roster(name)
    record = records.brought_up_to_date(records.read(name)).path if is_played else None
    files: dict[Path, bytes | None] = {}
    warnings: list[str] = []

    def written_with(path: Path, key: str) -> bytes:
        new = toml_editor.edit_file(path, lambda document: with_key(document, key, new_name))
        warnings.extend(new.warnings)
        return new.data

    for path in filter(None, (file, record)):
        is_toml = path.suffix == places.SUFFIX
        data = written_with(path, "title") if is_toml else disk.read(path, save_format.MOST_BYTES)
        files |= {path: None, path.with_stem(file_names.slug(new_name)): data}
    for each in parties.encounters_for(name):
        try:
            files[each.path] = written_with(each.path, "party")
        except Refusal as refusal:
            warnings.append(f"{each.title} still names {name}: {refusal}")
    with locks.holding(record) if record else nullcontext():
        undoable.make("parties", f"rename {name}", files)
    return warnings


def delete(name: str) -> list[str]:
    """Gives any warnings."""
    record = parties.record_of(name)
    paths = filter(None, (parties.file_of(name), record))
    with locks.holding(record) if record else nullcontext():
        undoable.make("parties", f"delete {parties.title_of(name)}", dict.fromkeys(paths))
    titles = listed([each.title for each in parties.encounters_for(name)], most=20)
    return [f"These encounters name it, and need another party: {titles}."] if titles else []


def make_sure_of_the_record(name: str) -> None:
    """A party with no record yet is made from its last fight, so do this before deleting one."""
    with suppress(Refusal):
        records.brought_up_to_date(records.read(name))


def create(name: str, game: Game) -> Party:
    """A party with no members, whatever fights an earlier party of this name has had."""
    path, text = parties.new_file(name, game)
    sheets = Encounter(game, name)
    record, saved = path.with_suffix(places.RECORD), first_record(name, sheets, [], [])
    undoable.make("parties", f"create {name}", {path: text, record: whole_file(saved)})
    return Party(path.stem, record, saved, sheets)
