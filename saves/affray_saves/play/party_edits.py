"""Renaming and deleting a party: its file and its record together."""

from contextlib import nullcontext, suppress
from pathlib import Path

from affray_rules.errors import Refusal, quoted
from affray_rules.text import listed
from affray_saves import changes, disk, layout, parties, places, rewriting
from affray_saves.disk import FileProblem
from affray_saves.play import party_records


def rename(name: str, new_name: str) -> list[str]:
    """The encounters that name the party follow it. Gives any warnings."""
    parties.check_name(new_name)
    if places.slug(new_name) != places.slug(name) and parties.exists(new_name):
        raise Refusal(f"There is already a party called {quoted(new_name)}.")
    if new_name == parties.title_of(name):
        raise Refusal(f"It is already called {new_name}.")
    if (file := parties.file_of(name)) and file.is_symlink():
        raise FileProblem(file, "is a link. Rename it yourself, and the party will follow.")
    is_played = not parties.is_bare_roster(name)
    record = party_records.brought_up_to_date(party_records.read(name)).path if is_played else None
    files: dict[Path, bytes | None] = {}
    warnings: list[str] = []

    def written_with(path: Path, key: str) -> bytes:
        new = rewriting.rewritten(path, lambda document: rewriting.put(document, key, new_name))
        warnings.extend(new.warnings)
        return new.data

    for path in filter(None, (file, record)):
        is_toml = path.suffix == places.SUFFIX
        data = written_with(path, "title") if is_toml else disk.read(path, layout.MOST_BYTES)
        files |= {path: None, path.with_stem(places.slug(new_name)): data}
    for each in parties.encounters_for(name):
        try:
            files[each.path] = written_with(each.path, "party")
        except Refusal as refusal:
            warnings.append(f"{each.title} still names {name}: {refusal}")
    with changes.not_open(record) if record else nullcontext():
        changes.make("parties", f"rename {name}", files)
    return warnings


def delete(name: str) -> list[str]:
    """Gives any warnings."""
    record = parties.record_of(name)
    paths = filter(None, (parties.file_of(name), record))
    with changes.not_open(record) if record else nullcontext():
        changes.make("parties", f"delete {parties.title_of(name)}", dict.fromkeys(paths))
    titles = listed([each.title for each in parties.encounters_for(name)], most=20)
    return [f"These encounters name it, and need another party: {titles}."] if titles else []


def make_sure_of_the_record(name: str) -> None:
    """A party with no record yet is made from its last fight, so do this before deleting one."""
    with suppress(Refusal):
        party_records.brought_up_to_date(party_records.read(name))
