"""Changes can be undone, never cost later work, and keep people's comments."""

import json
import os
import shutil
import sys

import pytest

from affray_rules.errors import Refusal
from affray_saves.edits import undoable
from affray_saves.edits.spellings import with_key
from affray_saves.files import disk, places
from affray_saves.files.toml_editor import edit_file
from support.fights import write


@pytest.fixture
def a(tmp_path):
    (path := tmp_path / "a.toml").write_bytes(b"old")
    return path


def kept():
    return [path.read_bytes() for path in places.trash().glob("*/*/0")]


def test_changes_are_undone_last_first_and_by_kind(a):
    b = a.with_name("b.toml")
    undoable.make("library", "edit", {a: b"new"})
    undoable.make("library", "move", {a: None, b: b"new"})
    with pytest.raises(Refusal, match="nothing to undo"):
        undoable.undo("settings")
    assert undoable.undo("library") == "Undid: move" and not b.exists()
    assert undoable.undo("library") == "Undid: edit" and a.read_bytes() == b"old"


def test_undo_after_later_edits_is_refused_and_loses_nothing(a):
    undoable.make("library", "edit", {a: b"new"})
    a.write_bytes(b"later")
    with pytest.raises(Refusal, match="has changed since"):
        undoable.undo("library")
    assert a.read_bytes() == b"later" and kept() == [b"old"]


def test_a_write_that_fails_midway_leaves_all_as_it_was(a):
    b = a.with_name("b.toml")
    with pytest.raises(Refusal, match="cannot be written"):
        undoable.make("library", "edit", {a: b"new", b: b"new", a / "under-a-file": b""})
    assert a.read_bytes() == b"old" and not b.exists() and not kept()


def test_if_it_cannot_even_be_put_back_undo_still_can(a, monkeypatch):
    replace = disk.replace

    def once(path, data):
        if data == b"old":
            raise disk.FileProblem(path, "cannot be written.")
        replace(path, data)

    with monkeypatch.context() as patched, pytest.raises(Refusal, match="half made"):
        patched.setattr(disk, "replace", once)
        undoable.make("library", "edit", {a: b"new", a / "under-a-file": b""})
    undoable.undo("library")
    assert a.read_bytes() == b"old"


@pytest.mark.parametrize(
    "harm", [lambda f: (f / "0").unlink(), lambda f: (f / undoable.NOTE).write_bytes(b"{\xff")]
)
def test_a_harmed_trash_never_costs_the_file(a, harm):
    undoable.make("library", "edit", {a: b"new"})
    harm(next(places.trash().glob("*/*")))
    with pytest.raises(Refusal):
        undoable.undo("library")
    assert a.read_bytes() == b"new"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no such names.")
def test_a_file_name_that_is_not_text(a):
    odd = a.rename(a.with_name(os.fsdecode(b"caf\xe9.toml")))
    undoable.make("library", f"delete {odd.stem}", {odd: None})
    undoable.undo("library")
    assert odd.read_bytes() == b"old"


@pytest.mark.parametrize("value", ['"a # b"', "'a # b'", '"""a\n# b"""', "'''a\n# b'''", r'"\" #"'])
def test_a_hash_in_a_string_is_no_comment(a, value):
    a.write_text(f"x = {value}\ny = 1 # kept")
    new = edit_file(a, lambda document: with_key(document, "x", None))
    assert (new.data.replace(b"\r", b""), new.warnings) == (b"y = 1 # kept\n", [])


def test_one_of_two_like_comments_is_missed(a):
    a.write_text("x = 1 # why\ny = 2 # why\n")
    new = edit_file(a, lambda document: with_key(document, "x", None))
    assert new.warnings == ["a.toml loses this comment: # why"]


def test_a_result_that_could_not_be_read_again_is_refused(a):
    a.write_text("x = 1\n")
    with pytest.raises(Refusal, match="curly"):
        edit_file(a, lambda document: with_key(document, "x", "Axe”, “Bow"))


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_deleted_link_comes_back_as_a_link(a):
    (link := a.with_name("link.toml")).symlink_to(a.name)
    undoable.make("encounters", "delete", {link: None})
    a.write_bytes(b"later")
    undoable.undo("encounters")
    assert link.is_symlink() and a.read_bytes() == b"later"


@pytest.mark.parametrize("is_released", [False, True], ids=["relative", "absolute, as released"])
@pytest.mark.parametrize("take", [shutil.copytree, shutil.move])
def test_undo_acts_in_the_home_that_it_is_run_in(home, monkeypatch, take, is_released):
    old = write(places.encounters() / "old.toml", "mine")
    undoable.make("encounters", "rename", {old: None, old.with_stem("new"): b"mine"})
    if is_released:
        (path,) = places.trash().glob(f"*/*/{undoable.NOTE}")
        note = json.loads(path.read_text())
        del note["format"]
        note["files"] = [(str(home / name), checksum) for name, checksum in note["files"]]
        path.write_text(json.dumps(note))
    take(home, other := home.with_name("other"))
    monkeypatch.setenv("AFFRAY_HOME", str(other))
    undoable.undo("encounters")
    assert [path.name for path in other.glob("encounters/*")] == ["old.toml"]
    assert [path.name for path in home.glob("encounters/*")] in (["new.toml"], [])
