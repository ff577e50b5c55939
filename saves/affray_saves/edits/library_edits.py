"""Saving, renaming and deleting the user's library entries. Each is one change to undo.

Each public function returns the sentences that tell the user what was done.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from affray_rules.engine.game import Game
from affray_rules.engine.model import LibraryEntry, Raw
from affray_rules.errors import Refusal, quoted
from affray_rules.language.library import WrittenEntry, written_entries
from affray_rules.language.reading import NotInLibrary, read
from affray_rules.text import listed
from affray_rules.words import squashed
from affray_saves.content.libraries import Listing, UserLibrary, listing
from affray_saves.edits import mentions
from affray_saves.edits.entry_tables import with_tables, wordings
from affray_saves.edits.library_draft import LibraryDraft, list_files
from affray_saves.edits.mentions import Renaming
from affray_saves.files import file_names, places
from affray_saves.files.disk import FileProblem
from affray_saves.files.file_names import free_path
from affray_saves.party import parties


def save(game: Game, entry: LibraryEntry, was: LibraryEntry | None = None) -> list[str]:
    """Add an entry, or make an edit of `was`. What has changed in its file meanwhile is kept."""
    library = UserLibrary(game)
    if was is None:
        return _save(library, entry, old_name="")
    in_file = library.as_written.entry(was.SHELF, was.name)
    if in_file == was:
        return _save(library, entry, was.name)
    edits = {field: value for field, value in entry if value != getattr(was, field)}
    clashes = [
        field
        for field, value in edits.items()
        if getattr(in_file, field) not in (getattr(was, field), value)
    ]
    if clashes:
        raise Refusal(
            f"{was.name} is not saved, since its file has another change to "
            f"{listed(clashes, 'and')}. Open it again to start from that."
        )
    messages = _save(library, in_file.replace(**edits), was.name)
    return [*messages, f"{was.name} was changed in its file too. Both changes are kept."]


def rename(game: Game, shelf: str, name: str, new_name: str) -> list[str]:
    """Rename one of the user's entries, wherever it is named."""
    library = UserLibrary(game)
    found = _find_or_refuse(library, shelf, name)
    if not found.path:
        raise Refusal(f"{found.name} is built in, and cannot be renamed. Copy it instead.")
    new_name = read(LibraryEntry, {"name": new_name}).name
    if new_name == found.name:
        raise Refusal(f"It is already called {found.name}.")
    return _save(library, library.as_written.entry(shelf, name).replace(name=new_name), name)


def delete(game: Game, shelf: str, name: str) -> list[str]:
    """Remove one of the user's entries, and its file if it has no other entry or comment."""
    library = UserLibrary(game)
    found = _find_or_refuse(library, shelf, name)
    name, path = found.name, found.path
    if not path:
        raise Refusal(f"{name} is built in, and cannot be deleted.")
    change = LibraryDraft(library)
    file_stays = len(library.files[path]) > 1 or change.has_comments(path)
    change.put(path, _with_entry_replaced(library, path, shelf, name, None) if file_stays else None)
    after = change.check_library(f"{name} cannot be deleted")
    messages = [f"Deleted {name}."]
    if under := _find(after, shelf, name):
        messages.append(f"The {_describe_older(under)} is used again.")
    broken = change.files_that_would_break(after)
    messages += _warn_of_broken(broken)
    if not under:
        naming_it = change.files_naming(Renaming(game, shelf, name))
        if others := [file for file in naming_it if file not in broken]:
            messages.append(f"These name it, and may not open as they did: {list_files(others)}.")
    return change.write(f"delete {name}", messages)


def _find(library: UserLibrary, shelf: str, name: str) -> Listing | None:
    key = squashed(name)
    for row in listing(library):
        if row.shelf == shelf and squashed(row.name) == key:
            return row
    return None


def _find_or_refuse(library: UserLibrary, shelf: str, name: str) -> Listing:
    """Return where the entry of this name comes from, or refuse if there is none."""
    if found := _find(library, shelf, name):
        return found
    raise NotInLibrary(shelf, name, library.as_written.names(shelf))


def _winning_entry(library: UserLibrary, path: Path, shelf: str, name: str) -> WrittenEntry:
    """Return the last entry of this name in a file, which is the one that wins."""
    entries = library.files[path]
    return [entry for entry in entries if entry.shelf == shelf and entry.name == name][-1]


