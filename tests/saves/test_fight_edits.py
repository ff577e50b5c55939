"""Saved fights are renamed and deleted without harm to their history."""

from pathlib import Path

import pytest

from affray_rules.errors import Refusal
from affray_saves.edits import fight_edits, undoable
from affray_saves.fights import catalog, loading, save_format
from affray_saves.fights.following import Follower
from affray_saves.fights.savefile import SaveFile
from affray_saves.files import places
from support.shell import affray

HERE = Path(__file__).parent


def saved(format=2, edit=lambda data: data):
    places.fights().mkdir(parents=True, exist_ok=True)
    path = places.fights() / "old.toml"
    data = (HERE / f"format-{format}" / "tnt.toml").read_bytes().replace(b"\r", b"")
    path.write_bytes(edit(data))
    return path


def names():
    return sorted(path.name for path in places.fights().iterdir())


@pytest.mark.parametrize("format", [1, 2])
@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\nrules", b" # mine\nrules", 1) + b"# end\n",
        lambda data: data.replace(b"rounds = ", b"rounds = 1"),
    ],
)
def test_renaming_changes_only_the_title(format, edit):
    path = saved(format, edit)
    before, old, played = path.read_bytes(), loading.load(path), path.stat().st_mtime_ns
    new = fight_edits.rename(path, 'The "Élan" #2')
    after, now = new.read_bytes(), loading.load(new)
    assert names() == ["the-élan-2.toml"] and new.stat().st_mtime_ns == played
    assert now.header == old.header.replace(title='The "Élan" #2')
    assert now.history.now == old.history.now and len(now.warnings) == len(old.warnings)
    assert save_format.is_untouched(after) == save_format.is_untouched(before)
    lines = zip(before.split(b"\n"), after.split(b"\n"), strict=True)
    assert {a.split()[0] for a, b in lines if a != b} <= {b"title", b"checksum"}
    undoable.undo("fights")
    assert names() == ["old.toml"] and path.read_bytes() == before
    assert path.stat().st_mtime_ns == played


def test_a_players_view_follows_there_and_back():
    follower = Follower(path := saved())
    fight_edits.rename(path, "New")
    assert follower.read_new_steps() and follower.saved.header.title == "New"
    undoable.undo("fights")
    assert follower.read_new_steps() and not follower.stale and follower.path == path.resolve()


def test_one_kept_elsewhere_keeps_its_file_and_is_listed_again_after_undo():
    affray("new", "away/x.toml", "--rules", "freeform")
    path = Path("away/x.toml")
    assert fight_edits.rename(path, "Far") == path
    fight_edits.delete(path)
    assert names() == [] and not list(path.parent.iterdir())
    undoable.undo("fights")
    assert [fight.title for fight in catalog.saved_fights()] == ["Far"]


def test_a_damaged_save_is_deleted_but_not_renamed():
    path = saved(edit=lambda data: data[:-200])
    with pytest.raises(Refusal, match="damaged"):
        fight_edits.rename(path, "New")
    assert names() == ["old.toml"]
    fight_edits.delete(path)
    assert names() == []


def test_nothing_is_done_to_an_open_fight():
    path = fight_edits.rename(saved(), "New")
    before, file = path.read_bytes(), SaveFile(path)
    file.open()
    for change in (
        lambda: fight_edits.rename(path, "Newer"),
        lambda: fight_edits.delete(path),
        lambda: undoable.undo("fights"),
    ):
        with pytest.raises(Refusal, match="open in another Affray"):
            change()
    file.close()
    assert path.read_bytes() == before
    undoable.undo("fights")
    assert names() == ["old.toml"]
