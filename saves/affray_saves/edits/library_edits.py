"""Saving, renaming and deleting the user's library entries. Each is one change to undo."""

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
    if was is None or (now := library.as_written.entry(was.SHELF, was.name)) == was:
        return _save(library, entry, was.name if was else "")
    edits = {field: value for field, value in entry if value != getattr(was, field)}
    if clashes := [f for f in edits if getattr(now, f) not in (getattr(was, f), edits[f])]:
        raise Refusal(
            f"{was.name} is not saved, since its file has another change to "
            f"{listed(clashes, 'and')}. Open it again to start from that."
        )
    said = _save(library, now.replace(**edits), was.name)
    return [*said, f"{was.name} was changed in its file too. Both changes are kept."]


def rename(game: Game, shelf: str, name: str, new_name: str) -> list[str]:
    """Rename one of the user's entries, wherever it is named."""
    library = UserLibrary(game)
    found = _listed(library, shelf, name)
    if not found.path:
        raise Refusal(f"{found.name} is built in, and cannot be renamed. Copy it instead.")
    new_name = read(LibraryEntry, {"name": new_name}).name
    if new_name == found.name:
        raise Refusal(f"It is already called {found.name}.")
    return _save(library, library.as_written.entry(shelf, name).replace(name=new_name), name)


def delete(game: Game, shelf: str, name: str) -> list[str]:
    """Remove one of the user's entries, and its file if it has no other entry or comment."""
    library = UserLibrary(game)
    _, name, path, _ = _listed(library, shelf, name)
    if not path:
        raise Refusal(f"{name} is built in, and cannot be deleted.")
    change = LibraryDraft(library)
    file_stays = library.files[path][1:] or change.has_comments(path)
    change.put(path, _replaced(library, path, shelf, name, None) if file_stays else None)
    after = change.checked(f"{name} cannot be deleted")
    said = [f"Deleted {name}."]
    if under := _find(after, shelf, name):
        said.append(f"The {_older(under)} is used again.")
    said += _will_not_open(broken := change.stops_opening(after))
    naming = [] if under else change.naming(Renaming(game, shelf, name))
    if others := [each for each in naming if each not in broken]:
        said.append(f"These name it, and may not open as they did: {list_files(others)}.")
    return change.make(f"delete {name}", said)


def _find(library: UserLibrary, shelf: str, name: str) -> Listing | None:
    key = squashed(name)
    shelved = (each for each in listing(library) if each.shelf == shelf)
    return next((each for each in shelved if squashed(each.name) == key), None)


def _listed(library: UserLibrary, shelf: str, name: str) -> Listing:
    if found := _find(library, shelf, name):
        return found
    raise NotInLibrary(shelf, name, library.as_written.names(shelf))


def _written(library: UserLibrary, path: Path, shelf: str, name: str) -> WrittenEntry:
    return [each for each in library.files[path] if each[:2] == (shelf, name)][-1]


def _replaced(library: UserLibrary, path: Path, shelf: str, name: str, new: Raw | None) -> Raw:
    """The file with another table for the entry that wins, or with none."""
    old = _written(library, path, shelf, name)
    tables = iter([new if each is old else each.raw for each in library.files[path]])
    return with_tables(library.documents[path], lambda *_: next(tables))


def _older(under: Listing) -> str:
    return f"older one in {under.path.name}" if under.path else "built-in one"


def _will_not_open(paths: list[Path]) -> list[str]:
    return [f"These use it, and will now not open: {list_files(paths)}."] if paths else []