def _with_entry_replaced(
    library: UserLibrary, path: Path, shelf: str, name: str, new: Raw | None
) -> Raw:
    """Return a file's document with a new table for the entry, or without it if `new` is None."""
    old = _winning_entry(library, path, shelf, name)
    tables = iter([new if entry is old else entry.raw for entry in library.files[path]])
    return with_tables(library.documents[path], lambda *_: next(tables))


def _describe_older(under: Listing) -> str:
    """Return the words for an entry that another was lying over."""
    return f"older one in {under.path.name}" if under.path else "built-in one"


def _warn_of_broken(paths: list[Path]) -> list[str]:
    """Return a warning that names these files, or none if there are no files."""
    return [f"These use it, and will now not open: {list_files(paths)}."] if paths else []


def _save(library: UserLibrary, entry: LibraryEntry, old_name: str) -> list[str]:
    """Save an entry in place of the one called `old_name`, or as a new one if that is empty."""
    shelf = entry.SHELF
    entry = library.as_written.read(library.game.shelves[shelf], entry.to_dict())
    found = _find_or_refuse(library, shelf, old_name) if old_name else None
    if not squashed(entry.name):
        raise Refusal(f"{quoted(entry.name)} cannot be a name. Put a letter or a digit in it.")
    taken = _find(library, shelf, entry.name)
    if taken and taken != found:
        raise Refusal(f"The library already has the {shelf} {taken.name}. Choose another name.")
    if found and found.path:
        old = library.as_written.entry(shelf, old_name)
        return _save_in_its_file(library, entry, old, found, found.path)
    messages = [f"Saved {entry.name}."]
    if found and taken:
        messages.append("It is used in place of the built-in one.")
    elif found:
        messages.append(f"The built-in {found.name} stays.")
    return _save_in_a_new_file(library, entry, messages)


def _save_in_a_new_file(
    library: UserLibrary, entry: LibraryEntry, messages: list[str]
) -> list[str]:
    rules = library.game.name
    path = free_path(places.library() / rules, entry.name)
    tables = wordings(library.as_written, raw={}, old=None, new=entry)
    documents = ({"rules": rules, entry.SHELF: [table]} for table in tables)
    change = LibraryDraft(library)
    _put_entry(change, path, entry, documents)
    return _finish_saving(change, path, entry, messages)


def _save_in_its_file(
    library: UserLibrary, entry: LibraryEntry, old: LibraryEntry, found: Listing, path: Path
) -> list[str]:
    """Put an entry in place of `old`, which is the user's own, and follow any change of name."""
    if old == entry:
        return [f"{entry.name} is unchanged."]
    old_table = _winning_entry(library, path, entry.SHELF, found.name).raw
    tables = wordings(library.as_written, old_table, old, entry)
    documents = (
        _with_entry_replaced(library, path, entry.SHELF, found.name, table) for table in tables
    )
    change = LibraryDraft(library)
    if entry.name != found.name:
        renamed = f"Renamed {found.name} to {entry.name}"
        is_edited = old.replace(name=entry.name).to_dict() != entry.to_dict()
        messages = [f"{renamed}, and saved it." if is_edited else f"{renamed}."]
        return _rename(change, found, path, entry, documents, messages)
    _put_entry(change, path, entry, documents)
    return _finish_saving(change, path, entry, [f"Saved {entry.name}."])


def _finish_saving(
    change: LibraryDraft, path: Path, entry: LibraryEntry, messages: list[str]
) -> list[str]:
    """Check a change that saves an entry, write it, and return all that there is to tell."""
    after = change.check_library(f"{entry.name} cannot be saved")
    if path not in after.good_files:
        messages.append(f"Fights cannot use it until the other faults in {path.name} are mended.")
    messages += _warn_of_broken(change.files_that_would_break(after))
    return change.write(f"save {entry.name}", messages)


def _put_entry(
    change: LibraryDraft,
    path: Path,
    entry: LibraryEntry,
    choices: Iterable[Raw],
    renaming: Renaming | None = None,
) -> None:
    """Put in the change the first of these documents that reads back as the entry."""
    cause = "it would read back as something else."
    for document in choices:
        change.put(path, _rename_in_library_file(renaming, document) if renaming else document)
        try:
            if change.library_after().as_written.entry(entry.SHELF, entry.name) == entry:
                return
        except Refusal as refusal:
            cause = str(refusal)
    raise Refusal(f"{entry.name} cannot be saved: {cause}")


def _rename_in_library_file(renaming: Renaming, document: Raw) -> Raw:
    """Return a library file's document with the new name wherever it names the entry.

    Entries that have either name themselves keep what they are from.
    """

    def renamed(shelf: str, raw: Raw) -> Raw:
        name = squashed(written_entries(renaming.game, {shelf: raw})[0].name)
        if shelf == renaming.shelf and name in map(squashed, (renaming.old, renaming.new)):
            return raw
        new: Raw = renaming.in_entry(renaming.game.shelves[shelf], raw)
        return new

    return with_tables(document, renamed)


def _rename(
    change: LibraryDraft,
    found: Listing,
    path: Path,
    entry: LibraryEntry,
    choices: Iterable[Raw],
    messages: list[str],
) -> list[str]:
    """Save an entry under a new name, and change that name in every file that can take it.

    `choices` are the documents to try for its own file, which is at `path`.
    """
    library = change.library
    refused = f"{found.name} cannot be renamed"
    renaming = Renaming(library.game, found.shelf, found.name, entry.name)
    library_files = _rename_in_other_library_files(change, renaming, path)
    _put_entry(change, path, entry, choices, renaming)
    after = change.check_library(refused)
    encounter_files, stuck = _rename_in_encounters(change, renaming)
    if broken := [file for file in change.files_that_would_break(after) if file not in stuck]:
        raise Refusal(f"{refused}: {list_files(broken)} would no longer open.")
    if changed := encounter_files + library_files:
        messages.append(f"Changed the name in {list_files(changed)}.")
    if squashed(found.name) != squashed(entry.name):
        if under := _find(after, found.shelf, found.name):
            messages.append(f"{under.name} now means the {_describe_older(under)} again.")
        messages += [
            f"{list_files([file])} still names {found.name}, and was not changed: {why}"
            for file, why in stuck.items()
        ]
    if _should_rename_the_file(library, path, renaming):
        change.moves[path] = free_path(path.parent, entry.name)
    return change.write(f"rename {found.name} to {entry.name}", messages)


def _should_rename_the_file(library: UserLibrary, path: Path, renaming: Renaming) -> bool:
    """Say whether a file holds only this entry and is named after it, so that it should follow."""
    slug = file_names.slug(renaming.old)
    slug_and_any_number = rf"{re.escape(slug)}(-[0-9]+|@[0-9]+)?"
    is_named_after_it = re.fullmatch(slug_and_any_number, path.stem.casefold()) is not None
    is_alone = len(library.files[path]) == 1 and not path.is_symlink()
    return is_named_after_it and is_alone and slug != file_names.slug(renaming.new)


def _rename_in_other_library_files(
    change: LibraryDraft, renaming: Renaming, own_file: Path
) -> list[Path]:
    """Put the new name in each library file but the entry's own, and return those that change."""
    changed = []
    for path, entries in change.library.files.items():
        document = change.library.documents[path]
        if not entries or path == own_file:
            continue
        new = _rename_in_library_file(renaming, document)
        if new != document:
            change.put(path, new)
            changed.append(path)
    return changed


def _rename_in_encounters(
    change: LibraryDraft, renaming: Renaming
) -> tuple[list[Path], dict[Path, str]]:
    """Put the new name in encounters and parties.

    Return the files that change, and the reason for each that names the entry but cannot change.
    """
    changed = []
    stuck = {}
    for path, document in change.encounters_and_parties:
        if document is None:
            if renaming.is_named_in_unparsed(path):
                is_toml = path.suffix.lower() == places.SUFFIX
                stuck[path] = "it is damaged." if is_toml else "it is a spreadsheet."
            continue
        # A party's record knows its members by name.
        has_a_record = path.parent == places.parties() and bool(parties.record_of(path.stem))
        new = renaming.in_encounter(document, keep_names=has_a_record)
        if new == document:
            continue
        if mentions.suits_another_game(path, document, renaming.game):
            stuck[path] = "it does not say which rules it is for."
            continue
        try:
            change.put(path, new)
            change.contents_of(path)  # This refuses a file that cannot be edited.
            changed.append(path)
        except FileProblem as problem:
            del change.files[path]
            stuck[path] = f"it {problem.problems[0]}"
    return changed, stuck