def _save(library: UserLibrary, entry: LibraryEntry, was: str) -> list[str]:
    game, shelf, written = library.game, entry.SHELF, library.as_written
    entry = written.read(game.shelves[shelf], entry.to_dict())
    found = _listed(library, shelf, was) if was else None
    if not squashed(entry.name):
        raise Refusal(f"{quoted(entry.name)} cannot be a name. Put a letter or a digit in it.")
    if (taken := _find(library, shelf, entry.name)) and taken != found:
        raise Refusal(f"The library already has the {shelf} {taken.name}. Choose another name.")
    change, said = LibraryDraft(library), [f"Saved {entry.name}."]
    if not found or not found.path:
        path = free_path(places.library() / game.name, entry.name)
        tables = wordings(written, {}, None, entry)
        _put_entry(change, path, entry, ({"rules": game.name, shelf: [each]} for each in tables))
        if found:
            over = "It is used in place of the built-in one."
            said.append(over if taken else f"The built-in {found.name} stays.")
    else:
        path, old = found.path, written.entry(shelf, was)
        if old == entry:
            return [f"{entry.name} is unchanged."]
        tables = wordings(written, _written(library, path, shelf, found.name).raw, old, entry)
        files = (_replaced(library, path, shelf, found.name, each) for each in tables)
        if entry.name != found.name:
            renamed = f"Renamed {found.name} to {entry.name}"
            is_edited = old.replace(name=entry.name).to_dict() != entry.to_dict()
            said = [f"{renamed}, and saved it." if is_edited else f"{renamed}."]
            return _rename(change, found, path, entry, files, said)
        _put_entry(change, path, entry, files)
    after = change.checked(f"{entry.name} cannot be saved")
    if path not in after.good_files:
        said.append(f"Fights cannot use it until the other faults in {path.name} are mended.")
    return change.make(f"save {entry.name}", said + _will_not_open(change.stops_opening(after)))


def _put_entry(
    change: LibraryDraft,
    path: Path,
    entry: LibraryEntry,
    choices: Iterable[Raw],
    renaming: Renaming | None = None,
) -> None:
    """Take the first wording of the file that reads back as the entry."""
    cause = "it would read back as something else."
    for document in choices:
        change.put(path, _following(renaming, document) if renaming else document)
        try:
            if change.after().as_written.entry(entry.SHELF, entry.name) == entry:
                return
        except Refusal as refusal:
            cause = str(refusal)
    raise Refusal(f"{entry.name} cannot be saved: {cause}")


def _following(renaming: Renaming, document: Raw) -> Raw:
    """A library file that uses the new name. Entries of either name keep what they are from."""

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
    said: list[str],
) -> list[str]:
    library, refused = change.library, f"{found.name} cannot be renamed"
    renaming = Renaming(library.game, found.shelf, found.name, entry.name)
    for other, entries in library.files.items():
        document = library.documents[other]
        if entries and other != path and (new := _following(renaming, document)) != document:
            change.put(other, new)
    changed = list(change.files)
    _put_entry(change, path, entry, choices, renaming)
    after = change.checked(refused)
    followed, stuck = _follow(change, renaming)
    if broken := [each for each in change.stops_opening(after) if each not in stuck]:
        raise Refusal(f"{refused}: {list_files(broken)} would no longer open.")
    if changed := followed + changed:
        said.append(f"Changed the name in {list_files(changed)}.")
    if squashed(found.name) != squashed(entry.name):
        if under := _find(after, found.shelf, found.name):
            said.append(f"{under.name} now means the {_older(under)} again.")
        said += [
            f"{list_files([each])} still names {found.name}, and was not changed: {why}"
            for each, why in stuck.items()
        ]
    slug = file_names.slug(found.name)
    called_so = re.fullmatch(rf"{re.escape(slug)}(-[0-9]+|@[0-9]+)?", path.stem.casefold())
    alone = len(library.files[path]) == 1 and not path.is_symlink()
    if called_so and alone and slug != file_names.slug(entry.name):
        change.moves[path] = free_path(path.parent, entry.name)
    return change.make(f"rename {found.name} to {entry.name}", said)


def _follow(change: LibraryDraft, renaming: Renaming) -> tuple[list[Path], dict[Path, str]]:
    """Rename in encounters and parties. Returns those changed, and why others could not be."""
    changed, stuck = [], {}
    for path, document in change.users:
        if document is None:
            if renaming.in_unreadable(path):
                is_toml = path.suffix.lower() == places.SUFFIX
                stuck[path] = "it is damaged." if is_toml else "it is a spreadsheet."
            continue
        # A party's record knows its members by name.
        played = path.parent == places.parties() and bool(parties.record_of(path.stem))
        if (new := renaming.in_encounter(document, keep_names=played)) == document:
            continue
        if mentions.suits_another_game(path, document, renaming.game):
            stuck[path] = "it does not say which rules it is for."
            continue
        try:
            change.put(path, new)
            change.text_of(path)
            changed.append(path)
        except FileProblem as problem:
            del change.files[path]
            stuck[path] = f"it {problem.problems[0]}"
    return changed, stuck
